import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.copying import say
from tests.support.playground import pick, translate, visit
from tests.support.process import Server

pytestmark = pytest.mark.slow

ENGLISH = "The old man could not find his red car."
GERMAN = "Der alte Mann konnte sein rotes Auto nicht finden."
JAPANESE = "これは日本語の文章です。"


def test_languages_are_searched_remembered_and_swapped(page, site):
    visit(page, site)
    page.click("#target")
    page.fill("#search", "klingon")
    expect(page.locator("#picker-note")).to_have_text("This server has no such language.")
    page.fill("#search", "romana")  # its own name, without the accents
    page.get_by_role("option", name="Romanian").click()
    pick(page, "target", "fr")
    translate(page, ENGLISH)
    expect(page.locator("#swap")).to_be_disabled()  # nothing translates from French

    page.reload()
    expect(page.locator("#source")).to_have_text("English (detected)")
    expect(page.locator("#target")).to_have_text("French")
    expect(page.locator("#recent-target button")).to_have_text(["Romanian", "German"])
    page.click("#recent-target button:has-text('German')")
    page.click("#swap")
    expect(page.locator(".language")).to_have_text(["German", "English"])
    expect(page.locator("#text")).to_have_value(say(ENGLISH))
    page.click("#swap")
    expect(page.locator("#text")).to_have_value(ENGLISH)


def test_text_in_the_wrong_language_gets_a_plain_sentence_in_view(phone, site):
    visit(phone, site)
    notice = phone.locator("#notice")
    phone.fill("#text", JAPANESE)
    expect(notice).to_contain_text("This looks like Japanese, which this server cannot translate")
    expect(notice).to_be_in_viewport(ratio=0.99)
    assert "source" not in notice.text_content()

    phone.fill("#text", GERMAN)
    expect(notice).to_contain_text("This text is already in German.")
    notice.get_by_text("Translate into English").click()
    expect(phone.locator("#target")).to_have_text("English")

    pick(phone, "source", "english")
    expect(notice).to_contain_text("This text seems to be in German already.")
    phone.fill("#text", JAPANESE)
    expect(notice).to_have_text("This looks like Japanese, which this server does not translate.")
    translate(phone, ENGLISH)
    expect(notice).to_be_empty()


def detect_once(page, language, confidence):
    """Among the few languages of a test's server, the detector would be surer."""
    answer = {"detections": [{"language": language, "confidence": confidence}]}
    page.route("**/v1/detect", lambda route: route.fulfill(json=answer), times=1)


def test_a_lone_word_is_taken_to_be_in_the_usual_language(page, site):
    visit(page, site)
    detect_once(page, "fi", 0.1)
    translate(page, "Hello")
    expect(page.locator("#source")).to_have_text("English (guessed)")


@pytest.fixture
def held_mirror(shared_data):
    """Its address, and the event that its models wait for."""
    released = threading.Event()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if "models.json" in self.path or released.wait(60):
                super().do_GET()

    handler = partial(Handler, directory=shared_data / "firefox/mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{mirror.server_port}", released
        released.set()
        mirror.shutdown()


def test_a_first_download_shows_as_such(page, held_mirror, tmp_path):
    url, released = held_mirror
    with Server("--mirror", url, "--cache-dir", tmp_path, "--threads", 1) as server:
        visit(page, server)
        pick(page, "target", "portu")
        page.fill("#text", ENGLISH)
        notice = page.locator("#notice")
        expect(notice).to_contain_text("Downloading the model for English to Portuguese.")
        expect(page.locator("#progress")).to_be_visible()
        released.set()
        expect(page.locator("#translation")).to_contain_text("carro vermelho")
        expect(notice).to_be_empty()
        expect(page.locator("#heatmap table")).to_be_visible()
        page.click("#target")
        expect(page.get_by_role("option", name="Portuguese").last).not_to_have_class("absent")

        detect_once(page, "pt", 0.3)
        page.get_by_role("option", name="English").click()
        expect(notice).to_contain_text("This may be Portuguese.")  # and it fetches nothing yet

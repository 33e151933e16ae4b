import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import sentences

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Any script error, breach of the content policy or request to another host fails the test."""
    page, faults = browser.new_page(permissions=["clipboard-read"]), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    page.close()
    assert not [fault for fault in faults if not str(fault).startswith("data:")]


def type_text(page, url, text):
    page.goto(url)
    expect(page.locator("#target option")).not_to_have_count(0)
    page.fill("#text", text)


def test_words_light_up_by_pointer_and_keyboard(page, server):
    type_text(page, server.url, "🙂 The dog is old.")
    expect(page.locator("#translation")).to_have_text("🙂 Der Hund ist alt.")
    page.locator("#translation span", has_text="Hund").hover()
    expect(page.locator("#mirror .lit")).to_have_text("dog")
    page.locator("#mirror span", has_text="old").hover(force=True)
    expect(page.locator("#translation .lit")).to_have_text("alt")
    page.locator("#translation").press("ArrowRight")
    expect(page.locator("#mirror .lit")).to_have_text("The")


def test_heat_map(page, server):
    type_text(page, server.url, "It is late. The dog is old.")
    expect(page.locator("#sentence option")).to_have_count(2)
    page.select_option("#sentence", "1")
    page.locator("#heatmap").press("ArrowDown")
    expect(page.locator("#reading")).to_contain_text("“Der” attends to “The”: 0.9")
    with page.expect_response("**/v1/translate"):
        page.select_option("#kind", "encoder")
    expect(page.locator("#reading")).to_contain_text("Each row")
    page.locator("#heatmap").press("ArrowDown")
    expect(page.locator("#reading")).to_contain_text("“translate” attends to “translate”")
    with page.expect_download() as saved:
        page.click("#save")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def test_typed_markup_stays_text_and_copies_as_curl(page, server):
    type_text(page, server.url, "The dog's <img src=x onerror=alert(1)> is old.")
    page.fill("#count", "2")
    expect(page.locator("#alternatives li")).to_have_count(2)
    expect(page.locator("#translation")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("main img")).to_have_count(0)
    page.click("#curl")
    command = page.evaluate("navigator.clipboard.readText()")
    assert "Hund" in subprocess.run(command, shell=True, capture_output=True, text=True).stdout


def test_long_text_is_streamed(page, server):
    with page.expect_request("**/v1/translate/stream"):
        type_text(page, server.url, " ".join([*sentences.some(15), "It is late."]))
    expect(page.locator("#translation")).to_contain_text("Es ist spät.")
    expect(page.locator("#sentence option")).to_have_count(16)


def test_each_line_has_its_own_direction(page, server):
    page.goto(server.url)
    page.select_option("#source", "en")
    page.fill("#text", "שלום עולם, the dog\nThe cat is old.")
    expect(page.locator("#translation")).to_contain_text("Katze")
    for pane, first, second in ("#mirror", "שלום", "cat"), ("#translation", "שלום", "Katze"):
        box = page.locator(pane).bounding_box()
        right, left = (page.locator(f"{pane} span", has_text=word) for word in (first, second))
        assert left.bounding_box()["x"] < box["x"] + box["width"] / 2 < right.bounding_box()["x"]
    for key in "ArrowLeft", "ArrowLeft":
        page.locator("#translation").press(key)
    expect(page.locator("#translation span").first).not_to_have_class("lit")


def test_an_error_is_shown_until_the_key_is_right(page, locked_server):
    type_text(page, locked_server.url, "It is late.")
    expect(page.get_by_role("alert")).to_contain_text("valid key")
    page.fill("#key", "first-key")
    expect(page.locator("#translation")).to_have_text("Es ist spät.")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_uploads_a_file(page, server):
    type_text(page, server.url, "")
    with page.expect_download() as saved:
        page.set_input_files(
            "#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": b"The dog"}
        )
    assert (saved.value.suggested_filename, saved.value.path().read_text()) == (
        "a.de.txt",
        "Der Hund",
    )


def test_works_behind_a_prefix_on_a_phone(page, server):
    def strip_prefix(route):
        prefixed = "/tools/" in route.request.url
        response = route.fetch(url=route.request.url.replace("/tools/", "/"))
        route.fulfill(response=response, status=response.status if prefixed else 404)

    page.route("**/*", strip_prefix)
    page.set_viewport_size({"width": 360, "height": 700})
    type_text(page, f"{server.url}/tools/", "The dog is in 東京.")
    expect(page.locator("#translation")).to_have_text("Der Hund ist in 東京.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_text("API reference").click()
    expect(page.locator(".opblock-summary-path").first).to_contain_text("translate")

import pytest
from playwright.sync_api import expect

from tests.support.copying import say
from tests.support.playground import downloaded, pick, row, upload, visit
from tests.support.serving import STUBBORN, accepted, eventually, holding, new_key, slow_text

pytestmark = pytest.mark.slow

DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([content], name));
  const send = (type) => document.querySelector("h1").dispatchEvent(
    new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
  return ["dragenter", "dragover", "drop"].some(send);
}"""
"""Gives whether any of it was left to the browser."""


@pytest.fixture(params=["no store", "store"])
def server_in_use(request, page, site, team):
    server, key = (team, new_key(team)) if request.param == "store" else (site, None)
    visit(page, server, key)
    return server


def test_a_dropped_template_comes_back_as_a_catalog(page, server_in_use):
    assert not page.evaluate(DROP, ["app.pot", 'msgid "The dog is old."\nmsgstr ""\n'])
    name, content = downloaded(page, row(page, "app.pot").get_by_text("Download"))
    assert name == "app.de.po"
    assert f'msgstr "{say("The dog is old.")}"' in content.decode()
    expect(page.locator("#drop")).to_be_hidden()


def test_a_file_keeps_its_language_shows_progress_and_can_be_cancelled(page, server_in_use):
    long = upload(page, "long.txt", slow_text(600))
    expect(long).to_contain_text("Translating…")
    expect(long.locator("progress[value]")).to_be_visible()
    upload(page, "short.txt", "The dog is old.")
    pick(page, "target", "french")
    long.get_by_text("Cancel").click()
    expect(long).to_have_count(0)
    result = downloaded(page, row(page, "short.txt").get_by_text("Download"))
    assert result == ("short.de.txt", say("The dog is old.").encode())
    eventually(lambda: not accepted(server_in_use))


def test_each_file_has_its_own_warnings_and_errors(page, server_in_use):
    files = {
        "doubtful.txt": (f"The dog is old.\n{STUBBORN}", f"{STUBBORN}line 2: The model returned"),
        "numbers.json": ('{"a": 1}', "The file has no text to translate."),
        "scan.pdf": ("%PDF", ".pdf files are not supported."),
        "japanese.txt": ("これは日本語の文章です。", "This looks like Japanese, which this server"),
        "old.txt": (b"The caf\xe9 is old.", "Save it as UTF-8, and try again."),
        "<b>german.txt": ("Der alte Mann konnte sein Auto nicht finden.", "is already in German."),
    }
    for name, (content, _) in files.items():
        upload(page, name, content)
    for name, (_, said) in files.items():
        expect(row(page, name)).to_contain_text(said)
    expect(page.get_by_role("button", name="Download")).to_have_count(1)


def test_a_file_over_the_limit_is_not_sent(page, site):
    visit(page, site)
    expect(upload(page, "big.txt", "a" * (2**20 + 1))).to_contain_text("over the limit of 1 MB")


def test_a_job_survives_a_reload_until_it_is_removed(page, team):
    visit(page, team, key := new_key(team))
    file = upload(page, "long.txt", slow_text(30))
    expect(file).to_contain_text("Translating…")
    page.reload()
    assert downloaded(page, file.get_by_text("Download"))[1].decode() == say(slow_text(30))
    file.get_by_text("Remove").click()
    with holding(team, key) as client:
        eventually(lambda: not client.get("/v1/jobs").json()["jobs"])
    page.reload()
    expect(page.locator("#target")).to_be_enabled()
    expect(page.locator("#files")).to_be_hidden()

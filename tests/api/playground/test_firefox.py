"""The main steps once more, in another browser."""

import shutil

import pytest

from tests.support.copying import say
from tests.support.firefox import DOWN, ENTER, firefox
from tests.support.serving import STUBBORN, eventually, require

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    require(program := shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    with firefox(program, tmp_path_factory.mktemp("profile")) as fox:
        yield fox


def test_text_by_touch_and_keyboard(fox, site):
    fox.send("Navigate", url=site.url)
    fox.press("#target:enabled", "touch")
    fox.type("#search", f"fren{ENTER}")
    fox.type("#text", f"The old dog sleeps. {STUBBORN}")
    fox.expect("#translation .doubtful", STUBBORN)
    fox.send("Refresh")
    fox.expect(".language", "English (detected)", "French")

    fox.press("#translation .word:nth-child(3)", "touch")
    fox.expect(".wording", say("The old dog sleeps."))
    fox.expect(".lit", "dog", say("dog"))
    fox.press("#heatmap tr:nth-child(2) td:nth-of-type(2)", "touch")
    fox.expect("#reading", "“␣old” attends to “␣old”: 1.000")
    fox.type("#translation", DOWN + ENTER)
    fox.expect(".wording", STUBBORN)

    fox.press("#copy")
    fox.expect("#copy span", "Copied")
    fox.press("#save")
    eventually(lambda: list(fox.downloads.glob("attention-en-fr-sentence-2-alignment.png")))
    fox.press("#clear")
    fox.type("#text", "これは日本語の文章です。")
    eventually(lambda: "This looks like Japanese" in "".join(fox.texts("#notice")))


def test_a_file(fox, site, tmp_path):
    (file := tmp_path / "dog.txt").write_text(f"The dog is old.\n{STUBBORN}")
    fox.send("Navigate", url=site.url)
    fox.type("#file", str(file))
    fox.expect(".file .warning bdi", STUBBORN)
    fox.press(".file .download")
    expected = [f"{say('The dog is old.')}\n{STUBBORN}"]
    eventually(lambda: [each.read_text() for each in fox.downloads.glob("dog.*.txt")] == expected)

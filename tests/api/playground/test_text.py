import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.copying import say
from tests.support.playground import copied, pick, tap, translate, upload, visit, word
from tests.support.process import Server
from tests.support.serving import COMMAND, STUBBORN, new_key, slow_text

pytestmark = pytest.mark.slow


def test_words_light_up_by_pointer_and_keyboard(page, site):
    visit(page, site)
    translate(page, "🙂 The dog is old. It is late.")
    expect(page.locator("#translation")).to_have_text(say("🙂 The dog is old. It is late."))
    word(page, "translation", say("dog")).hover()
    expect(page.locator("#mirror .lit")).to_have_text("dog")
    word(page, "mirror", "late").hover(force=True)
    expect(page.locator("#translation .lit")).to_have_text(say("late"))
    page.press("#translation", "ArrowLeft")
    expect(page.locator("#mirror .lit")).to_have_text("is")
    page.press("#text", "Control+End")
    page.press("#text", "ArrowLeft")
    expect(page.locator("#translation .lit")).to_have_text(say("late"))


def test_a_tapped_word_stays_lit(phone, site):
    visit(phone, site)
    translate(phone, "The dog is old.")
    tap(phone, word(phone, "translation", say("dog")))
    expect(phone.locator("#wordings-note")).to_contain_text("no other wording")
    expect(phone.locator(".lit")).to_have_text(["dog", say("dog")])
    tap(phone, word(phone, "mirror", "old"))
    expect(phone.locator(".lit")).to_have_text(["old", say("old")])


@pytest.mark.parametrize("device", ["page", "phone"])
def test_both_sides_of_a_long_text_stay_in_view(request, site, device):
    page = request.getfixturevalue(device)
    visit(page, site)
    lines = [f"The cat walks to house {number}." for number in range(40)]
    translate(page, "\n".join(["The dog is old.", *lines, "The bird sings."]))
    for scrolled, other, top, text in [
        ("source-scroller", "translation", 0, say("dog")),
        ("translation", "mirror", 10**6, "bird"),
    ]:
        page.locator(f"#{scrolled}").evaluate(f"(pane) => (pane.scrollTop = {top})")
        expect(word(page, other, text)).to_be_in_viewport()
    word(page, "translation", "20").hover()
    expect(page.locator("#mirror .lit")).to_have_text("20")
    expect(page.locator("#mirror .lit")).to_be_in_viewport(ratio=0.9)


def test_a_long_paste_shows_progress_and_nothing_stale(page, site):
    visit(page, site)
    expect(page.locator("#copy")).to_be_disabled()
    translate(page, f"The dog is old. {STUBBORN}")
    page.click("#reword")
    stale = [page.locator(part) for part in ("#wordings", "#doubts", "#map")]
    for part in stale:
        expect(part).to_be_visible()

    page.fill("#text", slow_text(600).replace("\n", " ")[:20_000])
    assert not any(part.is_visible() for part in stale)
    assert say("dog") not in page.text_content("#translation")
    expect(page.locator("#translation")).to_contain_text(say("house 1."))
    expect(page.locator("#status")).to_contain_text("Translating…")
    assert 0 < float(page.get_attribute("#progress", "value")) < 1
    expect(page.locator("#copy")).to_be_disabled()

    page.fill("#text", "a" * 30_001)
    expect(page.locator("#notice")).to_contain_text("over the limit of 30,000 characters")
    translate(page, "It is late.\n")
    assert copied(page, "#copy") == say("It is late.\n")
    page.click("#clear")
    expect(page.locator("#copy")).to_be_disabled()


def test_doubtful_sentences_are_marked_with_their_reasons(page, site):
    visit(page, site)
    translate(page, f"The dog is old. {STUBBORN} It is late.")
    expect(page.locator("#translation .doubtful")).to_have_text(STUBBORN)
    expect(page.locator("#doubt-list .reason")).to_contain_text("untranslated")
    page.click("#doubt-list button")
    expect(page.locator("#mirror .selected")).to_have_text(STUBBORN)


def test_one_sentence_is_reworded_by_mouse_or_keyboard(page, server):
    visit(page, server)
    text = "It is late. The old man could not find his car."
    translate(page, text)
    first, second = page.locator("#translation .sentence").all_text_contents()
    page.locator("#translation .word").last.click()
    wordings = page.locator(".wording")
    wordings.nth(2).click()
    by_keyboard, by_mouse = wordings.all_text_contents()[1:3]
    assert len({second, by_keyboard, by_mouse}) == 3
    assert copied(page, "#copy") == f"{first} {by_mouse}"

    page.press("#translation", "Enter")
    expect(wordings.nth(2).locator("input")).to_be_focused()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#translation")).to_be_focused()
    expect(page.locator("#translation")).to_have_text(f"{first} {by_keyboard}")
    word(page, "mirror", "man").hover(force=True)
    expect(page.locator("#translation .lit")).to_have_text("Mann")

    translate(page, f"{text} The dog is old.")
    expect(page.locator("#translation .sentence").nth(1)).to_have_text(by_keyboard)


def test_markup_stays_text_and_a_beam_size_is_sent_only_if_chosen(page, site):
    visit(page, site)
    markup = "<img src=x onerror=alert(1)>"
    translate(page, f"The dog's {markup} is old.")
    expect(page.locator("#translation")).to_contain_text(markup)
    expect(page.locator("main img")).to_have_count(0)
    command = copied(page, "#curl")
    assert "beam_size" not in command
    assert say("old") in subprocess.run(command, shell=True, capture_output=True, text=True).stdout

    expect(page.locator("#beam option")).to_have_text(["Automatic", "1", "2", "4", "8", "16"])
    page.select_option("#beam", "2")
    page.reload()
    assert '"beam_size":2' in copied(page, "#curl")


def test_each_line_has_its_own_direction(page, site):
    visit(page, site)
    pick(page, "source", "en")
    translate(page, "שלום עולם, the dog\nThe cat is old.")
    for pane, cat in ("mirror", "cat"), ("translation", say("cat")):
        box = page.locator(f"#{pane}").bounding_box()
        right, left = (page.locator(f"#{pane} .sentence", has_text=text) for text in ("שלום", cat))
        assert left.bounding_box()["x"] < box["x"] + box["width"] / 2 < right.bounding_box()["x"]


def test_a_key_and_a_glossary_are_explained_and_kept(phone, team):
    visit(phone, team)
    notice, translation = phone.locator("#notice"), phone.locator("#translation")
    expect(notice).to_contain_text("This server needs an API key.")
    for wrong in "wrong-key", "ключ":
        phone.fill("#key", wrong)
        expect(phone.locator("#key")).to_have_attribute("aria-invalid", "true")
        expect(notice).to_contain_text("This API key is not accepted.")
        expect(notice).to_be_in_viewport(ratio=0.99)
    phone.fill("#key", new_key(team, quota=500))
    translate(phone, "The dog is old.")

    upload(phone, "Pets.csv", "dog,Vierbeiner\n", "#glossary-file")
    expect(translation).to_contain_text("Vierbeiner")
    phone.reload()
    expect(translation).to_contain_text("Vierbeiner")
    expect(phone.locator("#glossary option:checked")).to_have_text("Pets (1 term)")
    phone.select_option("#glossary", "")
    expect(translation).to_have_text(say("The dog is old."))
    phone.fill("#text", "The dog is old. " * 40)
    expect(notice).to_contain_text("Your quota is used up.")


def test_recovers_by_itself_from_a_restart(page, copying_bundle):
    flags = "--model", copying_bundle, "--database", "none"
    with Server(*flags, command=COMMAND) as server:
        visit(page, server)
    page.fill("#text", "The dog is old.")
    file = upload(page, "cat.txt", "The cat is old.")
    for place in page.locator("#notice"), file:
        expect(place).to_contain_text("The server cannot be reached. Trying again…")
    with Server(*flags, command=COMMAND, port=server.port):
        expect(page.locator("#translation")).to_have_text(say("The dog is old."))
        expect(page.locator("#notice")).to_be_empty()
        expect(file).to_contain_text("Done")

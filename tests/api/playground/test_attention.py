import pytest
from playwright.sync_api import expect

from tests.support.copying import say
from tests.support.playground import downloaded, pick, tap, translate, visit

pytestmark = pytest.mark.slow

FIFTY_WORDS = f"The {'very old man and his small dog ' * 7}sleep."


def test_shows_each_kind_and_never_an_old_map(page, server):
    visit(page, server)
    translate(page, "It is late. The dog is old.")
    page.select_option("#sentence", "1")
    expect(page.locator("#heatmap")).to_contain_text("Hund")
    page.press("#heatmap", "ArrowDown")
    expect(page.locator("#reading")).to_contain_text("“␣Der” attends to “␣The”: 0.9")
    expect(page.locator("#legend dt")).to_contain_text(["␣", "</s>", "X1"])

    held = []
    page.route("**/v1/translate", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/translate"):
        page.select_option("#kind", "encoder")
    expect(page.locator("#map")).to_be_hidden()
    expect(page.locator("#save")).to_be_disabled()
    page.select_option("#head", "3")
    expect(page.locator("#heatmap tbody th").first).to_have_text("␣translate")
    name, content = downloaded(page, page.locator("#save"))
    assert name == "attention-en-de-sentence-2-encoder-layer-0-head-3.png"
    assert content.startswith(b"\x89PNG")


def test_a_tapped_cell_of_a_large_map_keeps_its_labels_and_value_in_view(phone, site):
    visit(phone, site)
    translate(phone, FIFTY_WORDS)
    tap(phone, phone.locator("#heatmap tbody tr").nth(50).locator("td").nth(50))
    expect(phone.locator("#reading")).to_have_text("“␣sleep” attends to “␣sleep”: 1.000")
    expect(phone.locator("#reading")).to_be_in_viewport(ratio=0.99)
    for part in phone.locator("#heatmap .pointed").all():
        expect(part).to_be_in_viewport(ratio=0.9)
    expect(phone.locator("#heatmap .pointed")).to_have_count(3)


def test_a_long_text_has_maps_and_a_pivot_says_why_it_has_none(page, site):
    visit(page, site)
    translate(page, "The dog of the man who lives by the river is old. " * 110 + "The bird sings.")
    page.get_by_text(say("bird")).click()
    expect(page.locator("#heatmap thead")).to_contain_text("bird")

    pick(page, "target", "french")
    translate(page, "Der alte Mann konnte sein rotes Auto nicht finden.")
    expect(page.locator("#map-note")).to_contain_text("German reaches French through English")
    expect(page.locator("#map")).to_be_hidden()

"""Glossaries, detection and streams."""

import subprocess
import sys

import pytest

from attendo.core.errors import InvalidRequest
from tests.support.copying import copying_translator, say
from tests.support.scripted import answering


def test_glossary_takes_whole_words_longest_first_in_any_case(copied):
    glossary = {
        "board": "Tafel",
        "control board": "Steuerplatine",
        "cat": "Mieze",
        "Old Town": "Old Town",
    }
    text = "The Control Board is in the catalogue. We walked to the Old Town."
    found = copied(text, glossary=glossary).text
    assert [term in found for term in glossary.values()] == [False, True, False, True]
    assert copied("board", glossary=glossary).text == "Tafel"
    assert "example.net/board" in copied("See www.example.net/board now.", glossary=glossary).text


@pytest.mark.parametrize(
    "content", ["dog\tWauwau\n", "\ufeffdog;Wauwau\r\n\r\n", '"dog", "Wauwau"']
)
def test_a_glossary_file_lies_under_the_requests_own(copying_bundle, tmp_path, content):
    (tmp_path / "terms.csv").write_text(content)
    with copying_translator(
        copying_bundle, glossary=f"en-de={tmp_path / 'terms.csv'}"
    ) as translator:

        def translate(**options):
            return translator.translate("The dog is old.", **options).translations[0].text

        assert "Wauwau" in translate(target="de")
        assert "Köter" in translate(target="de", glossary={"DOG": "Köter"})
        assert say("dog") in translate(target="fr")


@pytest.mark.parametrize(
    ("gap", "split", "joined"),
    [("\n", "lines", False), ("\t", "lines", False), ("\n\n", "paragraphs", False),
     ("\n", "paragraphs", True)],
)  # fmt: skip
def test_a_term_spans_only_a_soft_wrap(copied, gap, split, joined):
    text = copied(
        f"Good credit{gap}Card games", glossary={"credit card": "Visum"}, split=split
    ).text
    assert ("Visum" in text, gap in text) == (joined, not joined)


def test_each_text_is_detected_on_its_own(scripted):
    texts = ["Chair", "Dieser Satz ist schon auf Deutsch geschrieben."]
    short, done = scripted.translate(texts, target="de").translations
    assert (short.source, done.source, done.text, done.models) == ("en", "de", texts[1], [])
    with pytest.raises(InvalidRequest, match="Text 2 appears to be in Spanish"):
        scripted.translate(["Hi", "Mañana vamos a la playa con nuestros amigos."], target="de")


@pytest.mark.slow
def test_detection_needs_no_place_to_write(tmp_path):
    script = (
        f"import tempfile; tempfile.tempdir = {str(tmp_path / 'absent')!r}\n"
        "from attendo.text.detection import detect\n"
        "print(detect('Das Haus ist klein.', ['en']).language)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "de\n"


def test_an_ellipsis_stays_one_character(scripted):
    with answering(scripted, lambda text: text.replace("Wait", "Warte")):
        result = scripted.translate("Wait…", source="en", target="de")
    assert result.translations[0].text == "Warte…"


@pytest.mark.parametrize("tag", ["de", "DE", "de-DE", "de_AT", "deu", "deu_Latn"])
def test_tags_for_copied(copied, tag):
    assert copied("It is late.", target=tag).text == say("It is late.")


def test_streamed_sentences_add_up(scripted):
    texts = [" It is late.\nThe dog is old. ", "42", "The house is small."]
    events = list(scripted.stream(texts, source="en", target="de"))
    for index, whole in enumerate(scripted.translate(texts, source="en", target="de").translations):
        *parts, last = (event for event in events if event.index == index)
        assert "".join(part.text for part in parts) == last.text == whole.text

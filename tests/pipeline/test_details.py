"""Attention, alignment, alternatives, scores, glossaries and detection."""

import math
import subprocess
import sys

import numpy as np
import pytest

from attendo import Translator
from attendo.core.errors import InvalidRequest, TooLarge
from tests.support import sentences
from tests.support.scripted import answering


def test_attention_follows_the_words(german):
    text = "🙂 It is late.  The dog is old."
    result = german(text, attention=True)
    sentence = result.sentences[1]
    assert text[slice(*sentence.source_span)] == "The dog is old."
    assert result.text[slice(*sentence.target_span)] == "Der Hund ist alt."
    weights = np.array(sentence.attention["cross"])
    assert weights.shape == (1, 1, len(sentence.target_tokens), len(sentence.source_tokens))
    np.testing.assert_allclose(weights.sum(axis=-1), 1, atol=1e-5)
    row = weights[0, 0, sentence.target_tokens.index("▁Hund")]
    assert sentence.source_tokens[row.argmax()] == "▁dog"


def test_chosen_layers_list_every_token_that_the_model_saw(german):
    wanted = {"kinds": ["cross", "encoder", "decoder"], "layers": [0, 5], "heads": "all"}
    (sentence,) = german("It is late.", attention=wanted).sentences
    source, target = len(sentence.source_tokens), len(sentence.target_tokens)
    assert sentence.source_tokens[0] == "▁translate"
    assert {kind: np.shape(weights) for kind, weights in sentence.attention.items()} == {
        "cross": (2, 8, target, source),
        "encoder": (2, 8, source, source),
        "decoder": (2, 8, target, target),
    }
    assert not np.triu(sentence.attention["decoder"], 1).any()


def test_attention_has_limits(german):
    with pytest.raises(InvalidRequest, match="layers 0 to 5"):
        german("Hello.", attention={"layers": [6]})
    with pytest.raises(TooLarge, match="attention weights"):
        german(" ".join(sentences.some(200)), attention={"heads": "all"})


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("de", {("red", "rote"), ("car", "Auto"), ("dog", "Hund")}),
        ("fr", {("red", "rouge"), ("car", "voiture"), ("dog", "chien")}),
        ("ro", {("red", "roşie"), ("car", "maşina"), ("dog", "Câinul")}),
    ],
)
def test_alignment_is_in_the_users_own_text(german, target, expected):
    text = "😀 Øystein sold the red car.\nThe dog is old."
    result = german(text, target=target, alignment=True)
    pairs = {(text[slice(*p.source)], result.text[slice(*p.target)]) for p in result.alignment}
    assert expected | {("Øystein", "Øystein")} <= pairs


def test_alternatives_are_distinct_and_best_first(german):
    result = german("The shop is closed. We can come back tomorrow.", alternatives=3)
    assert len({result.text, *(alternative.text for alternative in result.alternatives)}) == 4
    assert all(0 < other.confidence <= result.confidence for other in result.alternatives)


def test_scoring_agrees_with_search(exact):
    pair = {"source": "en", "target": "de"}
    (found,) = exact.translate("The house is small.", **pair, attention=True).translations
    texts, given = ["The house is small."] * 2, [found.text, "Der Hund ist alt."]
    right, wrong = exact.score(texts, given, **pair, alignment=True).translations
    assert right.confidence == pytest.approx(found.confidence, abs=1e-4)
    tokens = len(found.sentences[0].target_tokens)
    assert right.log_probability == pytest.approx(tokens * math.log(found.confidence), abs=1e-3)
    assert wrong.log_probability < right.log_probability - 5
    assert ((4, 9), (4, 8)) in [(pair.source, pair.target) for pair in right.alignment]
    with pytest.raises(TooLarge, match="a sentence at a time"):
        exact.score("word " * 600, "Wort", **pair)


def test_glossary_takes_whole_words_longest_first_in_any_case(german):
    glossary = {
        "board": "Tafel",
        "control board": "Steuerplatine",
        "cat": "Mieze",
        "Old Town": "Old Town",
    }
    text = "The Control Board is in the catalogue. We walked to the Old Town."
    found = german(text, glossary=glossary).text
    assert [term in found for term in glossary.values()] == [False, True, False, True]
    assert german("board", glossary=glossary).text == "Tafel"
    assert "example.net/board" in german("See www.example.net/board now.", glossary=glossary).text


@pytest.mark.parametrize(
    "content", ["dog\tWauwau\n", "\ufeffdog;Wauwau\r\n\r\n", '"dog", "Wauwau"']
)
def test_a_glossary_file_lies_under_the_requests_own(bundle, tmp_path, content):
    (tmp_path / "terms.csv").write_text(content)
    with Translator(bundle, glossary=f"en-de={tmp_path / 'terms.csv'}") as translator:

        def translate(**options):
            return translator.translate("The dog is old.", **options).translations[0].text

        assert "Wauwau" in translate(target="de")
        assert "Köter" in translate(target="de", glossary={"DOG": "Köter"})
        assert "chien" in translate(target="fr")


@pytest.mark.parametrize(
    ("gap", "split", "joined"),
    [("\n", "lines", False), ("\t", "lines", False), ("\n\n", "paragraphs", False),
     ("\n", "paragraphs", True)],
)  # fmt: skip
def test_a_term_spans_only_a_soft_wrap(german, gap, split, joined):
    text = german(
        f"Good credit{gap}Card games", glossary={"credit card": "Visum"}, split=split
    ).text
    assert ("Visum" in text, gap in text) == (joined, not joined)


def test_each_text_is_detected_on_its_own(translator):
    texts = ["Chair", "Dieser Satz ist schon auf Deutsch geschrieben."]
    short, done = translator.translate(texts, target="de").translations
    assert (short.source, done.source, done.text, done.models) == ("en", "de", texts[1], [])
    with pytest.raises(InvalidRequest, match="Text 2 appears to be in Spanish"):
        translator.translate(["Hi", "Mañana vamos a la playa con nuestros amigos."], target="de")


def test_detection_needs_no_place_to_write(tmp_path):
    script = (
        f"import tempfile; tempfile.tempdir = {str(tmp_path / 'absent')!r}\n"
        "from attendo.text.detection import detect\n"
        "print(detect('Das Haus ist klein.', ['en']).language)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "de\n"


def test_an_ellipsis_stays_one_character(unremembering):
    with answering(unremembering, lambda text: text.replace("Wait", "Warte")):
        result = unremembering.translate("Wait…", source="en", target="de")
    assert result.translations[0].text == "Warte…"


@pytest.mark.parametrize("tag", ["de", "DE", "de-DE", "de_AT", "deu", "deu_Latn"])
def test_tags_for_german(german, tag):
    assert german("It is late.", target=tag).text == "Es ist spät."


def test_streamed_sentences_add_up(translator):
    texts = [" It is late.\nThe dog is old. ", "42", "The house is small."]
    events = list(translator.stream(texts, source="en", target="de"))
    for index, whole in enumerate(
        translator.translate(texts, source="en", target="de").translations
    ):
        *parts, last = (event for event in events if event.index == index)
        assert "".join(part.text for part in parts) == last.text == whole.text

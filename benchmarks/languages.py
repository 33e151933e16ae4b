"""Real tokenizers against transformers, what protection hides
in each language, and language detection by length."""

import random
import re
from dataclasses import replace
from unittest.mock import patch

from transformers import AutoTokenizer

from attendo.core.framing import Frame, LanguageTokens
from attendo.core.languages import parse_language
from attendo.core.tokenizer import Tokenizer
from attendo.text.checks import find_faults
from attendo.text.detection import detect
from attendo.text.protection import find_protected
from attendo_export.languages import name_languages
from attendo_model.families import load_checkpoint, m2m100, marian
from benchmarks import data
from benchmarks.speed import row

NTREX = "eng deu fra spa por ron pol rus hye arb fas heb hin jpn kor tha vie zho-CN".split()  # noqa: SIM905
TOKENIZERS = {
    "opus-mt-zh-en": [("zho-CN", "eng")],
    "opus-mt-tc-big-fr-en": [("fra", "eng")],
    "opus-mt-en-mg": [("eng", None)],
    "m2m100_418M": [("eng", language) for language in NTREX[1:]],
}
FIREFOX = """ar az be bg bn bs ca cs da de el en es et fa fi fr gu he hi hr hu id is it ja kn
ko lt lv ml ms mt nl nn no pl pt ro ru sk sl sq sr sv ta te th tr uk vi zh zh-Hant"""
LENGTHS = range(1, 15), range(15, 30), range(30, 60), range(60, 10_000)


def without_weights(folder):
    with patch.object(marian, "load_network"), patch.object(m2m100, "load_network"):
        return replace(load_checkpoint(folder), network=None)


def compare_tokenizer(folder, pairs, ntrex):
    checkpoint, theirs = without_weights(folder), AutoTokenizer.from_pretrained(folder)
    theirs.tgt_lang = "en"  # M2M100 wants one, even for ids without it
    reader, writer = map(Tokenizer, (checkpoint.source_vocabulary, checkpoint.target_vocabulary))
    sources, _ = name_languages(checkpoint, [])
    for source, target in pairs:
        frame = Frame.between(sources[parse_language(source)], LanguageTokens(), 0)
        same = [list(frame.around(reader.encode(t))) == theirs(t).input_ids for t in ntrex[source]]
        doubted = []
        for text, reference in zip(ntrex[source], ntrex.get(target, []), strict=False):
            tokens, length = writer.encode(reference), len(reader.encode(text))
            same.append(tokens == theirs(text_target=reference, add_special_tokens=False).input_ids)
            doubted.append(
                bool(find_faults(text, reference, len(tokens) / length, length, checkpoint.tuning))
            )
        print(
            f"{folder.name} {source}-{target}: {sum(same)} of {len(same)} texts have the same ids",
            end="",
        )
        print(f"; {sum(doubted) / len(doubted):.1%} of references fail a check" if doubted else "")


def hidden_words(folder, ntrex):
    """Anything with a letter, but for what has an ASCII digit or is an address or a handle."""
    tokenizer = Tokenizer(without_weights(folder).source_vocabulary)

    def hides_word(text):
        hidden = (text[start:end] for start, end in find_protected(text, tokenizer))
        return any(any(map(str.isalpha, h)) and not re.search(r"[0-9@#.]", h) for h in hidden)

    for name, texts in ntrex.items():
        row(name, f"{sum(map(hides_word, texts)) / len(texts):.2%} have a word hidden")


def detection(name, texts_by_language):
    """With all of Firefox's languages on offer."""
    served = frozenset([*FIREFOX.split(), *texts_by_language])
    results = [
        (len(text), detect(text, served).language == language)
        for language, texts in texts_by_language.items()
        for text in random.Random(0).sample(texts, 300)
    ]
    groups = ([right for length, right in results if length in lengths] for lengths in LENGTHS)
    row(name, *(f"{sum(group) / len(group):.1%} of {len(group)}" for group in groups))


def main():
    folder = data.parser(__doc__).parse_args().data
    ntrex = {name: data.read_lines(folder / "ntrex" / f"{name}.txt") for name in NTREX}
    for name, pairs in TOKENIZERS.items():
        compare_tokenizer(folder / "tokenizers" / name, pairs, ntrex)
    hidden_words(folder / "tokenizers/m2m100_418M", ntrex)
    row("Characters", "1–14", "15–29", "30–59", "60+")
    news = {parse_language(name): texts for name, texts in ntrex.items()}
    draw = random.Random(0).randint
    cut = {name: [text[: draw(8, 90)] for text in texts] for name, texts in news.items()}
    detection("NTREX, cut short", cut)
    files = {"en": "de.en", "de": "de.de", "fr": "fr.fr", "ro": "ro.ro", "zh": "zh.zh"}
    detection(
        "Tatoeba", {k: data.read_lines(folder / f"tatoeba/test.en-{v}") for k, v in files.items()}
    )


if __name__ == "__main__":
    main()

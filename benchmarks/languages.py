"""The real OPUS-MT and M2M100 tokenizers against transformers, and language detection by length."""

import random
from dataclasses import replace
from unittest.mock import patch

from transformers import AutoTokenizer

from attendo.core.framing import Frame, LanguageTokens
from attendo.core.languages import parse_language
from attendo.core.tokenizer import Tokenizer
from attendo.text.checks import find_faults
from attendo.text.detection import detect
from attendo_export.languages import name_languages
from attendo_model.families import load_checkpoint, m2m100, marian
from benchmarks import data
from benchmarks.speed import row

NTREX = ["eng", "deu", "fra", "spa", "ron", "rus", "arb", "jpn", "tha", "zho-CN"]
TOKENIZERS = {
    "opus-mt-zh-en": [("zho-CN", "eng")],
    "opus-mt-tc-big-fr-en": [("fra", "eng")],
    "opus-mt-en-mg": [("eng", None)],
    "m2m100_418M": [("eng", language) for language in NTREX[1:]],
}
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


def detection(name, texts_by_language):
    """With all of these languages served."""
    served = set(texts_by_language)
    results = [
        (len(text), detect(text, served).language == language)
        for language, texts in texts_by_language.items()
        for text in random.Random(0).sample(texts, 1000)
    ]
    groups = ([right for length, right in results if length in lengths] for lengths in LENGTHS)
    row(name, *(f"{sum(group) / len(group):.1%} of {len(group)}" for group in groups))


def main():
    folder = data.parser(__doc__).parse_args().data
    ntrex = {name: data.read_lines(folder / "ntrex" / f"{name}.txt") for name in NTREX}
    for name, pairs in TOKENIZERS.items():
        compare_tokenizer(folder / "tokenizers" / name, pairs, ntrex)
    row("Characters", "1–14", "15–29", "30–59", "60+")
    detection("NTREX", {parse_language(name): texts for name, texts in ntrex.items()})
    files = {"en": "de.en", "de": "de.de", "fr": "fr.fr", "ro": "ro.ro", "zh": "zh.zh"}
    detection(
        "Tatoeba", {k: data.read_lines(folder / f"tatoeba/test.en-{v}") for k, v in files.items()}
    )


if __name__ == "__main__":
    main()

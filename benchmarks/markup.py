"""Word alignment, tag placement and glossaries, against public gold data."""

import re
from html import unescape
from itertools import accumulate

from attendo import Translator
from benchmarks import data

TAG = re.compile(r"<[^>]+>")
PAIRED = re.compile(r'<g id="(\d+)">([^<]*)</g>')


def alignment_error_rate(translator, folder):
    sources, targets, gold = (data.read_lines(folder / f"en-fr.{x}") for x in ("en", "fr", "gold"))
    results = translator.score(sources, targets, source="en", target="fr", alignment=True)
    hits = total = 0
    for source, result, line in zip(sources, results.translations, gold, strict=True):
        # The gold links count tokens between spaces.
        left, right = ([0, *accumulate(c == " " for c in text)] for text in (source, result.text))
        found = {(left[pair.source[0]], right[pair.target[0]]) for pair in result.alignment}
        links = {tuple(map(int, re.split("[-p]", link))): "-" in link for link in line.split()}
        sure = {link for link, is_sure in links.items() if is_sure}
        hits += len(found & sure) + len(found & links.keys())
        total += len(found) + len(sure)
    return 100 * (1 - hits / total)


def texts(translator, sources, target, **options):
    result = translator.translate(sources, source="en", target=target, **options)
    return [translation.text for translation in result.translations]


def stripped(segments):
    return [unescape(TAG.sub("", segment)) for segment in segments]


def compare_tags(translator, folder, name, target):
    sources, references = (data.read_lines(folder / f"{name}.{x}") for x in ("en", target))
    tagged = [pair for pair in zip(sources, references, strict=True) if TAG.search(pair[0])]
    sources, references = map(list, zip(*tagged, strict=True))
    found = texts(translator, sources, target, format="xml")
    plain = texts(translator, stripped(sources), target)
    corpus = data.Corpus(name, target, sources, stripped(references))
    tags = zip(*(map(sorted, map(TAG.findall, side)) for side in (sources, found)), strict=True)
    kept = sum(before == after for before, after in tags) / len(sources)
    comparable = [  # the model wrote the very words that the reference has in the tag
        words.strip() == dict(PAIRED.findall(ours)).get(number, "").strip()
        for ours, reference in zip(found, references, strict=True)
        for number, words in PAIRED.findall(reference)
        if re.search(rf"(?<!\w){re.escape(words.strip())}(?!\w)", TAG.sub("", ours))
    ]
    print(
        f"{name} en-{target}, {len(sources)} tagged segments: {kept:.1%} keep every tag; BLEU "
        f"{corpus.bleu(stripped(found)):.2f}, plain {corpus.bleu(plain):.2f}; "
        f"{sum(comparable)} of {len(comparable)} comparable tags wrap the reference's words"
    )


def compare_glossary(translator, folder):
    sources, references, rows = (
        data.read_lines(folder / f"iate.414.{x}") for x in ("en", "de", "tsv")
    )
    cells = [[cell for cell in row.split("\t")[2:] if cell] for row in rows]
    glossaries = [dict(zip(row[::2], row[1::2], strict=True)) for row in cells]
    without = texts(translator, sources, "de")
    guided = [
        texts(translator, s, "de", glossary=g)[0] for s, g in zip(sources, glossaries, strict=True)
    ]
    corpus = data.Corpus("iate", "de", sources, references)
    for name, found in ("without", without), ("with", guided):
        used = [
            term.lower() in text.lower()
            for text, glossary in zip(found, glossaries, strict=True)
            for term in glossary.values()
        ]
        print(f"{name} glossary: {sum(used) / len(used):.1%} used, BLEU {corpus.bleu(found):.2f}")


def main():
    given = data.parser(__doc__).parse_args()
    with Translator(given.model) as translator:
        error_rate = alignment_error_rate(translator, given.data / "alignments")
        print(f"Alignment error rate, English-French: {error_rate:.1f}")
        for name in "dev-glossary", "dev-eurlex":
            for target in "de", "fr":
                compare_tags(translator, given.data / "markup", name, target)
        compare_glossary(translator, given.data / "terminology")


if __name__ == "__main__":
    main()

"""BLEU of the whole product in int8, beside the bare float32 model with plain search.

It also counts how often each check fires, and how often a second try repairs the sentence.
"""

from collections import Counter

from attendo import Translator, metrics
from benchmarks import data
from benchmarks.speed import row
from tests.support import bare

TATOEBA_SAMPLE = 1000


def check_counts():
    samples = (s for s in metrics.CHECKS.collect()[0].samples if s.name.endswith("_total"))
    return Counter({(s.labels["code"], s.labels["outcome"]): int(s.value) for s in samples})


def describe(counts):
    fired = Counter(code for code, _ in counts.elements())
    return ", ".join(f"{code} {counts[code, 'repaired']}/{n}" for code, n in fired.most_common())


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=data.NEWS + data.TATOEBA)
    parser.add_argument("--beams", nargs="+", type=int, default=[1, 4])
    parser.add_argument("--sentences", type=int, help="a sample instead of each whole set")
    parser.add_argument("--precision", default="int8")
    parser.add_argument("--no-baseline", action="store_true", help="float32 is the slow part")
    given = parser.parse_args()
    product = Translator(given.model, precision=given.precision)
    exact = None if given.no_baseline else Translator(given.model, precision="float32")

    row("Test set", "Beam", "float32, bare", "Attendo", "Checks: repaired of fired")
    row(*["---"] * 5)
    for name in given.sets:
        sample = given.sentences or (TATOEBA_SAMPLE if name in data.TATOEBA else None)
        corpus = data.load(given.data, name, sample)
        for beam in given.beams:
            before = check_counts()
            result = product.translate(
                corpus.sources, source="en", target=corpus.target, beam_size=beam
            )
            checks = describe(check_counts() - before)
            bleu = corpus.bleu([translation.text for translation in result.translations])
            plain = exact and corpus.bleu(
                bare.translate(exact, corpus.sources, corpus.target, beam)
            )
            row(name, str(beam), f"{plain:.2f}" if exact else "", f"{bleu:.2f}", checks)


if __name__ == "__main__":
    main()

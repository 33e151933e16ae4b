"""Tells which language a text is in, and which of its paragraphs are clearly in another."""

import math
import threading
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from attendo.core.languages import parse_language
from attendo.text.ngrams import NgramModel
from attendo.text.protection import without_protected

SAMPLE = 600
"""Characters. More of a paragraph says no more about its language."""

MOST_PARAGRAPHS = 200
"""Spread over a text, these are enough to name its main language."""

CLEARLY = 200
"""How many times likelier than any expected language another must be, to be believed."""

SHORTEST_SWITCH, SWITCH_ODDS = 20, 300
"""A paragraph of so many bytes has a language of its own, if that is so many times likelier than
the text's. None of 6,600 lines of NTREX and Tatoeba was given a wrong one."""

DOUBTFUL = 0.4
"""Below this confidence, fewer than half of all detections are right."""

WIDELY_WRITTEN = dict.fromkeys(["de", "es", "fr", "it", "ja", "pt", "ru", "zh"], 2) | {"en": 3}
BRIEF = 15
"""Mild odds, for a text of fewer characters, such as "OK". They are a judgement, not a fit."""

VARIETIES = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "pcm": "en", "hbo": "he"}
"""Short texts in the main language are often taken for these, and its models read them best."""

NO_LANGUAGE = "zxx"

_loading = threading.Lock()


class Detection(NamedTuple):
    language: str
    confidence: float


def detect(text: str, expected: Collection[str]) -> Detection:
    """The main language. Short or ambiguous text is taken to be in an `expected` one."""
    lines = [line for line in text.splitlines() if line]
    return detect_paragraphs(lines[:: len(lines) // MOST_PARAGRAPHS + 1], expected)[0]


def detect_paragraphs(
    paragraphs: Sequence[str], expected: Collection[str]
) -> tuple[Detection, list[Detection]]:
    """The main language, and each paragraph's, which is the same unless it clearly differs."""
    samples = list(map(_sample, paragraphs))
    if not any(samples):
        nothing = Detection("en" if "en" in expected else min(expected), 0.0)
        return nothing, [nothing] * len(samples)
    served = frozenset(expected)
    names, _ = _languages(served)
    model = _load()

    def odds(sample: str) -> NDArray[np.float32]:
        scores = model.scores(sample) + _languages(served, brief=len(sample) < BRIEF)[1]
        weights: NDArray[np.float32] = np.exp(scores - scores.max())
        weights /= weights.sum()
        return weights

    def detection(sample: str, chances: NDArray[np.float32]) -> Detection:
        best = names[chances.argmax()]
        return Detection(_with_script(best, sample), min(1, float(chances[names == best].sum())))

    if len(samples) == 1:
        only = detection(samples[0], odds(samples[0]))
        return only, [only]

    chances = {sample: odds(sample) for sample in set(samples) if sample}
    votes = np.zeros(len(names), np.float32)
    for sample, paragraph in zip(samples, paragraphs, strict=True):
        if sample:
            votes += chances[sample] * len(paragraph.encode(errors="replace"))
    leading = names == names[votes.argmax()]
    others = {
        sample: detection(sample, each)
        for sample, each in chances.items()
        if len(sample.encode(errors="replace")) >= SHORTEST_SWITCH
        and float(each.max()) > max(DOUBTFUL, SWITCH_ODDS * float(each[leading].sum()))
    }
    # Many short lines say more together than each does alone.
    rest = _excerpt(" ".join(sample for sample in samples if sample and sample not in others))
    main = detection(rest, odds(rest)) if rest else next(iter(others.values()))

    found = [others.get(sample, main) for sample in samples]
    # A short line, such as a greeting, goes with a clear neighbour whose language suits it better.
    for step in (1, -1):
        for index in range(1, len(samples))[::step] if others else ():
            near, far = (index - 1, index)[::step]
            if found[far] is main and found[near] is not main:
                own = chances.get(samples[far])
                theirs = names == found[near].language.removesuffix("-Hant")
                if own is None or own[theirs].sum() > own[leading].sum():
                    found[far] = found[near]
    return main, found


def _sample(paragraph: str) -> str:
    """Empty if it has no words."""
    sample = _excerpt(without_protected(_excerpt(paragraph, 10 * SAMPLE))).strip()
    return sample if any(map(str.isalpha, sample)) else ""


def _excerpt(text: str, size: int = SAMPLE) -> str:
    """From the beginning, the middle and the end."""
    if len(text) <= size:
        return text
    part, middle = size // 3, len(text) // 2
    return " ".join((text[:part], text[middle : middle + part], text[-part:]))


def _with_script(language: str, text: str) -> str:
    """The two scripts' old encodings each lack the other's own characters."""
    if language != "zh":
        return str(language)
    simplified, traditional = (len(text.encode(codec, "ignore")) for codec in ("gb2312", "big5"))
    return "zh-Hant" if traditional > simplified else "zh"


@lru_cache(maxsize=16)
def _languages(
    expected: frozenset[str], *, brief: bool = False
) -> tuple[NDArray[np.str_], NDArray[np.float32]]:
    """The model's languages by the names that they are served under, and their log-priors."""
    served = expected | {language.partition("-")[0] for language in expected}
    names, priors = [], []
    for tag in _load().languages:
        name = (
            tag if tag in served or tag == NO_LANGUAGE else VARIETIES.get(tag, parse_language(tag))
        )
        names.append(name)
        odds = (CLEARLY if name in served else 1) * (WIDELY_WRITTEN.get(tag, 1) if brief else 1)
        priors.append(-math.inf if tag == NO_LANGUAGE else math.log(odds))
    return np.array(names), np.array(priors, np.float32)


def _load() -> NgramModel:
    with _loading:
        return _model()


@cache
def _model() -> NgramModel:
    """Loaded on first use, since requests that name their source seldom need it."""
    return NgramModel()

"""Asks the model itself whether a translation says what its source does, no more and no less.

Each question costs a pass through the model, so it is put only where a cheap test gives cause.

An invention is about as likely after any source. "The staff were very friendly and helpful."
gains 1.6 in log-probability for each token from "The receptionist was unhelpful.", against a
stock source. A real translation that the model is as unsure of gains over 2.

An omission is a stretch of the source at which no word of the translation looks.
"""

import math
import re

import numpy as np

from attendo.core.tokenizer import WORD_START
from attendo.engine.job import Job
from attendo.pipeline.passes import alignment_weights, log_probabilities
from attendo.pipeline.prompt import Candidate, Prompt
from attendo.text.checks import Fault
from attendo.text.detection import detect

DOUBTFUL = 0.5
"""Confidence. t5-small's inventions in 5,100 sentences were below it, and 1% of the rest."""

DOUBTFUL_WITH_CAUSE, LONG = 0.7, 1.4
"""For a second try, or a translation so many times its expected length. Stock phrases that share
a word with their source, or are said twice, reach 0.6."""

LEAST_GAIN = 1.85
"""In log-probability for each token. Those inventions gained 1.7 at most."""

STOCK_SOURCE = "It."

LENGTHS = {
    "ar": 0.93, "de": 1.19, "en": 1.0, "es": 1.16, "fa": 0.98, "fr": 1.18, "he": 0.81, "hi": 1.06,
    "hy": 1.07, "ja": 0.46, "ko": 0.54, "pl": 1.12, "pt": 1.12, "ro": 1.18, "ru": 1.11, "th": 0.96,
    "vi": 1.09, "zh": 0.35, "zh-Hant": 0.35,
}  # fmt: skip
"""Characters in NTREX for each one of its English. Any other language is given the median."""
USUAL_LENGTH = 1.07

SHORT = 0.72, 0.8, 0.87
"""Of the expected length: for a source of one clause, for one of several, and for a translation
with fewer clauses than its source. About a tenth of t5-small's translations are so short."""

SEEN = 0.3
"""A source token with less attention than this, from all of the translation, is partly missed."""

MISSED_RUN, MISSED_SHARE, MISSED_CLAUSE = 4.0, 0.3, 0.5
"""An omission is so many missed tokens in a row, or two that are such a share of the sentence or
of a clause. Idioms that are rightly shortened, such as "are going to be able to", miss about 3."""

_CLAUSE_END = re.compile(r"[,;:.!?] |[，；：。！？、،]")


def examine(prompt: Prompt, candidate: Candidate, job: Job, *, again: bool = False) -> Candidate:
    """The candidate, with what is found among its faults. `again` is after an invention."""
    if not (candidate.tokens and prompt.direction.model.manifest.network.heads):
        return candidate
    share = _share_of_expected_length(prompt, candidate.text)
    doubtful = DOUBTFUL_WITH_CAUSE if again or share > LONG else DOUBTFUL
    if candidate.log_probability < math.log(doubtful) * candidate.length and _is_invented(
        prompt, candidate, job
    ):
        return candidate._replace(faults=candidate.faults | {Fault.INVENTED})
    if _is_short(prompt.segment.text, candidate.text, share):
        if (weights := candidate.attention) is None:
            with job.core():
                weights = alignment_weights(prompt.direction, *candidate.tokens)
        seen = weights[:-1, : len(prompt.tokens)].sum(axis=0, dtype=np.float32)
        pieces = prompt.direction.model.source_tokenizer.pieces(prompt.tokens)
        if (place := find_omission(pieces, seen.tolist())) is not None:
            return candidate._replace(faults=candidate.faults | {Fault.OMISSION}, omitted=place)
    return candidate


def find_omission(pieces: list[str], seen: list[float]) -> float | None:
    """How far through the sentence its worst omission has its inner edge, from 0 to 1."""
    is_word = [any(map(str.isalnum, piece)) for piece in pieces]
    missed = [(1 - min(1, each) / SEEN) * word for each, word in zip(seen, is_word, strict=True)]
    found = []

    total, start = 0.0, 0
    for end, amount in enumerate(missed, start=1):
        total, start = (total + amount, start) if total > 0 else (amount, end - 1)
        if total >= min(MISSED_RUN, max(2, MISSED_SHARE * sum(is_word))):
            found.append((total, start, end))

    ends = [end for end, piece in enumerate(pieces, start=1) if _CLAUSE_END.match(f"{piece[-1]} ")]
    for start, end in zip([0, *ends], [*ends, len(pieces)], strict=True):
        words = sum(piece.startswith(WORD_START) for piece in pieces[start:end])
        total = sum(missed[start:end])
        if words >= 2 and total >= max(1.5, MISSED_CLAUSE * sum(is_word[start:end])):
            found.append((total, start, end))

    if not found:
        return None
    _, start, end = max(found)
    edge = start if any(is_word[:start]) else end
    return len("".join(pieces[:edge])) / len("".join(pieces))


def _is_invented(prompt: Prompt, candidate: Candidate, job: Job) -> bool:
    assert candidate.tokens
    direction, model, target = prompt.direction, prompt.direction.model, candidate.tokens[1]
    setting = prompt.wording.setting
    text = setting.template.format(STOCK_SOURCE) if setting else STOCK_SOURCE
    stock = direction.frame.around(model.source_tokenizer.encode(text))
    with job.core():
        unprompted = float(log_probabilities(direction, stock, target).sum())
    if candidate.log_probability - unprompted < LEAST_GAIN * len(target):
        return True
    # Only a model that writes several languages can slip into another of them.
    if len(model.manifest.targets) == 1 or len(candidate.text) < 15:
        return False
    language, confidence = detect(candidate.text, {*model.manifest.targets, direction.source})
    is_other = language.partition("-")[0] != direction.target.partition("-")[0]
    return is_other and confidence > 0.9 and candidate.text != prompt.segment.text


def _share_of_expected_length(prompt: Prompt, translation: str) -> float:
    source, target = (
        LENGTHS.get(language, USUAL_LENGTH)
        for language in (prompt.direction.source, prompt.direction.target)
    )
    return len(translation) * source / ((prompt.segment.end - prompt.segment.start) * target)


def _is_short(source: str, translation: str, share: float) -> bool:
    if share >= SHORT[-1]:
        return False
    pauses, kept = (len(_CLAUSE_END.findall(text)) for text in (source, translation))
    return share < SHORT[(pauses > 0) + (pauses > kept)]

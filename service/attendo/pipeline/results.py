"""Turns finished passages into what the caller is given."""

import textwrap
from collections.abc import Iterable, Iterator

from attendo.engine.job import Job
from attendo.models.catalog import Route
from attendo.pipeline import attention
from attendo.pipeline.passage import Passage, confidence
from attendo.schema import Alternative, Caveat, SentenceAttention, TranslateRequest, Translation
from attendo.text.checks import MESSAGES, Problem
from attendo.text.protection import Span


def present(passage: Passage, route: Route, request: TranslateRequest, job: Job) -> Translation:
    translation = Translation(
        text=passage.text,
        source=route.source,
        target=route.target,
        models=[leg.model.name for leg in route.legs] if passage.chosen else [],
        confidence=confidence(passage.chosen),
        warnings=caveats(passage.problems),
    )
    if request.alternatives:
        translation.alternatives = [
            Alternative(text=text, confidence=confidence)
            for text, confidence in passage.alternatives(request.alternatives)
        ]
    if request.attention:
        translation.sentences = list(_attention(passage, request.attention, job))
    return translation


def caveats(problems: Iterable[tuple[Problem, str]]) -> list[Caveat]:
    return [
        Caveat(code=problem, message=f"{MESSAGES[problem]}: “{_opening(sentence)}”")
        for problem, sentence in problems
    ]


def _opening(sentence: str) -> str:
    return textwrap.shorten(sentence[:200], 80, placeholder=" …")


def _attention(passage: Passage, wanted: attention.Wanted, job: Job) -> Iterator[SentenceAttention]:
    for sentence, target_span in zip(passage.sentences, passage.target_spans(), strict=True):
        assert passage.leg
        tokens = sentence.best.source_tokens, sentence.best.hypothesis.tokens
        with job.core():
            reading = passage.leg.read(*tokens)
        spans = Span(sentence.segment.start, sentence.segment.end), target_span
        yield attention.describe(wanted, passage.leg, reading, tokens, spans)

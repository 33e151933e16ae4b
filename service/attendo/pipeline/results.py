"""Turns finished journeys into what the caller is given."""

import textwrap
from collections.abc import Iterable, Iterator

import regex

from attendo import schema
from attendo.pipeline.passage import Passage, confidence
from attendo.pipeline.relay import Journey
from attendo.text.checks import MESSAGES, Problem
from attendo.text.protection import Span

_OBJECT = regex.compile(r"\p{Co}")


def present(journey: Journey, request: schema.TranslateRequest) -> schema.Translation:
    translation = schema.Translation(text=journey.render(), **dict(summarize(journey)))
    if request.format == "text":
        (passage,) = journey.passages
        if request.alternatives:
            translation.alternatives = [
                schema.Alternative(text=text, confidence=confidence)
                for text, confidence in passage.alternatives(request.alternatives)
            ]
        if request.alignment:
            translation.alignment = word_pairs(passage.links())
        if request.attention:
            translation.sentences = list(_attention(passage))
    return translation


def summarize(journey: Journey) -> schema.Summary:
    chosen = [candidate for passage in journey.passages for candidate in passage.chosen]
    return schema.Summary(
        source=journey.route.source,
        source_confidence=journey.route.confidence,
        target=journey.route.target,
        models=[leg.model.name for leg in journey.route.legs] if chosen else [],
        confidence=confidence(chosen),
        warnings=caveats(problem for passage in journey.passages for problem in passage.problems),
    )


def word_pairs(links: Iterable[tuple[Span, Span]]) -> list[schema.WordPair]:
    return [schema.WordPair(source=source, target=target) for source, target in links]


def caveats(problems: Iterable[tuple[Problem, str]]) -> list[schema.Caveat]:
    return [
        schema.Caveat(code=problem, message=f"{MESSAGES[problem]}: “{_opening(sentence)}”")
        for problem, sentence in problems
    ]


def _opening(sentence: str) -> str:
    return textwrap.shorten(_OBJECT.sub("…", sentence[:200]), 80, placeholder=" …")


def _attention(passage: Passage) -> Iterator[schema.SentenceAttention]:
    for sentence, target in zip(passage.sentences, passage.target_spans(), strict=True):
        assert sentence.weights
        yield sentence.weights.at(Span(sentence.segment.start, sentence.segment.end), target)

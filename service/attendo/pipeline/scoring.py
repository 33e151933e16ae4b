"""Scores a given translation: forced decoding, of the two texts just as they are."""

import math
from dataclasses import dataclass
from functools import cached_property

from attendo.core.errors import InvalidRequest, TooLarge
from attendo.engine.job import Job
from attendo.pipeline import attention
from attendo.pipeline.passes import log_probabilities
from attendo.pipeline.prompt import Candidate
from attendo.pipeline.results import word_pairs
from attendo.pipeline.review import warning
from attendo.pipeline.tags.alignment import align
from attendo.registry.router import ModelRoute
from attendo.registry.served import ModelDirection
from attendo.schema import ScoreRequest, Translation
from attendo.text.checks import Fault
from attendo.text.segments import Segment
from attendo.text.spans import Span


@dataclass(frozen=True)
class GivenPair:
    text: str
    translation: str
    direction: ModelDirection

    @classmethod
    def on(cls, route: ModelRoute, text: str, translation: str) -> "GivenPair":
        if len(route.directions) != 1:
            raise InvalidRequest(
                f"Scoring needs a model for {route.source}-{route.target} itself. None is served."
            )
        pair = cls(text, translation, route.directions[0])
        manifest = pair.direction.model.manifest
        limits = manifest.max_source_tokens, manifest.max_target_tokens
        for side, tokens, limit in zip(("text", "translation"), pair.tokens, limits, strict=True):
            if (length := len(tokens) + len(pair.direction.frame.before_target)) > limit:
                raise TooLarge(
                    f"A {side} has {length:,} tokens, and the model reads {limit:,}. "
                    "Score it a sentence at a time."
                )
        return pair

    @cached_property
    def tokens(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        model = self.direction.model
        return (
            self.direction.frame.around(model.source_tokenizer.encode(self.text)),
            (*model.target_tokenizer.encode(self.translation), model.manifest.end_token),
        )

    def score(self, request: ScoreRequest, job: Job) -> Translation:
        direction, (source, target) = self.direction, self.tokens
        with job.core():
            scores = log_probabilities(direction, source, target)
        unreadable = (
            direction.model.source_tokenizer.unknown_token in source
            or direction.model.target_tokenizer.unknown_token in target
        )
        result = Translation(
            text=self.translation,
            source=direction.source,
            target=direction.target,
            models=[direction.model.name],
            confidence=math.exp(scores.mean()),
            log_probability=float(scores.sum()),
            warnings=[],
        )
        whole, given = Span(0, len(self.text)), Span(0, len(self.translation))
        if unreadable:
            found = warning(Fault.UNKNOWN_CHARACTER, self.text, direction.source)
            found.source_span, found.target_span = whole, given
            result.warnings.append(found)
        if request.attention:
            with job.core():
                weights = attention.weigh(request.attention, direction, source, target)
            result.sentences = [attention.place(weights, whole, given, result.confidence)]
        if request.alignment:
            with job.core():
                words = align(
                    direction,
                    Segment.scan(self.text, whole, direction.model.source_tokenizer),
                    Candidate(self.translation),
                )
            result.alignment = word_pairs(words.links())
        return result

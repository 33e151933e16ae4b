"""Scores a given translation: forced decoding, of the two texts just as they are."""

import math
from dataclasses import dataclass
from functools import cached_property

from attendo.engine.job import Job
from attendo.errors import InvalidRequest, TooLarge
from attendo.models.catalog import Route
from attendo.models.served import Leg
from attendo.pipeline import attention
from attendo.pipeline.alignment import align
from attendo.pipeline.results import caveats, word_pairs
from attendo.schema import ScoreRequest, Translation
from attendo.text.checks import Problem
from attendo.text.protection import Span
from attendo.text.segments import Segment


@dataclass(frozen=True)
class GivenPair:
    text: str
    translation: str
    leg: Leg

    @classmethod
    def on(cls, route: Route, text: str, translation: str) -> "GivenPair":
        if len(route.legs) != 1:
            raise InvalidRequest(
                f"Scoring needs a model for {route.source}-{route.target} itself. None is served."
            )
        pair = cls(text, translation, route.legs[0])
        manifest = pair.leg.model.manifest
        limits = manifest.max_source_tokens, manifest.max_target_tokens
        for side, tokens, limit in zip(("text", "translation"), pair.tokens, limits, strict=True):
            if (length := len(tokens) + len(pair.leg.frame.before_target)) > limit:
                raise TooLarge(
                    f"A {side} has {length:,} tokens, and the model reads {limit:,}. "
                    "Score it a sentence at a time."
                )
        return pair

    @cached_property
    def tokens(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        model = self.leg.model
        return (
            self.leg.frame.around(model.reader.encode(self.text)),
            (*model.writer.encode(self.translation), model.manifest.end_token),
        )

    def score(self, request: ScoreRequest, job: Job) -> Translation:
        leg, (source, target) = self.leg, self.tokens
        with job.core():
            reading = leg.read(source, target)
            scores = leg.model.network.log_probabilities(reading.states[-len(target) :], target)
        unreadable = (
            leg.model.reader.unknown_token in source or leg.model.writer.unknown_token in target
        )
        result = Translation(
            text=self.translation,
            source=leg.source,
            target=leg.target,
            models=[leg.model.name],
            confidence=math.exp(scores.mean()),
            log_probability=float(scores.sum()),
            warnings=caveats([(Problem.UNKNOWN_CHARACTER, self.text)] * unreadable),
        )
        whole = Span(0, len(self.text))
        if request.attention:
            with job.core():
                weights = attention.weigh(request.attention, leg, source, target)
            result.sentences = [weights.at(whole, Span(0, len(self.translation)))]
        if request.alignment:
            with job.core():
                words = align(
                    leg, Segment.scan(self.text, whole, leg.model.reader), self.translation
                )
            result.alignment = word_pairs(words.links())
        return result

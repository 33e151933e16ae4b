"""Translates one sentence, and tries other ways for as long as the result fails its checks."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from attendo import metrics
from attendo.engine.interface import Task
from attendo.engine.job import Routine
from attendo.engine.search import SearchOptions
from attendo.pipeline.prompt import Candidate, Prompt, Wording
from attendo.pipeline.tags.alignment import WordAttention
from attendo.registry.served import ModelDirection
from attendo.schema import SentenceAttention, TranslateRequest
from attendo.text.checks import Fault, severity
from attendo.text.masking import LETTERS, MOST_STAND_INS
from attendo.text.segments import CLAUSE_CUTS, Segment

RETRY_BEAM = 4


class Sentence(NamedTuple):
    segment: Segment
    candidates: list[Candidate]
    """The translation, then its alternatives."""
    words: WordAttention | None = None
    """If anything needs them."""
    weights: SentenceAttention | None = None
    """If they were asked for."""

    @property
    def best(self) -> Candidate:
        return self.candidates[0]


class SentenceTranslator:
    def __init__(
        self, direction: ModelDirection, request: TranslateRequest, *, final: bool
    ) -> None:
        """Only the `final` direction of a route looks for alternatives."""
        manifest, penalty = direction.model.manifest, request.length_penalty
        self.direction = direction
        self.beam_size = request.beam_size or manifest.tuning.beam_size
        self.length_penalty = manifest.length_penalty if penalty is None else penalty
        self.alternatives = request.alternatives if final else 0

    def divide(self, segment: Segment) -> Iterator[Prompt]:
        """The sentence in pieces that the model can take."""
        manifest = self.direction.model.manifest
        longest = min(
            manifest.tuning.longest_sentence,
            manifest.max_source_tokens // 2,
            manifest.max_target_tokens // 3,
        )
        # Tokenizing at every level of a huge sentence would take more than linear time.
        if sum(end - start for start, end in segment.gaps) <= 8 * longest:
            prompt = Prompt(segment, self.direction)
            if len(prompt.tokens) <= longest and len(prompt.mask.hidden) <= MOST_STAND_INS:
                yield prompt
                return
        for half in segment.halves():
            yield from self.divide(half)

    def translate(self, prompt: Prompt) -> Routine[list[Sentence]]:
        """One sentence, or its clauses if it could only be translated in pieces."""
        beam_size = max(self.beam_size, self.alternatives + 1)
        prune = self.direction.model.manifest.precision == "int8" and not self.alternatives
        first, candidates = yield from self._decode(prompt, beam_size, prune=prune)
        sentences = [Sentence(prompt.segment, candidates)]
        if candidates[0].faults:
            exhausted = beam_size >= RETRY_BEAM and not prune
            sentences = yield from self._retry(sentences[0], searched=exhausted)
        left = _faults(sentences)
        for fault in first.faults | left:
            metrics.CHECKS.labels(fault, "warned" if fault in left else "repaired").inc()
        return sentences

    def _retry(self, failed: Sentence, *, searched: bool) -> Routine[list[Sentence]]:
        best, segment = failed, failed.segment
        beam_size = max(self.beam_size, self.alternatives + 1, RETRY_BEAM)
        for wording in _rewordings(failed, searched=searched):
            prompt = Prompt(segment, self.direction, wording)
            _, candidates = yield from self._decode(prompt, beam_size, prune=False)
            if severity(candidates[0].faults) < severity(best.best.faults):
                best = Sentence(segment, candidates)
            if not best.best.faults:
                return [best]
        if best.best.faults == {Fault.UNKNOWN_CHARACTER}:
            return [best]  # pieces would fare no better

        pieces: list[Sentence] = []
        for half in segment.halves(CLAUSE_CUTS):
            pieces += yield from self._translate_piece(half, beam_size)
        translated = any(piece.best.text != piece.segment.text for piece in pieces)
        better = translated and severity(_faults(pieces)) < severity(best.best.faults)
        return pieces if better else [best]

    def _translate_piece(self, piece: Segment, beam_size: int) -> Routine[list[Sentence]]:
        _, candidates = yield from self._decode(
            Prompt(piece, self.direction), beam_size, prune=False
        )
        sentence = Sentence(piece, candidates)
        if sentence.best.faults:
            return (yield from self._retry(sentence, searched=True))
        return [sentence]

    def _decode(
        self, prompt: Prompt, beam_size: int, *, prune: bool
    ) -> Routine[tuple[Candidate, list[Candidate]]]:
        """The model's own favourite, and the candidates that fare best in the checks."""
        model, manifest = self.direction.model, self.direction.model.manifest
        options = SearchOptions(
            prefix=self.direction.frame.before_target,
            end_token=manifest.end_token,
            max_length=min(
                manifest.tuning.runaway_ratio * len(prompt.tokens) + 10,
                manifest.max_target_tokens - 1,
            ),
            beam_size=beam_size,
            length_penalty=self.length_penalty,
            early_stopping=manifest.early_stopping,
            margin=manifest.tuning.beam_margin if prune else math.inf,
        )
        hypotheses = yield Task(model.runner, prompt.framed, options)
        first = prompt.read(hypotheses[0])
        if not (first.faults or self.alternatives):
            return first, [first]
        candidates = [first, *map(prompt.read, hypotheses[1:])]
        return first, list(islice(_soundest(candidates), self.alternatives + 1))


def _soundest(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Each distinct text that is no worse than the soundest, in the model's order."""
    mildest = min(severity(candidate.faults) for candidate in candidates)
    seen = set()
    for candidate in candidates:
        if severity(candidate.faults) == mildest and candidate.text not in seen:
            seen.add(candidate.text)
            yield candidate


def _rewordings(failed: Sentence, *, searched: bool) -> Iterator[Wording]:
    """Those that change the sentence least come first."""
    faults = failed.best.faults
    if not searched:
        yield Wording()
    last = Wording()
    if failed.segment.terms:
        yield Wording(terms="target")
        yield (last := Wording(terms="hidden"))
    yield last._replace(as_sentence=True)
    if Fault.PLACEMENT_GUESSED in faults:
        yield last._replace(letter=LETTERS[1])
    if Fault.NUMBER_CHANGED in faults:
        yield last._replace(hide_numbers=True)


def _faults(sentences: Iterable[Sentence]) -> frozenset[Fault]:
    return frozenset(fault for sentence in sentences for fault in sentence.best.faults)

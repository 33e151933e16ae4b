"""Translates one sentence, and tries other ways for as long as the result fails its checks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from attendo import metrics
from attendo.engine.interface import Task
from attendo.engine.job import Routine
from attendo.engine.search import SearchOptions
from attendo.models.served import Leg
from attendo.pipeline.alignment import WordAttention
from attendo.pipeline.attention import Weights
from attendo.pipeline.prompt import Candidate, Prompt, Wording
from attendo.text.checks import Problem, severity
from attendo.text.masking import LETTERS, MOST_STAND_INS
from attendo.text.segments import CLAUSE_CUTS, Segment

LONGEST = 64
"""Tokens. Models learn from few longer sentences, and past this they begin to leave parts out."""

RETRY_BEAM = 4

GROWTH = 3
"""A translation with this many times the tokens of its source has run away."""


class Sentence(NamedTuple):
    segment: Segment
    candidates: list[Candidate]
    """The translation, then its alternatives."""
    words: WordAttention | None = None
    """If anything needs them."""
    weights: Weights | None = None
    """If they were asked for."""

    @property
    def best(self) -> Candidate:
        return self.candidates[0]


@dataclass(frozen=True)
class SentenceTranslator:
    leg: Leg
    beam_size: int
    length_penalty: float | None
    alternatives: int

    def divide(self, segment: Segment) -> Iterator[tuple[Segment, Prompt]]:
        """The sentence in pieces that the model can take."""
        manifest = self.leg.model.manifest
        longest = min(LONGEST, manifest.max_source_tokens // 2, manifest.max_target_tokens // 3)
        # Tokenizing at every level of a huge sentence would take more than linear time.
        if sum(end - start for start, end in segment.gaps) <= 8 * longest:
            prompt = Prompt(segment, self.leg)
            if len(prompt.tokens) <= longest and len(prompt.mask.hidden) <= MOST_STAND_INS:
                yield segment, prompt
                return
        for half in segment.halves():
            yield from self.divide(half)

    def translate(self, segment: Segment, prompt: Prompt) -> Routine[list[Sentence]]:
        """One sentence, or its clauses if it could only be translated in pieces."""
        beam_size = max(self.beam_size, self.alternatives + 1)
        prune = self.leg.model.manifest.precision == "int8" and not self.alternatives
        first, candidates = yield from self._decode(prompt, beam_size, prune=prune)
        sentences = [Sentence(segment, candidates)]
        if candidates[0].problems:
            exhausted = beam_size >= RETRY_BEAM and not prune
            sentences = yield from self._retry(sentences[0], searched=exhausted)
        left = _problems(sentences)
        for problem in first.problems | left:
            metrics.CHECKS.labels(problem, "warned" if problem in left else "repaired").inc()
        return sentences

    def _retry(self, failed: Sentence, *, searched: bool) -> Routine[list[Sentence]]:
        best, segment = failed, failed.segment
        beam_size = max(self.beam_size, self.alternatives + 1, RETRY_BEAM)
        for wording in _rewordings(failed, searched=searched):
            prompt = Prompt(segment, self.leg, wording)
            _, candidates = yield from self._decode(prompt, beam_size, prune=False)
            if severity(candidates[0].problems) < severity(best.best.problems):
                best = Sentence(segment, candidates)
            if not best.best.problems:
                return [best]
        if best.best.problems == {Problem.UNKNOWN_CHARACTER}:
            return [best]  # pieces would fare no better

        pieces: list[Sentence] = []
        for half in segment.halves(CLAUSE_CUTS):
            pieces += yield from self._translate_piece(half, beam_size)
        translated = any(piece.best.text != piece.segment.text for piece in pieces)
        better = translated and severity(_problems(pieces)) < severity(best.best.problems)
        return pieces if better else [best]

    def _translate_piece(self, piece: Segment, beam_size: int) -> Routine[list[Sentence]]:
        _, candidates = yield from self._decode(Prompt(piece, self.leg), beam_size, prune=False)
        sentence = Sentence(piece, candidates)
        if sentence.best.problems:
            return (yield from self._retry(sentence, searched=True))
        return [sentence]

    def _decode(
        self, prompt: Prompt, beam_size: int, *, prune: bool
    ) -> Routine[tuple[Candidate, list[Candidate]]]:
        """The model's own favourite, and the candidates that fare best in the checks."""
        model, manifest = self.leg.model, self.leg.model.manifest
        penalty = manifest.length_penalty if self.length_penalty is None else self.length_penalty
        options = SearchOptions(
            prefix=self.leg.frame.before_target,
            end_token=manifest.end_token,
            max_length=min(GROWTH * len(prompt.tokens) + 10, manifest.max_target_tokens - 1),
            beam_size=beam_size,
            length_penalty=penalty,
            early_stopping=manifest.early_stopping,
            prune=prune,
        )
        hypotheses = yield Task(model.network, prompt.framed, options)
        first = prompt.read(hypotheses[0])
        if not (first.problems or self.alternatives):
            return first, [first]
        candidates = [first, *map(prompt.read, hypotheses[1:])]
        return first, list(islice(_soundest(candidates), self.alternatives + 1))


def _soundest(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Each distinct text that is no worse than the soundest, in the model's order."""
    mildest = min(severity(candidate.problems) for candidate in candidates)
    seen = set()
    for candidate in candidates:
        if severity(candidate.problems) == mildest and candidate.text not in seen:
            seen.add(candidate.text)
            yield candidate


def _rewordings(failed: Sentence, *, searched: bool) -> Iterator[Wording]:
    """Those that change the sentence least come first."""
    problems = failed.best.problems
    if not searched:
        yield Wording()
    last = Wording()
    if failed.segment.terms:
        yield Wording(terms="target")
        yield (last := Wording(terms="hidden"))
    yield last._replace(as_sentence=True)
    if Problem.PLACEMENT_GUESSED in problems:
        yield last._replace(letter=LETTERS[1])
    if Problem.NUMBER_CHANGED in problems:
        yield last._replace(hide_numbers=True)


def _problems(sentences: Iterable[Sentence]) -> frozenset[Problem]:
    return frozenset(problem for sentence in sentences for problem in sentence.best.problems)

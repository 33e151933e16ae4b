"""Translates one sentence, and tries other ways for as long as the result fails its checks."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attendo import metrics
from attendo.engine.interface import Task
from attendo.engine.job import Job, Routine
from attendo.engine.search import Hypothesis, SearchOptions
from attendo.pipeline.fidelity import examine
from attendo.pipeline.prompt import QUOTED, REPORTED, Candidate, Prompt, Wording
from attendo.pipeline.tags.alignment import WordAttention
from attendo.registry.served import ModelDirection
from attendo.schema import SentenceAttention, TranslateRequest
from attendo.text.checks import Fault, severity
from attendo.text.masking import LETTERS, MOST_STAND_INS
from attendo.text.segments import CLAUSE_CUTS, Segment

RETRY_BEAM = 4


class Sentence(NamedTuple):
    segment: Segment
    source: str
    """Its language."""
    best: Candidate
    directions: tuple[ModelDirection, ...] = ()
    """Those that translated it."""
    others: tuple[Candidate, ...] = ()
    """Its alternatives, best first."""
    words: WordAttention | None = None
    """If anything needs them."""
    weights: SentenceAttention | None = None
    """If they were asked for."""
    from_memory: bool = False


class SentenceTranslator:
    def __init__(self, direction: ModelDirection, request: TranslateRequest, job: Job) -> None:
        manifest, penalty = direction.model.manifest, request.length_penalty
        self.direction = direction
        self._job = job
        self._beam_size = request.beam_size or manifest.tuning.beam_size
        self._length_penalty = manifest.length_penalty if penalty is None else penalty
        self._prunes = manifest.precision == "int8"

    def translate(self, prompt: Prompt) -> Routine[list[Sentence]]:
        """One sentence, or its clauses if it could only be translated in pieces."""
        hypotheses = yield self._task(prompt, self._beam_size, first_try=True)
        noticed, best = self._choose(prompt, hypotheses)
        sentences = [self._sentence(prompt.segment, best)]
        if best.faults:
            searched = self._beam_size >= RETRY_BEAM and not self._prunes
            sentences = yield from self._retry(sentences[0], searched=searched)
        left = _faults(sentences) if best.faults else frozenset()
        for fault in noticed | left:
            metrics.CHECKS.labels(fault, "warned" if fault in left else "repaired").inc()
        return list(map(_without_invention, sentences)) if Fault.INVENTED in left else sentences

    def add_alternatives(self, sentence: Sentence, count: int) -> Routine[Sentence]:
        """By a search of their own, so that asking for them never changes the translation."""
        if not sentence.best.length:
            return sentence
        prompt = Prompt(sentence.segment, self.direction)
        hypotheses = yield self._task(prompt, max(self._beam_size, count + 1))
        others: dict[str, Candidate] = {}
        for other in map(prompt.read, hypotheses):
            is_new = other.text != sentence.best.text and other.text not in others
            is_wanted = is_new and len(others) < count and other.faults <= sentence.best.faults
            if is_wanted and not examine(prompt, other, self._job):
                others[other.text] = other
        return sentence._replace(others=tuple(others.values()))

    def _retry(self, failed: Sentence, *, searched: bool) -> Routine[list[Sentence]]:
        best, segment = failed.best, failed.segment
        for wording in _rewordings(failed, searched=searched):
            candidate = yield from self._try(Prompt(segment, self.direction, wording))
            best = min(best, candidate, key=lambda each: severity(each.faults))
            if not best.faults:
                break
        whole = [self._sentence(segment, best)]
        if best.faults <= {Fault.UNKNOWN_CHARACTER}:
            return whole  # pieces would fare no better

        pieces: list[Sentence] = []
        for half in segment.halves(CLAUSE_CUTS):
            piece = self._sentence(half, (yield from self._try(Prompt(half, self.direction))))
            pieces += (
                (yield from self._retry(piece, searched=True)) if piece.best.faults else [piece]
            )
        translated = any(piece.best.text != piece.segment.text for piece in pieces)
        return pieces if translated and severity(_faults(pieces)) < severity(best.faults) else whole

    def _try(self, prompt: Prompt) -> Routine[Candidate]:
        hypotheses = yield self._task(prompt, max(self._beam_size, RETRY_BEAM))
        return self._choose(prompt, hypotheses)[1]

    def _choose(
        self, prompt: Prompt, hypotheses: list[Hypothesis]
    ) -> tuple[frozenset[Fault], Candidate]:
        """What is wrong with the model's own favourite, and the candidate that fares best."""
        first = best = prompt.read(hypotheses[0])
        if first.faults:
            candidates = [first, *map(prompt.read, hypotheses[1:])]
            best = min(candidates, key=lambda candidate: severity(candidate.faults))
        if found := examine(prompt, best, self._job):
            best = best._replace(faults=best.faults | found)
        return first.faults | found, best

    def _task(self, prompt: Prompt, beam_size: int, *, first_try: bool = False) -> Task:
        model, manifest = self.direction.model, self.direction.model.manifest
        options = SearchOptions(
            prefix=self.direction.frame.before_target,
            end_token=manifest.end_token,
            max_length=min(
                manifest.tuning.runaway_ratio * len(prompt.tokens) + 10,
                manifest.max_target_tokens - 1,
            ),
            beam_size=beam_size,
            length_penalty=self._length_penalty,
            early_stopping=manifest.early_stopping,
            margin=manifest.tuning.beam_margin if first_try and self._prunes else math.inf,
        )
        return Task(model.runner, prompt.framed, options)

    def _sentence(self, segment: Segment, best: Candidate) -> Sentence:
        return Sentence(segment, self.direction.source, best, (self.direction,))


def divide(segment: Segment, direction: ModelDirection) -> Iterator[Prompt]:
    """The sentence in pieces that the model can take."""
    manifest = direction.model.manifest
    longest = min(
        manifest.tuning.longest_sentence,
        manifest.max_source_tokens // 2,
        manifest.max_target_tokens // 3,
    )
    # Tokenizing at every level of a huge sentence would take more than linear time.
    hidden = sum(end - start for start, end in segment.protected)
    if segment.end - segment.start - hidden <= 8 * longest:
        prompt = Prompt(segment, direction)
        if len(prompt.tokens) <= longest and len(prompt.mask.hidden) <= MOST_STAND_INS:
            yield prompt
            return
    for half in segment.halves():
        yield from divide(half, direction)


def _rewordings(failed: Sentence, *, searched: bool) -> Iterator[Wording]:
    """Those that change the sentence least come first."""
    faults, text = failed.best.faults, failed.segment.text
    if not searched:
        yield Wording()
    last = Wording()
    if failed.segment.terms:
        yield Wording(terms="target")
        yield (last := Wording(terms="hidden"))
    if text[0].islower() or text[-1].isalnum():
        yield last._replace(as_sentence=True)
    if Fault.PLACEMENT_GUESSED in faults:
        yield last._replace(letter=LETTERS[1])
    if faults & {Fault.NUMBER_CHANGED, Fault.UNIT_CHANGED}:
        yield last._replace(hide_amounts=True)
    if faults & {Fault.INVENTED, Fault.UNTRANSLATED}:
        yield last._replace(as_sentence=True, setting=QUOTED)
        yield last._replace(as_sentence=True, setting=REPORTED)


def _without_invention(sentence: Sentence) -> Sentence:
    if Fault.INVENTED not in sentence.best.faults:
        return sentence
    return sentence._replace(best=Candidate(sentence.segment.text, frozenset({Fault.INVENTED})))


def _faults(sentences: Iterable[Sentence]) -> frozenset[Fault]:
    return frozenset(fault for sentence in sentences for fault in sentence.best.faults)

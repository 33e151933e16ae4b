"""Beam search for one sentence, of which greedy search is the case of one beam.

It scores and stops as transformers does, so that transformers can be its oracle.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from attendo.core.arrays import Array

MERGE_AFTER = 2
"""Pruning drops a beam that ends in the same tokens as a better one: they would go on alike."""


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    prefix: tuple[int, ...]
    """The start token, then any tokens with which the translation has to begin."""
    end_token: int
    max_length: int
    beam_size: int = 1
    length_penalty: float = 1.0
    early_stopping: bool = True
    margin: float = math.inf
    """Beams this far behind the best are pruned. That is faster, and finds fewer alternatives."""

    @property
    def prune(self) -> bool:
        return self.margin < math.inf


class Beam(NamedTuple):
    tokens: tuple[int, ...]
    """Beginning with the start token."""
    log_probability: float
    parent: int
    """Which of the last step's beams this one continues."""


class Hypothesis(NamedTuple):
    tokens: tuple[int, ...]
    """Without the prefix. The end token is there unless the length limit came first."""
    log_probability: float
    score: float
    attention: Array | None = None
    """[tokens, source]: the alignment head's weights, where decoding had them at hand."""


class Search:
    def __init__(self, options: SearchOptions) -> None:
        self.options = options
        self.beams = [Beam(options.prefix[:1], 0.0, 0)]
        """What the model is to continue. Empty once the search is over."""
        self.hypotheses: list[Hypothesis] = []
        """Best first."""
        self._attention: list[Array] = []

    def advance(self, tokens: Sequence[Sequence[int]], scores: Sequence[Sequence[float]]) -> None:
        """Take each beam's `beam_size + 1` likeliest next tokens and their log-probabilities."""
        options = self.options
        length = len(self.beams[0].tokens)
        if length < len(options.prefix):
            self.beams = [Beam(options.prefix[: length + 1], 0.0, 0)]
            return

        candidates = [
            (beam.log_probability + score, parent, token)
            for parent, beam in enumerate(self.beams)
            for token, score in zip(tokens[parent], scores[parent], strict=True)
        ]
        candidates.sort(key=itemgetter(0), reverse=True)
        floor = candidates[0][0] - options.margin

        beams: list[Beam] = []
        for rank, (log_probability, parent, token) in enumerate(candidates):
            if log_probability < floor or len(beams) == options.beam_size:
                break
            beam = Beam((*self.beams[parent].tokens, token), log_probability, parent)
            if token == options.end_token or length == options.max_length:
                if rank < options.beam_size:
                    self._finish(beam)
            elif not (beams and options.prune and _rejoins(beam, beams)):
                beams.append(beam)
        self.beams = beams if beams and self._may_improve(beams[0]) else []

    def follow(self, tokens: list[int], scores: list[float], attention: Array) -> None:
        """Take the tokens that the model has chosen greedily by itself, as far as they go."""
        (beam,), options = self.beams, self.options
        room = options.max_length + 1 - len(beam.tokens)
        if options.end_token in tokens:
            room = min(room, tokens.index(options.end_token) + 1)
        beam = Beam((*beam.tokens, *tokens[:room]), sum(scores[:room], beam.log_probability), 0)
        self._attention.append(attention[:room])
        self.beams = [beam] if room > len(tokens) else []
        if not self.beams:
            self._finish(beam, _compact(self._attention))

    def _score(self, beam: Beam) -> float:
        return beam.log_probability / math.pow(len(beam.tokens) - 1, self.options.length_penalty)

    def _finish(self, beam: Beam, attention: Array | None = None) -> None:
        tokens = beam.tokens[len(self.options.prefix) :]
        self.hypotheses.append(
            Hypothesis(tokens, beam.log_probability, self._score(beam), attention)
        )
        self.hypotheses.sort(key=attrgetter("score"), reverse=True)
        del self.hypotheses[self.options.beam_size :]

    def _may_improve(self, best: Beam) -> bool:
        options = self.options
        if len(self.hypotheses) == options.beam_size:
            stop_early = options.early_stopping or options.beam_size == 1
            return not stop_early and self._score(best) > self.hypotheses[-1].score
        if self.hypotheses and options.prune:
            # With beams dropped, the list of hypotheses may never fill.
            return self._score(best) > self.hypotheses[0].score
        return True


def _compact(runs: list[Array]) -> Array:
    """Hypotheses are cached. Values too small for float16 would be slow to convert."""
    compact: Array = np.concatenate(runs).clip(min=1e-4).astype(np.float16)
    return compact


def _rejoins(beam: Beam, better: Sequence[Beam]) -> bool:
    ending = beam.tokens[-MERGE_AFTER:]
    return any(other.tokens[-MERGE_AFTER:] == ending for other in better)

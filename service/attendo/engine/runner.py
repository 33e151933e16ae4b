"""Runs a bundle: a step at a time for search, or in one pass over a given translation."""

from collections.abc import Sequence

import numpy as np

from attendo.core.bundle import SHORTLIST, Bundle
from attendo.core.graphs import ForwardPass, Graph
from attendo.engine.backends import BACKENDS, StateClass
from attendo.engine.devices import CPU, Device
from attendo.engine.interface import DecoderState
from attendo.engine.runtime import Array
from attendo.engine.sessions import Sessions

SCORED_ROWS = 32
"""At once. Each holds a score for every token of the vocabulary."""


class ModelRunner:
    def __init__(self, bundle: Bundle, device: Device = CPU) -> None:
        self.manifest = bundle.manifest
        self.backend = BACKENDS[bundle.manifest.network.kind]
        self.sessions = Sessions(bundle, self.backend.signatures, device)

    def load(self) -> None:
        """Only what plain translation needs, which then pays for no other graph's memory."""
        for graph in self._state_class(self.manifest.tuning.beam_size).graphs:
            self.sessions.get(graph)

    def new_state(self, *, slots: int, beam_size: int) -> DecoderState:
        return self._state_class(beam_size)(self.sessions, slots, beam_size)

    def score(
        self, source: Sequence[int], decoder_input: Sequence[int], tokens: Sequence[int]
    ) -> Array:
        """The log-probabilities of `tokens`, which follow the last positions of the input."""
        graph: Graph = "states" if self.manifest.has_graph("states") else "read"
        return self.log_probabilities(
            self._pass(graph, source, decoder_input)[0][-len(tokens) :], tokens
        )

    def log_probabilities(self, states: Array, tokens: Sequence[int]) -> Array:
        """How likely each of `tokens` is to follow its row of `states`: [rows]."""
        score, given = self.sessions.get("score"), np.array(tokens, np.int64)
        parts = (slice(row, row + SCORED_ROWS) for row in range(0, len(given), SCORED_ROWS))
        return np.concatenate([score.run(states=states[p], given=given[p])[0] for p in parts])

    def read(
        self, source: Sequence[int], decoder_input: Sequence[int]
    ) -> ForwardPass[Array, Array]:
        """One pass over a finished translation, so that decoding never has to keep weights."""
        return ForwardPass(*self._pass("read", source, decoder_input))

    def align(self, source: Sequence[int], decoder_input: Sequence[int]) -> Array:
        """The mean of the alignment heads [target, source]. No layer above them is run."""
        return self._pass("align", source, decoder_input)[0]

    def _state_class(self, beam_size: int) -> StateClass:
        listed = beam_size == 1 and SHORTLIST in self.manifest.files
        return (listed and self.backend.shortlisted) or self.backend.state

    def _pass(self, graph: Graph, source: Sequence[int], target: Sequence[int]) -> list[Array]:
        return self.sessions.get(graph).run(
            source=np.array(source, np.int64), target=np.array(target, np.int64)
        )

"""A bundle's graphs, each loaded when it is first needed."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attendo.bundle import Bundle, Graph
from attendo.engine.batch import TransformerBatch
from attendo.engine.devices import CPU, Device
from attendo.engine.interface import Batch, Continuations
from attendo.engine.recurrent import RecurrentBatch
from attendo.engine.runtime import Array, Resident, Session, WeightsFile

DECODING: tuple[Graph, ...] = "encode", "step", "output"
"""Plain translation needs no others, and does not pay for their memory."""


class Reading(NamedTuple):
    """What the model makes of a source and a given translation."""

    states: Array  # [target, width]
    encoder: Array  # [layers, heads, source, source]
    decoder: Array  # [layers, heads, target, target]
    cross: Array  # [layers, heads, target, source]


class OnnxModel:
    def __init__(self, bundle: Bundle, device: Device = CPU) -> None:
        self.device = device
        self.bundle = bundle
        self.manifest = bundle.manifest
        self._sessions: dict[tuple[Graph, int], Session] = {}
        self._weights = WeightsFile(bundle)
        self._loading = threading.Lock()

    @property
    def loaded(self) -> bool:
        return bool(self._sessions)

    def load(self) -> None:
        for graph in DECODING:
            self.session(graph)

    def unload(self) -> None:
        self._sessions = {}

    def session(self, graph: Graph, cores: int = 1) -> Session:
        """Each number of cores takes another copy of the graph's matrices."""
        cores = 1 if self.device.is_gpu else cores
        key = graph, cores
        if session := self._sessions.get(key):
            return session
        with self._loading:
            session = self._sessions.get(key) or Session(self._weights, graph, self.device, cores)
            return self._sessions.setdefault(key, session)

    def new_batch(self, *, slots: int, beam_size: int) -> Batch:
        if self.manifest.network.kind == "recurrent":
            return RecurrentBatch(self, beam_size=beam_size)
        return TransformerBatch(self, slots=slots, beam_size=beam_size)

    def continuations(self, states: Array | Resident, count: int, cores: int = 1) -> Continuations:
        """The `count` likeliest tokens to follow each of `states` [rows, width]."""
        tokens, scores = self.session("output", cores).run(
            states=states, count=np.array([count], np.int64)
        )
        return Continuations(tokens.tolist(), scores.tolist())

    def log_probabilities(self, states: Array, tokens: Sequence[int]) -> Array:
        """How likely each of `tokens` is to follow its row of `states`: [rows]."""
        return self.session("score").run(states=states, given=np.array(tokens, np.int64))[0]

    def read(self, source: Sequence[int], decoder_input: Sequence[int]) -> Reading:
        """One pass over a finished translation, so that decoding never has to keep weights."""
        return Reading(*self._pass("read", source, decoder_input))

    def align(self, source: Sequence[int], decoder_input: Sequence[int]) -> Array:
        """The mean of the alignment heads [target, source]. No layer above them is run."""
        return self._pass("align", source, decoder_input)[0]

    def _pass(self, graph: Graph, source: Sequence[int], target: Sequence[int]) -> list[Array]:
        return self.session(graph).run(
            source=np.array(source, np.int64), target=np.array(target, np.int64)
        )

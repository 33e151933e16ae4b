"""A bundle's graphs, loaded."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attendo.bundle import Bundle, Graph
from attendo.engine.batch import TransformerBatch
from attendo.engine.interface import Batch, Continuations
from attendo.engine.runtime import DEVICE, Array, Session


class Reading(NamedTuple):
    """What the model makes of a source and a given translation."""

    states: Array  # [target, width]
    encoder: Array  # [layers, heads, source, source]
    decoder: Array  # [layers, heads, target, target]
    cross: Array  # [layers, heads, target, source]


class OnnxModel:
    device = DEVICE

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.manifest = bundle.manifest
        self.encode = Session(bundle, "encode")
        self.step = Session(bundle, "step")
        self._output = Session(bundle, "output")
        self._on_demand: dict[Graph, Session] = {}
        self._loading = threading.Lock()

    def new_batch(self, *, slots: int, beam_size: int) -> Batch:
        return TransformerBatch(self, slots=slots, beam_size=beam_size)

    def continuations(self, states: Array, count: int) -> Continuations:
        """The `count` likeliest tokens to follow each of `states` [rows, width]."""
        tokens, scores = self._output.run(states=states, count=np.array([count], np.int64))
        return Continuations(tokens.tolist(), scores.tolist())

    def log_probabilities(self, states: Array, tokens: Sequence[int]) -> Array:
        """How likely each of `tokens` is to follow its row of `states`: [rows]."""
        return self._session("score").run(states=states, given=np.array(tokens, np.int64))[0]

    def read(self, source: Sequence[int], decoder_input: Sequence[int]) -> Reading:
        """One pass over a finished translation, so that decoding never has to keep weights."""
        inputs = {"source": np.array(source, np.int64), "target": np.array(decoder_input, np.int64)}
        return Reading(*self._session("read").run(**inputs))

    def _session(self, graph: Graph) -> Session:
        """Plain translation needs neither of these graphs, and does not pay for their memory."""
        with self._loading:
            if graph not in self._on_demand:
                self._on_demand[graph] = Session(self.bundle, graph)
            return self._on_demand[graph]

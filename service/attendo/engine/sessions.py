"""A bundle's graphs, each loaded when it is first needed."""

import threading
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from attendo.core.bundle import SHORTLIST, Bundle
from attendo.core.graphs import Graph, Signature
from attendo.engine.devices import Device
from attendo.engine.interface import Continuations
from attendo.engine.runtime import Array, Resident, Session, WeightsFile


class Sessions:
    def __init__(
        self, bundle: Bundle, signatures: Mapping[Graph, Signature], device: Device
    ) -> None:
        self.bundle = bundle
        self.device = device
        self._signatures = signatures
        self._loaded: dict[tuple[Graph, int], Session] = {}
        self._weights: WeightsFile | None = None
        self._loading = threading.Lock()

    def __len__(self) -> int:
        return len(self._loaded)

    @cached_property
    def shortlist(self) -> Array:
        """[source vocabulary, most candidates]."""
        return np.asarray(np.load(self.bundle.folder / SHORTLIST, mmap_mode="r"))

    def get(self, graph: Graph, cores: int = 1) -> Session:
        """Each number of cores takes another copy of the graph's matrices."""
        cores = 1 if self.device.is_gpu else cores
        key = graph, cores
        if session := self._loaded.get(key):
            return session
        with self._loading:
            self._weights = self._weights or WeightsFile(self.bundle)
            session = self._loaded.get(key) or Session(
                self._weights, graph, self._signatures[graph], self.device, cores
            )
            return self._loaded.setdefault(key, session)

    def clear(self) -> None:
        self._loaded, self._weights = {}, None
        vars(self).pop("shortlist", None)

    def continuations(self, states: Array | Resident, count: int, cores: int = 1) -> Continuations:
        """The `count` likeliest tokens to follow each of `states` [rows, width]."""
        tokens, scores = self.get("output", cores).run(
            states=states, count=np.array([count], np.int64)
        )
        return Continuations(tokens.tolist(), scores.tolist())

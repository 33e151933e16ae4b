"""Greedy decoding of an int8 SSRU decoder, several tokens in each run of the graph.

Each sentence chooses among its own shortlist of about a thousand tokens, whose weights are
gathered once. The rows are kept without holes, so that the graph reads them where they lie.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import ClassVar

import numpy as np

from attendo.core.arrays import Array
from attendo.core.graphs import Graph
from attendo.core.int8 import NEVER
from attendo.engine.backends.sources import EncodedSources
from attendo.engine.cache import Storage
from attendo.engine.interface import Runs
from attendo.engine.search import Beam
from attendo.engine.sessions import Sessions

COMMONEST = 100
"""These first tokens are on every shortlist. SentencePiece numbers its pieces by frequency."""

CANDIDATE_STEP = 64

FEWEST_STEPS, TOKENS_PER_RUN, LONGEST_RUN = 4, 48, 200
"""A longer run spends less in Python, but more on sentences that have ended, and others wait."""

SHRINK_FROM = 4
"""Sentences. Fewer lose less by reading spare entries than by copying to smaller buffers."""


class ShortlistedState:
    graphs: ClassVar[tuple[Graph, ...]] = "encode", "shortlist", "greedy"
    group_tokens = 300
    """Each step reads about 15 kB for every source token, which should stay in the CPU's cache."""

    def __init__(self, sessions: Sessions, slots: int, beam_size: int) -> None:
        manifest = sessions.bundle.manifest
        width = manifest.network.heads * manifest.network.head_size
        self._sessions = sessions
        self._end_token = np.array([manifest.end_token])
        self._sources = EncodedSources(sessions, slots)
        self._shortlists = _Shortlists(sessions, slots, width)
        self._state = np.zeros((manifest.network.decoder_layers, slots, width), np.float32)
        self._slots: list[int] = []  # by row

    def admit(self, sources: Mapping[int, Sequence[int]]) -> None:
        first = len(self._slots)
        self._slots += sources
        shrink = not first or len(self._slots) >= SHRINK_FROM  # with no rows, it copies nothing
        self._sources.encode(dict(enumerate(sources.values(), first)), shrink=shrink)
        self._shortlists.add(first, list(sources.values()), shrink=shrink)
        self._state[:, first : len(self._slots)] = 0

    def step(self, beams: Mapping[int, Sequence[Beam]], cores: int = 1) -> Runs:
        """On one core: the matrices are too small to gain from more."""
        order = [row for row, slot in enumerate(self._slots) if slot in beams]
        rows = slice(len(order)) if order[-1] < len(order) else order  # a list makes copies
        written = [beams[self._slots[row]][0].tokens for row in order]
        lengths, cache = self._sources.lengths[rows], self._sources.cache
        sizes = lengths.tolist()
        visible = np.arange(cache.capacity) < lengths[:, None, None, None]
        # Few translations have fewer tokens than their source, so none should end before then.
        sure = min(size - len(each) for size, each in zip(sizes, written, strict=True))
        steps = max(
            FEWEST_STEPS, TOKENS_PER_RUN // len(order), min(sure, LONGEST_RUN // len(order))
        )
        _, _, state, _, tokens, scores, attention = self._sessions.get("greedy").run(
            steps=np.array(steps),
            tokens=np.array([each[-1] for each in written]),
            positions=np.array([len(each) - 1 for each in written]),
            state=self._state[:, rows],
            ended=np.zeros(len(order), bool),
            end_token=self._end_token,
            padding=np.where(visible, np.float32(0), np.float32(NEVER)),
            **{name: values[rows] for name, values in self._by_row().items()},
        )
        self._state[:, rows] = state
        places = {self._slots[row]: place for place, row in enumerate(order)}
        asked = [places[slot] for slot in beams]
        return Runs(
            tokens.T[asked].tolist(),
            scores.T[asked].tolist(),
            [attention[:, place, : sizes[place]] for place in asked],
        )

    def release(self, slot: int) -> None:
        """The last row takes its place."""
        if slot not in self._slots:
            return
        row, last = self._slots.index(slot), len(self._slots) - 1
        if row != last:
            others: list[Array] = [self._sources.lengths, self._shortlists.sizes]
            for values in [*others, self._state.swapaxes(0, 1), *self._by_row().values()]:
                values[row] = values[last]
            self._slots[row] = self._slots[last]
        self._slots.pop()
        self._sources.release(last)

    def _by_row(self) -> dict[str, Array]:
        caches = {name: buffer.content for name, buffer in self._sources.cache.buffers.items()}
        return caches | self._shortlists.tensors


class _Shortlists:
    """For each row its candidates, and their part of the output layer."""

    def __init__(self, sessions: Sessions, slots: int, width: int) -> None:
        self._sessions = sessions
        self.sizes = np.zeros(slots, np.int64)
        self.tensors: dict[str, Array] = {  # the last axis has a place for each candidate
            "candidates": np.zeros((slots, 0), np.int64),
            "weights": np.zeros((slots, width, 0), np.int8),
            "scales": np.zeros((slots, 0), np.float32),
            "biases": np.zeros((slots, 0), np.float32),
        }
        self._storage = {name: Storage(each.dtype) for name, each in self.tensors.items()}

    def add(self, first: int, sources: list[Sequence[int]], *, shrink: bool) -> None:
        candidates, sizes = self._candidates(sources)
        rows = slice(first, first + len(sources))
        self.sizes[rows] = sizes
        needed, capacity = int(self.sizes[: rows.stop].max()), self.tensors["biases"].shape[1]
        if needed > capacity or (shrink and needed < capacity * 7 // 8):
            # An odd multiple: rows a power of two apart would crowd each other in the CPU's cache.
            self._resize(CANDIDATE_STEP * (needed // CANDIDATE_STEP + 1 | 1), first)

        weights, scales, biases = self._sessions.get("shortlist").run(candidates=candidates)
        biases[np.arange(biases.shape[1]) >= sizes[:, None]] = NEVER
        self.tensors["biases"][rows] = NEVER
        for tensor, new in zip(
            self.tensors.values(), (candidates, weights, scales, biases), strict=True
        ):
            tensor[rows, ..., : new.shape[-1]] = new

    def _candidates(self, sources: list[Sequence[int]]) -> tuple[Array, Array]:
        """[sentences, most], padded, and how many each sentence has."""
        offered = self._sessions.shortlist[list(chain.from_iterable(sources))]  # [tokens, most]
        listed = np.zeros((len(sources), max(COMMONEST, int(offered.max()) + 1)), bool)
        listed[np.repeat(np.arange(len(sources)), list(map(len, sources)))[:, None], offered] = True
        listed[:, :COMMONEST] = listed[:, self._sessions.bundle.manifest.end_token] = True
        lists = [each.nonzero()[0] for each in listed]
        sizes = np.array(list(map(len, lists)))
        candidates = np.zeros((len(sources), -(-sizes.max() // 16) * 16), np.int64)
        for row, tokens in zip(candidates, lists, strict=True):
            row[: len(tokens)] = tokens
        return candidates, sizes

    def _resize(self, capacity: int, kept: int) -> None:
        for name, old in self.tensors.items():
            common = min(capacity, old.shape[-1])
            values = old[:kept, ..., :common].copy()
            self.tensors[name] = new = self._storage[name].shaped((*old.shape[:-1], capacity))
            new[:kept, ..., :common] = values
            if name == "biases":
                new[:kept, common:] = NEVER

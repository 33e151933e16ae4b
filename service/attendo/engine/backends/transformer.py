"""Runs a Transformer's graphs for a batch of sentences.

Tokens travel packed, one row each, so no matrix product is spent on padding. Only attention
lays them out in a grid with a row for each sentence.

A sentence's beams share one append-only cache. Nothing in it is reordered: a beam just knows
how far back each of its ancestors is, and the other entries are masked.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from attendo.core.graphs import Graph
from attendo.engine.cache import KeyValueCache
from attendo.engine.interface import Continuations
from attendo.engine.runtime import Array, BoundSession
from attendo.engine.search import Beam
from attendo.engine.sessions import Sessions

NOT_ANCESTOR = -(2**30)
"""A distance that stays negative however often it is counted up."""

GREEDY_FROM = 8
"""Sentences. Fewer stay in the CPU's cache, and gain nothing from the greedy graph."""


class TransformerState:
    def __init__(self, sessions: Sessions, slots: int, beam_size: int) -> None:
        self._sessions = sessions
        self._beam_size = beam_size
        manifest = sessions.bundle.manifest
        self._may_be_greedy = beam_size == 1 and manifest.has_graph("greedy")
        self._self_cache = KeyValueCache("self", manifest.network, slots, sessions.device)
        self._cross_cache = KeyValueCache("cross", manifest.network, slots, sessions.device)
        self._bound: dict[tuple[Graph, int, int], BoundSession] = {}
        self._occupied: set[int] = set()
        self._source_lengths = np.ones(slots, np.int32)
        self._entries = np.zeros(slots, np.int64)  # in each slot of the self-attention cache
        self._newest = np.zeros(slots, np.int64)  # where the last step's entries begin
        self._distances = np.full(  # [slots, beams, entries]
            (slots, beam_size, self._self_cache.capacity), NOT_ANCESTOR, np.int32
        )

    def admit(self, sources: Mapping[int, Sequence[int]]) -> None:
        slots = np.array(list(sources))
        lengths = np.array([len(source) for source in sources.values()], np.int32)
        longest = int(lengths.max())
        self._fit_sources(longest)
        self._occupied.update(sources)
        self._source_lengths[slots] = lengths
        self._distances[slots] = NOT_ANCESTOR

        rows, positions = np.nonzero(np.arange(longest) < lengths[:, None])
        self._bind("encode").run(
            tokens=np.fromiter(chain.from_iterable(sources.values()), np.int64),
            positions=positions,
            **_layout(rows, positions, (len(slots), longest)),
            lengths=lengths,
            slots=slots[rows],
        )

    def step(self, beams: Mapping[int, Sequence[Beam]], cores: int = 1) -> Continuations:
        slots, columns, parents, tokens, positions = np.array([  # each [beams]
            (slot, column, beam.parent, beam.tokens[-1], len(beam.tokens) - 1)
            for slot, sentence in beams.items()
            for column, beam in enumerate(sentence)
        ]).T  # fmt: skip
        rows = self._slots_in_use
        # The last step's final entries are taken back if no beam continues them.
        self._entries[slots] = 0
        np.maximum.at(self._entries, slots, (self._newest[slots] + parents + 1) * (positions > 0))
        self._newest[slots] = self._entries[slots]
        span = int(self._entries.max()) + self._beam_size
        self._reserve_target(span)

        self._distances[slots, columns] = self._distances[slots, parents] + 1
        self._distances[slots, columns, self._entries[slots] + columns] = 0
        counts = np.bincount(slots, minlength=rows).astype(np.int32)
        self._entries[:rows] += counts

        (states,) = self._bind(self._step_graph(len(beams)), cores).run(
            tokens=tokens,
            positions=positions,
            **_layout(slots, columns, (rows, self._beam_size)),
            counts=counts,
            entries=self._entries[:rows].astype(np.int32),
            source_lengths=self._source_lengths[:rows],
            distances=self._distances[:rows, :, :span],
        )
        return self._sessions.continuations(states, self._beam_size + 1, cores)

    def release(self, slot: int) -> None:
        self._occupied.discard(slot)
        self._entries[slot], self._source_lengths[slot] = 0, 1

    @property
    def _slots_in_use(self) -> int:
        return max(self._occupied, default=-1) + 1

    def _step_graph(self, sentences: int) -> Graph:
        """Both give the same result, to the last bit."""
        return "greedy" if self._may_be_greedy and sentences >= GREEDY_FROM else "step"

    def _bind(self, graph: Graph, cores: int = 1) -> BoundSession:
        """The graph sees no slot past the last one in use, so a lone sentence pays for one."""
        key = graph, cores, self._slots_in_use
        if key not in self._bound:
            session = self._sessions.get(graph, cores)
            buffers = self._self_cache.buffers | self._cross_cache.buffers
            self._bound[key] = BoundSession(session, buffers, self._slots_in_use)
        return self._bound[key]

    def _fit_sources(self, arriving: int) -> None:
        """The cache also shrinks, because the greedy graph reads all of it."""
        entries = self._source_lengths[: self._slots_in_use]
        # The attention operator appends, so cross-attention needs spare entries too.
        needed = max(arriving, entries.max(initial=0)) + self._beam_size
        capacity = self._cross_cache.capacity
        slack = self._step_graph(len(self._occupied)) == "greedy" and needed < capacity * 2 // 3
        if needed > capacity or slack:
            self._bound.clear()
            self._cross_cache.resize(int(needed + needed // 16), entries)

    def _reserve_target(self, needed: int) -> None:
        if needed > self._self_cache.capacity:
            self._bound.clear()
            added = needed * 3 // 2 - self._self_cache.capacity
            self._self_cache.resize(needed * 3 // 2, self._entries)
            self._distances = np.pad(
                self._distances, [(0, 0), (0, 0), (0, added)], constant_values=NOT_ANCESTOR
            )


def _layout(rows: Array, columns: Array, shape: tuple[int, int]) -> dict[str, Array]:
    """For each cell of the grid its token (any, if it has none), and for each token its cell."""
    grid = np.zeros(shape, np.int64)
    grid[rows, columns] = np.arange(len(rows))
    return {"grid": grid, "cells": rows * shape[1] + columns}

"""Runs a recurrent network's graphs for a batch. Each beam takes over its parent's state."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from attendo.core.graphs import Graph
from attendo.engine.interface import Continuations
from attendo.engine.runtime import Array
from attendo.engine.search import Beam
from attendo.engine.sessions import Sessions


class RecurrentState:
    graphs: ClassVar[tuple[Graph, ...]] = "encode", "step", "output"
    group_tokens = 0

    def __init__(self, sessions: Sessions, slots: int, beam_size: int) -> None:
        self._sessions = sessions
        self._beam_size = beam_size
        self._memories: dict[int, Array] = {}  # [source, width]
        self._states: dict[int, Array] = {}  # [layers, beams, width]

    def admit(self, sources: Mapping[int, Sequence[int]]) -> None:
        encode = self._sessions.get("encode")
        for slot, source in sources.items():
            self._memories[slot], self._states[slot] = encode.run(source=np.array(source, np.int64))

    def step(self, beams: Mapping[int, Sequence[Beam]], cores: int = 1) -> Continuations:
        rows = [(slot, beam) for slot, sentence in beams.items() for beam in sentence]
        memories = [self._memories[slot] for slot, _ in rows]
        lengths = np.array([len(memory) for memory in memories])
        mask = np.arange(lengths.max()) < lengths[:, None]  # [beams, source]
        memory = np.zeros((*mask.shape, memories[0].shape[1]), np.float32)
        memory[mask] = np.concatenate(memories)

        states, state = self._sessions.get("step", cores).run(
            tokens=np.array([beam.tokens[-1] for _, beam in rows], np.int64),
            state=np.stack([self._states[slot][:, beam.parent] for slot, beam in rows], axis=1),
            memory=memory,
            mask=mask,
        )
        ends = np.cumsum([len(sentence) for sentence in beams.values()])
        self._states.update(zip(beams, np.split(state, ends[:-1], axis=1), strict=True))
        return self._sessions.continuations(states, self._beam_size + 1, cores)

    def release(self, slot: int) -> None:
        self._memories.pop(slot, None)
        self._states.pop(slot, None)

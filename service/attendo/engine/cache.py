"""Attention's keys and values for a batch of sentences, each in a slot of its own."""

import math
import mmap

import numpy as np
from numpy.typing import DTypeLike

from attendo.core.bundle import Architecture
from attendo.core.graphs import cache_buffers
from attendo.engine.devices import Device
from attendo.engine.runtime import Array, Buffer

FIRST_CAPACITY = 64


class KeyValueCache:
    """For each decoder layer, keys and values of shape [slots, heads, capacity, head_size]."""

    def __init__(self, kind: str, network: Architecture, slots: int, device: Device) -> None:
        self._device = device
        self.capacity = FIRST_CAPACITY
        self.version = 0
        """Counts how often the buffers have been replaced."""
        shape = slots, network.heads, self.capacity, network.head_size
        names = cache_buffers(kind, network.decoder_layers)
        self._storage = {name: Storage(network.cache_type) for name in names}
        self.buffers = {name: Buffer(self._storage[name].shaped(shape), device) for name in names}

    def resize(self, capacity: int, entries: Array) -> None:
        """Keeps the first `entries` [slots] of each slot."""
        self.capacity, self.version = capacity, self.version + 1
        for name, buffer in self.buffers.items():
            slots, heads, _, head_size = buffer.shape
            old = buffer.read()
            kept = [old[slot, :, :count].copy() for slot, count in enumerate(entries.tolist())]
            new = self._storage[name].shaped((slots, heads, capacity, head_size))
            for slot, values in enumerate(kept):
                new[slot, :, : values.shape[1]] = values
            self.buffers[name] = Buffer(new, self._device)


class Storage:
    """Memory for a tensor whose shape changes. What is never written takes none."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._values: Array = np.zeros(0, dtype)

    def shaped(self, shape: tuple[int, ...]) -> Array:
        """It holds zeros or old values. Old memory is used again, since new pages are slow."""
        size = math.prod(shape)
        if size > len(self._values):
            pages = mmap.mmap(-1, size * self._values.itemsize, access=mmap.ACCESS_COPY)
            self._values = np.frombuffer(pages, self._values.dtype)
        return self._values[:size].reshape(shape)

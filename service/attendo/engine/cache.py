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
        self.buffers = {
            name: Buffer(zeros(shape, network.cache_type), device)
            for name in cache_buffers(kind, network.decoder_layers)
        }

    def resize(self, capacity: int, entries: Array) -> None:
        """Keeps the first `entries` [slots] of each slot."""
        self.capacity, self.version = capacity, self.version + 1
        for name, buffer in self.buffers.items():
            slots, heads, _, head_size = buffer.shape
            old, new = buffer.read(), zeros((slots, heads, capacity, head_size), buffer.dtype)
            for slot in entries.nonzero()[0]:
                new[slot, :, : entries[slot]] = old[slot, :, : entries[slot]]
            self.buffers[name] = Buffer(new, self._device)


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Straight from the system, so unused entries take no memory, and an old buffer's goes back."""
    pages = mmap.mmap(-1, math.prod(shape) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype).reshape(shape)

"""Writes a bundle's one file of weights, in which a tensor that graphs share is stored once."""

import hashlib
from pathlib import Path

from attendo.core.bundle import WEIGHTS

PAGE = 4096
"""A smaller tensor stays inside its graph."""


class WeightsWriter:
    def __init__(self, folder: Path) -> None:
        self._path = folder / WEIGHTS
        self._path.touch()
        self._offsets: dict[bytes, int] = {}

    def add(self, content: bytes) -> int:
        """Its offset in the file."""
        digest = hashlib.sha256(content).digest()
        if digest not in self._offsets:
            with self._path.open("ab") as file:
                self._offsets[digest] = file.tell()
                # Whole pages, so that each tensor can be mapped into memory.
                file.writelines([content, bytes(-len(content) % PAGE)])
        return self._offsets[digest]

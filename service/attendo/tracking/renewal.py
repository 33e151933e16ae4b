"""Decides what of a file is translated again, and puts that together with what is kept."""

from collections.abc import Mapping
from typing import Protocol

from attendo.formats.document import Block, Document, Message
from attendo.tracking.record import digest


class Renewal(Protocol):
    blocks: list[Block]
    """Those to be translated."""
    notes: list[str]
    """What a person should be told."""

    def finish(self) -> tuple[bytes, list[str]]:
        """The output, and its parts for the record."""


class WholeRenewal:
    """For a file that cannot be taken apart again, such as a Word file."""

    def __init__(self, document: Document[bytes]) -> None:
        self._document = document
        self.blocks = document.blocks
        self.notes: list[str] = []

    def finish(self) -> tuple[bytes, list[str]]:
        return self._document.render(), []


class CatalogRenewal:
    """For a locale file, whose messages are matched by key, however a tool has rearranged them."""

    def __init__(
        self, document: Document[bytes], output: Mapping[str, Message], recorded: list[str] | None
    ) -> None:
        """With nothing `recorded`, the output is taken for a translation of this very source."""
        self._document = document
        self._parts: list[str] = []
        messages = document.messages or {}
        earlier = dict(part.partition(":")[::2] for part in recorded or [])
        kept: set[Block] = set()
        for key, message in messages.items():
            # A key that is newly excluded, or no longer, counts as changed.
            name, source = digest(key), digest(f"{bool(message.blocks)} {message.text}")
            self._parts.append(f"{name}:{source}")
            if key not in output:
                continue
            # One that is in the output but not in the record was translated by a person first.
            by_a_person = name not in earlier and output[key].text not in ("", message.text)
            if by_a_person or earlier.get(name) == source:
                kept.update(message.blocks)
                message.keep(output[key])
        self.blocks = [block for block in document.blocks if block not in kept]
        self.notes = [
            f"The source has no message {key[:80]!r}, so {lost.text[:200]!r} is left out."
            for key, lost in output.items()
            if key not in messages and digest(key) not in earlier and lost.text
        ]

    def finish(self) -> tuple[bytes, list[str]]:
        return self._document.render(), self._parts

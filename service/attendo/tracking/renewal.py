"""Decides what of a file is translated again, and puts that together with what is kept."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Protocol

from attendo.core.errors import InvalidRequest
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
        self,
        document: Document[bytes],
        output: Mapping[str, Message],
        recorded: list[str] | None,
        read_output: Callable[[bytes], Document[bytes]],
        *,
        may_drop: bool,
    ) -> None:
        """With nothing `recorded`, the output is taken for a translation of this very source."""
        self._document, self._output, self._read_output = document, output, read_output
        self._may_drop = may_drop
        self._recorded = dict(part.partition(":")[::2] for part in recorded or [])
        self._parts: dict[str, str] = {}
        self.notes: list[str] = []
        for key, message in (document.messages or {}).items():
            if earlier := self._note(key, message):
                message.keep(earlier)
        left = {block for message in (document.messages or {}).values() for block in message.blocks}
        self.blocks = [block for block in document.blocks if block in left]

    def finish(self) -> tuple[bytes, list[str]]:
        content = self._document.render()
        if lost := dict(self._lost(self._read_output(content).messages or {})):
            if not self._may_drop:
                keys = ", ".join(repr(key[:60]) for key in islice(lost, 5))
                raise InvalidRequest(
                    "A person has added or changed messages in its translation that only the "
                    f"source can keep: {keys}. Put them in the source, or drop them with --merge."
                )
            self.notes += (f"{key[:60]!r} was dropped: {lost[key][:200]!r}" for key in lost)
        return content, [f"{name}:{source}" for name, source in self._parts.items()]

    def _note(self, key: str, message: Message) -> Message | None:
        """Records a message of the source, and gives the output's if that still stands."""
        # A key that is newly excluded, or no longer, counts as changed.
        name, source = digest(key), digest(f"{bool(message.blocks)} {message.text}")
        self._parts[name] = source
        if not (found := self._output.get(key)):
            return None
        # One that is in the output but not in the record was translated by a person first.
        by_a_person = name not in self._recorded and found.text not in ("", message.text)
        return found if by_a_person or self._recorded.get(name) == source else None

    def _lost(self, written: Mapping[str, Message]) -> Iterator[tuple[str, str]]:
        """Corrections to a bilingual source's own translations, and keys that a person added."""
        for key, message in written.items():
            earlier = None if digest(key) in self._parts else self._note(key, message)
            if earlier and earlier.text != message.text:
                yield key, earlier.text
        known = self._parts.keys() | self._recorded.keys()
        for key, message in self._output.items():
            if message.text and digest(key) not in known:
                yield key, message.text

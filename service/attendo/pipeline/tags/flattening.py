"""A block as plain text, with its inline elements as ranges into it."""

from collections.abc import Iterator
from typing import NamedTuple

from attendo.core.errors import TooLarge
from attendo.formats.document import Content, Inline, plain_text

PRIVATE_USE = range(0xF0000, 0x10FFFE)


class Range(NamedTuple):
    start: int
    end: int
    inline: Inline
    children: list["Range"]


class FlattenedBlock:
    """Each object is a private-use character, which the pipeline protects like any other."""

    def __init__(self, content: Content) -> None:
        self.objects: dict[str, Inline] = {}
        self.dividers: list[tuple[int, Inline]] = []
        self.edges: list[int] = []
        """Where a span begins or ends, or an anchor or a divider is, in order."""
        self._parts: list[str] = []
        self._length = 0
        self._spare = _unused_characters(content)
        self.ranges = self._add(content)
        self.text = "".join(self._parts)

    @property
    def has_inlines(self) -> bool:
        return bool(self.ranges or self.objects or self.dividers)

    def _add(self, content: Content) -> list[Range]:
        ranges = []
        for part in content:
            if isinstance(part, str):
                self._write(part)
            elif part.kind == "object":
                self.objects[character := next(self._spare)] = part
                self._write(character)
            elif part.kind == "divider":
                self.dividers.append((self._length, part))
                self.edges.append(self._length)
            else:
                self.edges.append(start := self._length)
                children = self._add(part.content)
                self.edges.append(self._length)
                ranges.append(Range(start, self._length, part, children))
        return ranges

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)


def _unused_characters(content: Content) -> Iterator[str]:
    used = set(plain_text(content))
    yield from (
        c for c in map(chr, PRIVATE_USE) if c not in used and c not in "\U000ffffe\U000fffff"
    )
    raise TooLarge(f"A paragraph has over {len(PRIVATE_USE) - 2:,} inline elements.")

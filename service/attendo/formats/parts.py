"""Documents that are edited in place: a text, and the stretches that translations are written over.

All between those stays byte for byte, and a second run can renew one stretch and keep the others.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from attendo.formats.document import Block, Document
from attendo.text.segments import Split


class Edit(NamedTuple):
    """A stretch of a text that its translation is written over: a paragraph, a cell, a cue."""

    start: int
    end: int
    blocks: Sequence[Block]
    """Edits may share a block, as cues share a sentence."""
    write: Callable[[], str]
    context: str = ""
    """Whatever else decides how it is written, such as being a table's cell."""

    def moved(self, offset: int) -> "Edit":
        return self._replace(start=self.start + offset, end=self.end + offset)


@dataclass(frozen=True, kw_only=True)
class EditedDocument(Document[str]):
    text: str
    edits: Sequence[Edit]


def edited(text: str, edits: Iterable[Edit], split: Split | None = None) -> EditedDocument:
    """The edits are in order and do not overlap. All between them stays as it is."""
    found = list(edits)

    def render() -> str:
        parts: list[str] = []
        done = 0
        for edit in found:
            parts += text[done : edit.start], edit.write()
            done = edit.end
        return "".join(parts) + text[done:]

    blocks = dict.fromkeys(block for edit in found for block in edit.blocks)
    return EditedDocument(list(blocks), render, split, text=text, edits=found)

"""Documents that say how their file divides, so that a translation can be renewed part by part.

Prose is a text with edits in it, and is matched by position. A catalog has entries, which are
matched by key. Any other document can only be translated whole.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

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


@dataclass(eq=False)
class Entry:
    """A message of a catalog, with all of its plural forms."""

    key: str
    """The same in a file and in its translation."""
    source: str
    """What is translated. If this changes, an earlier translation is out of date."""
    blocks: Sequence[Block]
    held: Any = None
    """What this file has in the translation's place, with any mark of review. None if nothing."""
    kept: Any = None
    """Another file's `held`. If set, it is written as it is, instead of the blocks."""


@dataclass(frozen=True, kw_only=True)
class KeyedDocument(Document[str]):
    entries: Sequence[Entry]

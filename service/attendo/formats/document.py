"""What every format is reduced to: blocks of text, with the inline elements among it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from attendo.formats import budget
from attendo.text.segments import Split

T = TypeVar("T")

Content = list["str | Inline"]

DEEPEST = 100
"""Levels of nesting."""


@dataclass(eq=False)
class Inline:
    kind: Literal["span", "object", "anchor", "divider"]
    """A span goes around words, as a link does. An object stands for a word, as inline code
    does. An anchor has no width, and stays by its word. Dividers, such as those between
    subtitles, keep their order and their share of a sentence."""
    origin: Any
    """Whatever its format needs to write it back."""
    content: Content = field(default_factory=list)

    def __post_init__(self) -> None:
        budget.spend()


@dataclass(eq=False)
class Block:
    """No sentence runs past its ends."""

    content: Content
    """Replaced by its translation."""
    place: str = ""
    """Where a person would look for it in its file, such as "line 12" or "slide 3"."""

    def __post_init__(self) -> None:
        budget.spend()

    @property
    def text(self) -> str:
        return plain_text(self.content)


@dataclass(frozen=True)
class Document(Generic[T]):
    blocks: list[Block]
    render: Callable[[], T]
    """Writes the document, with whatever its blocks then hold."""
    split: Split | None = None
    """If the format decides what a line break means."""


def plain_text(content: Content) -> str:
    return "".join(part if isinstance(part, str) else plain_text(part.content) for part in content)

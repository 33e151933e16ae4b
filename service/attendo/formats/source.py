"""What a format's reader is given, and how a format is declared."""

import pkgutil
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from attendo.core.encoding import decode
from attendo.core.errors import TooLarge
from attendo.formats.document import Document


@dataclass(frozen=True)
class Source:
    """A file, or one of a request's texts."""

    content: bytes | str
    name: str = ""
    """Empty for a request's text."""
    target: str = ""
    """The language that it is to be translated into."""
    ignore_tags: Collection[str] = ()
    most_characters: int | None = None

    @cached_property
    def text(self) -> str:
        text = self.content if isinstance(self.content, str) else decode(self.content)
        check_length(len(text), self.most_characters)
        return text

    @property
    def data(self) -> bytes:
        return self.content.encode() if isinstance(self.content, str) else self.content


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    media_type: str
    reader: str
    """A function from a `Source` to a `Document`, named so that it is imported only if needed."""
    allowance: int = 5
    """With its markup, a file may have this many times the characters that its text may."""
    binary: bool = False

    def read(self, source: Source) -> Document[Any]:
        document: Document[Any] = pkgutil.resolve_name(f"attendo.formats.{self.reader}")(source)
        return document


def check_length(characters: int, limit: int | None) -> None:
    if limit and characters > limit:
        raise TooLarge(f"The file has {characters:,} characters, and the limit is {limit:,}.")

"""Writes an outline back. Tags go out as they came in, and text is always escaped."""

import html
from collections.abc import Mapping

import regex

from attendo.formats.document import Content, Document
from attendo.formats.markup.tree import Element, Outline, Parts, Slot

_REFERENCE = regex.compile(r"&#?\w{1,32}+;")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class Writer:
    """For HTML and XML. Markdown's changes the two public methods below `write`."""

    def write(self, parts: Parts) -> str:
        return "".join(self.tag(p) if isinstance(p, str) else self._slot(p) for p in parts)

    def tag(self, source: str) -> str:
        return source

    def text(self, text: str, references: Mapping[str, str], quote: str) -> str:
        """`references` are the source's own, such as `&copy;`, by the character for each."""
        quotes = {quote: html.escape(quote)} if quote else {}
        return text.translate(str.maketrans(_ESCAPES | quotes | dict(references)))

    def _slot(self, slot: Slot) -> str:
        if slot.block.content == slot.original:
            return slot.source
        found = {html.unescape(source): source for source in _REFERENCE.findall(slot.source)}
        references = {c: source for c, source in found.items() if len(c) == 1 and _is_special(c)}
        return self._content(slot.block.content, references, slot.quote)

    def _content(self, content: Content, references: Mapping[str, str], quote: str) -> str:
        written = []
        for part in content:
            if isinstance(part, str):
                written.append(self.text(part, references, quote))
            else:
                inside = self._content(part.content, references, quote)
                written += self.write(part.origin.start), inside, self.write(part.origin.end)
        return "".join(written)


def _is_special(character: str) -> bool:
    """One `&#32;` in the source is no reason to write every space that way."""
    return not character.isascii() or character in "&<>\"'"


def read_tree(root: Element) -> Document[str]:
    outline = Outline(root)
    return Document(outline.blocks, lambda: Writer().write(outline.parts), split="paragraphs")

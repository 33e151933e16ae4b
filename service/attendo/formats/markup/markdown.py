"""Markdown. Each translation is written over its source, so all the rest stays as it was typed."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import regex
from markdown_it.token import Token

from attendo.formats.document import Document
from attendo.formats.markup.html import read_html
from attendo.formats.markup.markdown_inline import parser, read_inline
from attendo.formats.source import Source

_LINE = regex.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
# PHP and its kind, or a tag that goes on past the block.
_NOT_PROSE = regex.compile(r"^\s*+<\?|(?:^|>)[^<>]*+<[a-zA-Z][^>]*+\Z")
_HASHES = regex.compile(r"[^#]*+#*+")


class _Stretch(NamedTuple):
    start: int
    end: int
    document: Document[str]
    original: str
    escapes: dict[int, str]


def read(source: Source) -> Document[str]:
    return read_markdown(source.text)


def read_markdown(source: str) -> Document[str]:
    stretches = list(_stretches(source))

    def render() -> str:
        parts: list[str] = []
        done = 0
        for start, end, document, original, escapes in stretches:
            if (written := document.render()) != original:
                parts += source[done:start], written.strip(" \t\n").translate(escapes)
                done = end
        return "".join(parts) + source[done:]

    blocks = [block for stretch in stretches for block in stretch.document.blocks]
    return Document(blocks, render, split="paragraphs")


def _stretches(source: str) -> Iterator[_Stretch]:
    seen = source.replace("\0", "\ufffd")  # as the parser has it
    lines = _LINE.findall(seen)
    offsets = [0, *accumulate(map(len, lines))]
    environment: dict[str, Any] = {}
    tokens = parser().parse(seen.removeprefix("\ufeff"), environment)
    end = 0
    for parent, token in pairwise([Token("", "", 0), *tokens]):
        if token.type not in ("inline", "html_block") or not token.map or not token.content.strip():
            continue
        if token.type == "html_block" and _NOT_PROSE.search(token.content):
            continue
        first = token.map[0]
        content = token.content.removesuffix("\n").split("\n")
        escapes = {}
        if parent.type in ("th_open", "td_open"):
            escapes[ord("|")] = "\\|"
            start = seen.find(cell := token.content.translate(escapes), max(end, offsets[first]))
            if start < 0:
                continue
            end = start + len(cell)
        elif parent.type == "heading_open" and parent.markup.startswith("#"):
            start = seen.index(token.content, _HASHES.match(seen, offsets[first]).end())  # type: ignore[union-attr]
            end = start + len(token.content)
        else:
            filled = [
                (first + i, line.strip(" \t"))
                for i, line in enumerate(content)
                if line.strip(" \t")
            ]
            start = offsets[first] + lines[first].rindex(filled[0][1])
            last, tail = filled[-1]
            end = offsets[last] + lines[last].rindex(tail) + len(tail)
            if len(filled) > 1:
                second = filled[1][0]
                escapes[ord("\n")] = _continuation(
                    lines[first], lines[second], content[second - first]
                )
        if token.type == "html_block":
            document = read_html(token.content)
        else:
            document = read_inline(token, environment, in_paragraph=parent.type == "paragraph_open")
        yield _Stretch(start, end, document, token.content, escapes)


def _continuation(first_line: str, later_line: str, its_content: str) -> str:
    """A line break, and what carries a line on inside its quote or list item."""
    newline = first_line[len(first_line.rstrip("\r\n")) :]
    content = its_content if its_content in later_line else its_content.lstrip(" \t")
    return newline + later_line[: later_line.rindex(content)]

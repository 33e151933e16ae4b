"""Markdown and MDX. Each translation is written over its source, so the rest stays as typed."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, pairwise

import regex
from markdown_it.token import Token

from attendo.formats.markup import html, syntax
from attendo.formats.markup.anchors import Anchors
from attendo.formats.markup.front_matter import read_page
from attendo.formats.markup.markdown_inline import InlineText
from attendo.formats.markup.markdown_parser import Parser
from attendo.formats.markup.masking import Masked
from attendo.formats.parts import Edit, EditedDocument, edited
from attendo.formats.source import Source

_LINE = regex.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")
# A processing instruction, or a tag that goes on past the block.
_NOT_PROSE = regex.compile(r"^\s*+<\?|(?:^|>)[^<>]*+<[a-zA-Z][^>]*+\Z")
_HASHES = regex.compile(r"[^#]*+#*+")
# Docusaurus reads .md files as MDX too. An import in a fence is only an example.
_STARTS_AS_MDX = regex.compile(
    rf"(?: (?!```|~~~) . ){{0,2000}}? {syntax.IMPORT}", regex.X | regex.S
)

Escapes = dict[int, str]


def read(source: Source) -> EditedDocument:
    def read_body(front_matter: str, body: str) -> EditedDocument:
        is_mdx = source.name.lower().endswith(".mdx") or _STARTS_AS_MDX.match(body)
        masked = Masked(body, "mdx" if is_mdx else "markdown")
        edits = _Page(source, front_matter, masked).edits()
        return masked.unmask(edited(masked.text, edits, "paragraphs"))

    return read_page(source.text, read_body)


class _Page:
    """The parser gives each text's lines, but not where in them it stands."""

    def __init__(self, source: Source, front_matter: str, masked: Masked) -> None:
        self._masked, self._parser = masked, Parser(masked)
        self._anchors = Anchors(source, front_matter, self._parser)
        self._ignored = source.ignore_tags
        self._text = masked.text.replace("\0", "\ufffd")
        self._tokens = self._parser.blocks(self._text.removeprefix("\ufeff"))
        self._lines = _LINE.findall(self._text)
        self._offsets = [0, *accumulate(map(len, self._lines))]

    def edits(self) -> Iterator[Edit]:
        end = 0
        for parent, token in pairwise([Token("", "", 0), *self._tokens]):
            if token.type not in ("inline", "html_block") or not token.content.strip():
                continue
            if place := self._locate(parent, token, end):
                start, end, escapes = place
                if token.type == "inline":
                    yield self._prose(parent, token.content, start, end, escapes)
                elif not _NOT_PROSE.search(token.content):
                    yield from self._html(token.content.strip(" \t\n"), start, end, escapes)

    def _prose(self, parent: Token, content: str, start: int, end: int, escapes: Escapes) -> Edit:
        begins_line = not (parent.markup.startswith("#") or parent.type == "title")
        text = InlineText(content, self._parser, self._ignored, begins_line=begins_line)
        write: Callable[[], str] = text.write
        context = parent.type
        if parent.type == "heading_open" and (addresses := self._anchors.of(content)):
            write = partial(self._anchors.keeping, addresses, content, write)
            context = " ".join(addresses)
        return Edit(
            start, end, text.blocks, self._over(start, end, content, write, escapes), context
        )

    def _html(self, content: str, start: int, end: int, escapes: Escapes) -> Iterator[Edit]:
        source = self._text[start:end]
        is_whole = source.replace("\r", "") == content  # with no quote's or list's marks in it
        fragment = html.read_fragment(source if is_whole else content, self._masked, self._ignored)
        if fragment.text == source:
            yield from (edit.moved(start) for edit in fragment.edits)
        else:
            write = self._over(start, end, content, fragment.render, {} if is_whole else escapes)
            yield Edit(start, end, fragment.blocks, write, "html")

    def _over(
        self, start: int, end: int, content: str, write: Callable[[], str], escapes: Escapes
    ) -> Callable[[], str]:
        source = self._masked.text[start:end]
        return lambda: source if (written := write()) == content else written.translate(escapes)

    def _locate(self, parent: Token, token: Token, done: int) -> tuple[int, int, Escapes] | None:
        assert token.map
        first = token.map[0]
        line_start, line_end = self._offsets[first : first + 2]
        if parent.type in ("th_open", "td_open"):
            cell = token.content.replace("|", "\\|")
            start = self._text.find(cell, max(done, line_start), line_end)
            return (start, start + len(cell), {ord("|"): "\\|"}) if start >= 0 else None
        if parent.type == "heading_open" and parent.markup.startswith("#"):
            hashes = _HASHES.match(self._text, line_start)
            assert hashes
            start = self._text.index(token.content, hashes.end())
            return start, start + len(token.content), {}
        return self._locate_lines(token)

    def _locate_lines(self, token: Token) -> tuple[int, int, Escapes]:
        assert token.map
        content = token.content.split("\n")
        lines = self._lines
        filled = [(n, text) for n, text in enumerate(content, token.map[0]) if text.strip(" \t")]
        (first, head), (last, tail) = filled[0], filled[-1]
        head, tail = head.strip(" \t"), tail.strip(" \t")
        start = self._offsets[first] + lines[first].rindex(head)
        end = self._offsets[last] + lines[last].rindex(tail) + len(tail)
        if len(filled) == 1:
            return start, end, {}
        second, its_content = filled[1]
        return start, end, {ord("\n"): _continuation(lines[first], lines[second], its_content)}


def _continuation(first_line: str, later_line: str, its_content: str) -> str:
    """A line break, and what carries a line on inside its quote or list item."""
    newline = first_line[len(first_line.rstrip("\r\n")) :]
    content = its_content if its_content in later_line else its_content.lstrip(" \t")
    return newline + later_line[: later_line.rindex(content)]

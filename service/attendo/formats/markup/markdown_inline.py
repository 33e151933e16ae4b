"""The inside of a Markdown paragraph, heading or table cell."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Self

import regex
from markdown_it.token import Token

from attendo.core.errors import TooLarge
from attendo.formats.markup.builder import TreeBuilder
from attendo.formats.markup.markdown_parser import Parser
from attendo.formats.markup.masking import STAND_IN, Masked
from attendo.formats.markup.outline import Outline, Slot
from attendo.formats.markup.tree import Element, Text
from attendo.formats.markup.writer import PageWriter, disarm

# These only count at the start: a task's box, and an alert.
_OPENING = regex.compile(r"\[[ xX]\](?= )|\[![A-Za-z]+\][+-]?")
# A bare address that escaping would spoil, such as https://a.example/~b_
_ADDRESS = regex.compile(r"(https?://(?=[^\s⸨]{0,300}?[~*_\[])[^\s<⸨]{1,2000}(?<![.,;:!?)]))")
# Syntax wherever it stands, but not in "a < b", "~5" or "a_b"
_ANYWHERE = r"""[\\`*\[\]] | <(?!\ ) | (?<![\s(])~ | ~(?!\d) | &(?=\#?\w+;)
    | (?<![\p{L}\p{N}])_ | _(?![\p{L}\p{N}]) | (?<=\ )\#(?=\#*+\Z)"""
# Syntax at the start of a line or before a link, as in "- a" and "1. a", but not "-a" or "1.5"
_AT_EDGES = r"""!\Z | (?=\S) (?<=^[ \t]*+) (?: [>\#=:] | [-+](?!\w) | [!?/](?=[!?/]) )
    | (?=\S) (?<=^[ \t]*+\d{1,9}+) [.)](?!\S)"""
_SYNTAX = regex.compile(_ANYWHERE, regex.X)
_ALL_SYNTAX = regex.compile(f"{_ANYWHERE} | {_AT_EDGES}", regex.X | regex.MULTILINE)
_PARAGRAPH = ["paragraph_open", "inline", "paragraph_close"]
_REFERENCES = {"<": "&lt;", "&": "&amp;", "~": "&#126;", "=": "&#61;", ":": "&#58;"}
"""MkDocs would show a backslash before these."""


class _Delimiter(str):
    """Such as `**`. It only works beside certain characters, so it has a tag to fall back on."""

    tag: str

    @classmethod
    def of(cls, source: str, tag: str) -> Self:
        delimiter = cls(source)
        delimiter.tag = tag
        return delimiter


class _MarkdownWriter(PageWriter):
    def __init__(
        self, syntax: regex.Pattern[str], escaped: Collection[str], *, with_tags: bool
    ) -> None:
        self._syntax = syntax
        self._escapes = {character: f"\\{character}" for character in escaped}
        self._with_tags = with_tags

    def tag(self, source: str) -> str:
        return source.tag if self._with_tags and isinstance(source, _Delimiter) else source

    def text(self, text: str, references: Mapping[str, str], quote: str) -> str:
        if quote:
            return super().text(text, references, quote)
        own = self._escapes | {c: written for c, written in references.items() if c not in "&<"}
        escaped = self._syntax.sub(lambda match: _escape(match[0], own), text)
        return disarm(escaped).translate(str.maketrans(own))


def _escape(character: str, later: Collection[str]) -> str:
    return character if character in later else _REFERENCES.get(character, f"\\{character}")


class InlineText:
    def __init__(
        self, source: str, parser: Parser, ignored: Collection[str], *, begins_line: bool
    ) -> None:
        tokens = parser.inlines(source)
        self._source, self._parser, self._begins_line = source, parser, begins_line
        self._marks = _marks(tokens)
        # Braces and dollars mean something to some generators, so they stay as the source has them.
        self._escaped = {c for c in "{}$" if f"\\{c}" in source}
        self._escaped |= {"{", "}"} if parser.masked.dialect == "mdx" else set()
        outline = Outline(_tree(tokens, parser.masked, ignored), parser.masked)
        self.blocks, self._parts = outline.blocks, outline.parts

    def write(self) -> str:
        if not any(isinstance(part, Slot) and part.changed for part in self._parts):
            return self._source
        for syntax in _SYNTAX, _ALL_SYNTAX:  # with as few backslashes as will do
            written = self._write(syntax, with_tags=False)
            if self._reads_as(written) == _PARAGRAPH and self._has_its_marks(written):
                return written
        written = self._write(_ALL_SYNTAX, with_tags=True).replace("\n", " ")
        # A tag that opens a line may begin an HTML block, unless something comes before it.
        return f"&#8288;{written}" if "html_block" in self._reads_as(written) else written

    def _write(self, syntax: regex.Pattern[str], *, with_tags: bool) -> str:
        writer = _MarkdownWriter(syntax, self._escaped, with_tags=with_tags)
        return writer.write(self._parts).strip(" \t\n")

    def _reads_as(self, written: str) -> list[str]:
        if not self._begins_line or (written[:1].isalpha() and "\n" not in written):
            return _PARAGRAPH
        return [token.type for token in self._parser.blocks(written)]

    def _has_its_marks(self, written: str) -> bool:
        try:
            return _marks(self._parser.inlines(written)) == self._marks
        except TooLarge:  # delimiters that pair up otherwise may nest deeper
            return False


def _marks(tokens: Iterable[Token]) -> Counter[tuple[str, int]]:
    """With each span's depth, because `***` can only mean one nesting of the two emphases."""
    marks = (token for token in tokens if not token.type.startswith(("text", "softbreak", "html")))
    return Counter((token.type, token.level if token.nesting else 0) for token in marks)


def _tree(tokens: list[Token], masked: Masked, ignored: Collection[str]) -> Element:
    builder, in_autolink = TreeBuilder(masked, ignored), False
    for index, (token, attributes) in enumerate(_with_attributes(tokens, masked)):
        source = token.meta.get("source", "") + attributes
        if token.markup == "autolink":
            if not (in_autolink := token.nesting > 0):
                builder.add(Element(source, "aside"))
        elif token.type == "text" and not in_autolink:
            _add_text(builder, token.content, first=index == 0)
        elif token.type == "text_special":
            builder.add(Text(token.markup, token.content))
        elif token.type == "softbreak":
            builder.add(Text("\n", "\n"))
        elif token.type == "hardbreak":
            builder.add(Element(_Delimiter.of("  \n", "<br />"), "line break"))
        elif token.type in ("code_inline", "verbatim"):
            builder.add(Element(source, "aside"))
        elif token.type == "html_inline" and token.content[1] in "!?":
            builder.add(Element(token.content, "invisible"))
        elif token.type == "html_inline":
            builder.feed(token.content)
        elif token.type == "image":
            caption = _tree(token.children or [], masked, ignored).children
            builder.add(Element("![", "aside", children=caption, end_tag=source))
        elif token.nesting > 0:
            builder.start(Element(_delimiter(token, "[", ""), "inline", f"#{token.tag}"))
        elif token.nesting < 0:
            builder.end(f"#{token.tag}", _delimiter(token, source, attributes))
    return builder.finish()


def _with_attributes(tokens: list[Token], masked: Masked) -> Iterator[tuple[Token, str]]:
    """An attribute list right after an element, as in `[a](b){.c}`, is part of its end."""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        attributes = ""
        if following and following.type == "text" and (token.nesting < 0 or "source" in token.meta):
            found = STAND_IN.match(following.content)
            if found and masked[found[0]].role == "attributes":
                attributes, following.content = found[0], following.content[found.end() :]
        yield token, attributes


def _add_text(builder: TreeBuilder, text: str, *, first: bool) -> None:
    if opening := first and _OPENING.match(text):
        builder.add(Element(opening[0], "block"))
        text = text[opening.end() :]
    for index, part in enumerate(_ADDRESS.split(text)):
        if index % 2:
            builder.add(Element(part, "aside"))
        else:
            builder.add_text(part)


def _delimiter(token: Token, of_link: str, attributes: str) -> str:
    tag = f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
    if token.tag == "a":
        return of_link
    return _Delimiter.of(token.markup + attributes, tag + attributes)

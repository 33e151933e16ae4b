"""HTML, whole pages or fragments. It is never rebuilt, so omitted tags stay omitted."""

import html
from collections.abc import Collection, Iterator, Mapping
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

import regex

from attendo.core.errors import InvalidRequest
from attendo.formats.document import Document
from attendo.formats.markup.tree import Element, Node, Text, check_depth
from attendo.formats.markup.writer import read_tree
from attendo.formats.source import Source


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd mark math "
    "nobr output q s samp small span strike strong sub sup svg time tt u var"
)
VOID = _names("area base br col embed hr img input link meta param source track wbr")
UNTRANSLATED = _names(
    "code iframe kbd math noembed noframes pre samp script style sub sup svg textarea tt var xmp"
)

_ENDS_PARAGRAPH = _names(
    "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 "
    "h5 h6 header hr li main nav ol p pre section table ul"
)
_ROW_GROUPS = _names("tbody tfoot thead")
ENDED_BY = {
    "p": _ENDS_PARAGRAPH | _ROW_GROUPS | {"td", "th", "tr"},
    "li": {"li"},
    "head": {"body"},
    "option": {"option", "optgroup"},
    "tr": _ROW_GROUPS | {"tr"},
    **dict.fromkeys(("dd", "dt"), frozenset({"dd", "dt"})),
    **dict.fromkeys(("td", "th"), _ROW_GROUPS | {"td", "th", "tr"}),
    **dict.fromkeys(_ROW_GROUPS, _ROW_GROUPS),
}
"""Elements whose end tag may be left out, and the start tags that then end them."""


_CHARSET = regex.compile(r"(?i)(?<=<meta\s[^<>]{0,200}charset\s*=\s*[\"']?)(?!utf-8)[\w-]++")
_PAGE_LANGUAGE = regex.compile(r"(?i)(?<=<html\s[^<>]{0,200}\blang\s*=\s*[\"']?)[\w-]++")


def read(source: Source) -> Document[str]:
    """A file's declarations are made true of its translation."""
    head, rest = source.text[:2000], source.text[2000:]
    if source.name:
        head = _PAGE_LANGUAGE.sub(source.target, _CHARSET.sub("utf-8", head, count=1), count=1)
    return read_html(head + rest, source.ignore_tags)


def read_html(source: str, ignored: Collection[str] = ()) -> Document[str]:
    """Nothing is translated in the `ignored` elements."""
    builder = TreeBuilder(ignored)
    builder.feed(source)
    return read_tree(builder.finish())


class _Token(NamedTuple):
    position: tuple[int, int]
    kind: str
    name: str = ""
    attributes: Mapping[str, str | None] = {}


class _Tokenizer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tokens = [_Token((1, 0), "text")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tokens.append(_Token(self.getpos(), "start", tag, dict(attrs)))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tokens.append(_Token(self.getpos(), "empty", tag, dict(attrs)))

    def handle_endtag(self, tag: str) -> None:
        self.tokens.append(_Token(self.getpos(), "end", tag))

    def handle_data(self, data: str) -> None:
        if self.tokens[-1].kind != "text":
            self.tokens.append(_Token(self.getpos(), "text"))

    def handle_comment(self, data: str) -> None:
        self.tokens.append(_Token(self.getpos(), "other"))

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def _tokenize(source: str) -> Iterator[tuple[_Token, str]]:
    """Each token, with its source."""
    tokenizer = _Tokenizer()
    # Nothing after the last ">" can be a tag, and the parser takes quadratic time to learn that.
    tail = source.rfind(">") + 1
    try:
        tokenizer.feed(source[:tail] + source[tail:].replace("<", " "))
        tokenizer.close()
    except AssertionError as error:  # how it refuses a malformed "<!["
        raise InvalidRequest(f"The HTML cannot be read at line {tokenizer.getpos()[0]}.") from error
    lines = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    starts = [lines[token.position[0] - 1] + token.position[1] for token in tokenizer.tokens]
    spans = zip(tokenizer.tokens, starts, [*starts[1:], len(source)], strict=True)
    return ((token, source[start:end]) for token, start, end in spans if start < end)


class TreeBuilder:
    def __init__(self, ignored: Collection[str] = ()) -> None:
        self._untranslated = UNTRANSLATED | {name.lower() for name in ignored}
        self._open = [Element("", "block")]

    def feed(self, source: str) -> None:
        for token, raw in _tokenize(source):
            if token.kind == "text":
                self.add(Text(raw, html.unescape(raw)))
            elif token.kind == "other":
                self.add(Element(raw, "invisible"))
            elif token.kind == "end":
                self.end(token.name, raw)
            else:
                self._end_implied_by(token.name)
                empty = token.kind == "empty" or token.name in VOID
                (self.add if empty else self.start)(self._element(token, raw))

    def add(self, node: Node) -> None:
        self._open[-1].children.append(node)

    def start(self, element: Element) -> None:
        check_depth(self._open)
        self.add(element)
        self._open.append(element)

    def end(self, name: str, tag: str) -> None:
        for depth in reversed(range(1, len(self._open))):
            if self._open[depth].name == name:
                self._open[depth].end_tag = tag
                return self._close(depth)
        return self.add(Element(tag, "block"))  # it closes nothing, and stays where it is

    def finish(self) -> Element:
        self._close(1)
        return self._open[0]

    def _element(self, token: _Token, tag: str) -> Element:
        element = Element(tag, "block", token.name)
        if token.name in INLINE or "-" in token.name:  # custom elements are inline unless styled
            element.role = "inline"
        elif token.name in ("br", "wbr"):
            element.role = "line break" if token.name == "br" else "invisible"
        asked = token.attributes.get("translate", "inherit") or "yes"
        element.translate = {"yes": True, "no": False}.get(asked.lower())
        classes = (token.attributes.get("class") or "").split()
        if token.name in self._untranslated or "notranslate" in classes:
            element.translate = False
        return element

    def _end_implied_by(self, name: str) -> None:
        for depth in reversed(range(1, len(self._open))):
            if name in ENDED_BY.get(self._open[depth].name, ()):
                self._close(depth)
            elif self._open[depth].role != "inline":
                break

    def _close(self, depth: int) -> None:
        """An inline element that is never closed, or that holds a block, cannot move with words."""
        while len(self._open) > depth:
            element = self._open.pop()
            if not element.end_tag or (element.holds_block and element.translate is not False):
                element.role = "block"

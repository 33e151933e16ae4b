"""XML, whole documents or fragments. No entity may be declared, so none is fetched or expanded."""

from collections.abc import Collection
from itertools import groupby
from typing import NoReturn
from xml.parsers import expat

import regex

from attendo.core.errors import InvalidRequest
from attendo.formats import locales
from attendo.formats.document import Document
from attendo.formats.markup import html
from attendo.formats.markup.tree import Element, Node, Text, check_depth
from attendo.formats.markup.writer import read_tree
from attendo.formats.source import Source

INLINE = html.INLINE | {"g", "x", "bx", "ex", "ph", "mrk"}  # HTML's and XLIFF's
UNTRANSLATED = "code", "pre", "script", "style"

_WRAPPER = "fragment"
_PROLOG = regex.compile(r"\ufeff?\s*+(?:<!--.*?-->\s*+)*+<(?:\?xml|!DOCTYPE)", regex.DOTALL)


_ENCODING = regex.compile(r"(?i)(?<=^<\?xml\s[^>]{0,200}encoding\s*=\s*[\"'])(?!utf-8)[\w-]++")


def read(source: Source) -> Document[str]:
    if source.name and (catalog := locales.read_by_root(source)):
        return catalog
    head, rest = source.text[:2000], source.text[2000:]
    if source.name:
        head = _ENCODING.sub("utf-8", head, count=1)
    return read_xml(head + rest, source.ignore_tags)


def read_xml(source: str, ignored: Collection[str] = ()) -> Document[str]:
    """Nothing is translated in the `ignored` elements."""
    return read_tree(_Parser(source, {*UNTRANSLATED, *ignored}).parse())


class _Parser:
    """Expat says where each event begins, so the source up to there is the last event's."""

    def __init__(self, source: str, untranslated: Collection[str]) -> None:
        self._wrapped = not _PROLOG.match(source)
        self._bytes = (f"<{_WRAPPER}>{source}</{_WRAPPER}>" if self._wrapped else source).encode()
        self._untranslated = untranslated
        self._events: list[tuple[int, str, str, bool]] = [(0, "other", "", True)]
        self._expat = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._on_start
        parser.EndElementHandler = lambda name: self._note("end")
        parser.CharacterDataHandler = lambda text: self._note("text", text)
        parser.StartCdataSectionHandler = lambda: self._note("text")
        parser.EndCdataSectionHandler = lambda: self._note("text")
        parser.DefaultHandler = lambda _: self._note("other")
        parser.EntityDeclHandler = self._refuse_entity

    def parse(self) -> Element:
        try:
            self._expat.Parse(self._bytes, True)
        except expat.ExpatError as error:
            column = error.offset + 1 - (len(_WRAPPER) + 2) * (self._wrapped and error.lineno == 1)
            raise InvalidRequest(
                f"The XML is malformed at line {error.lineno}, column {column}: "
                f"{expat.ErrorString(error.code)}."
            ) from error
        root = self._build()
        if self._wrapped:
            (wrapper,) = root.children
            assert isinstance(wrapper, Element)
            root.children = wrapper.children
        return root

    def _note(self, kind: str, value: str = "", translate: bool = True) -> None:
        self._events.append((self._expat.CurrentByteIndex, kind, value, translate))

    def _on_start(self, name: str, attributes: dict[str, str]) -> None:
        refused = "no" in (attributes.get("translate"), attributes.get("its:translate"))
        self._note("start", name, not refused and name not in self._untranslated)

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        line = self._expat.CurrentLineNumber
        raise InvalidRequest(f"The XML declares the entity {name!r} on line {line}. Write it out.")

    def _build(self) -> Element:
        stack = [Element("", "block")]
        ends = [*(event[0] for event in self._events[1:]), len(self._bytes)]
        for (start, kind, value, translate), end in zip(self._events, ends, strict=True):
            raw, siblings = self._bytes[start:end].decode(), stack[-1].children
            if kind == "start":
                check_depth(stack)
                stack.append(Element(raw, "block", value, None if translate else False))
                siblings.append(stack[-1])
            elif kind == "end":
                stack[-1].end_tag = raw
                _finish(stack.pop())
            elif kind == "text":
                siblings.append(Text(raw, value))
            elif raw:
                siblings.append(Element(raw, "invisible"))
        return stack[0]


def _finish(element: Element) -> None:
    """Elements that stand among text are inline. The others give the document its structure."""
    element.children = _join_texts(element.children)
    mixed = any(isinstance(node, Text) and node.text.strip() for node in element.children)
    for child in element.children:
        if isinstance(child, Element) and child.name == "br":
            child.role = "line break"
        elif isinstance(child, Element) and child.name:
            whole = child.translate is False or not child.holds_block
            if whole and (mixed or child.name in INLINE):
                child.role = "inline"


def _join_texts(nodes: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for is_text, group in groupby(nodes, lambda node: isinstance(node, Text)):
        if is_text:
            texts = [node for node in group if isinstance(node, Text)]
            joined.append(Text("".join(t.source for t in texts), "".join(t.text for t in texts)))
        else:
            joined += group
    return joined

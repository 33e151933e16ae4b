"""A Word paragraph as a block. Its commonest formatting is plain text, and the rest are spans."""

import copy
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import regex
from lxml import etree

from attendo.formats.document import Block, Content, Inline

Element = etree._Element

CHARACTERS = {"tab": "\t", "br": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent", "customXml"}
PROPERTIES = {"pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr"}
OBJECTS = {"oMath", "oMathPara", "fldSimple", "sym", "object", "ruby"}
ORDERED = "bookmark", "commentRange", "perm", "moveFromRange", "moveToRange", "fldChar", "instrText"
REMADE = {"proofErr", "lastRenderedPageBreak"}  # Word works these out again
UNSEEN_FORMATTING = {"lang", "noProof"}

_NAMES = {character: name for name, character in CHARACTERS.items()}
_CHARACTER = regex.compile(f"([{''.join(_NAMES)}])")


class _Item(NamedTuple):
    """A child of a run, with that run, or else a child of the paragraph."""

    element: Element
    run: Element | None = None

    @property
    def name(self) -> str:
        return _name(self.element)

    @property
    def text(self) -> str | None:
        if self.name == "t":
            return self.element.text or ""
        return None if self.element.attrib else CHARACTERS.get(self.name)

    @property
    def formatting(self) -> tuple[bytes, ...] | None:
        if self.run is None or self.text is None:
            return None
        shown = (e for e in self.run.iterfind("{*}rPr/*") if _name(e) not in UNSEEN_FORMATTING)
        return tuple(map(etree.tostring, shown))

    @property
    def field_mark(self) -> str | None:
        """Whether a field begins here, separates its code from its result, or ends."""
        return (
            self.element.get(etree.QName(self.element, "fldCharType"))
            if self.name == "fldChar"
            else None
        )


class _Span(NamedTuple):
    plain: Element | None
    """A run with the formatting of the text directly inside."""
    container: Element | None = None
    before: tuple[_Item, ...] = ()
    after: tuple[_Item, ...] = ()


class Paragraph:
    def __init__(self, element: Element) -> None:
        self._element = element
        self._plain, self._original = _read(list(_items(element)))
        self.block = Block(self._original)

    def write(self) -> None:
        if self.block.content is not self._original:
            _refill(self._element, self.block.content, self._plain)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _items(parent: Element) -> Iterator[_Item]:
    for child in parent:
        items = [_Item(part, child) for part in child] if _name(child) == "r" else [_Item(child)]
        yield from (item for item in items if item.name not in PROPERTIES | REMADE)


def _read(items: list[_Item]) -> tuple[Element | None, Content]:
    parts = list(_gather_fields(items))
    texts = [(part, part.formatting) for part in parts if isinstance(part, _Item) and part.text]
    lengths: Counter[object] = Counter()
    for item, formatting in texts:
        lengths[formatting] += len(item.text or "")
    usual = max(texts, key=lambda text: lengths[text[1]], default=(None, None))

    content: Content = []
    for formatting, grouped in groupby(
        parts, lambda p: p.formatting if isinstance(p, _Item) else None
    ):
        if formatting is None:
            content += (part if isinstance(part, Inline) else _inline(part) for part in grouped)
            continue
        group = [part for part in grouped if isinstance(part, _Item)]
        text = "".join(item.text or "" for item in group)
        content.append(
            text if formatting == usual[1] else Inline("span", _Span(group[0].run), [text])
        )
    return usual[0].run if usual[0] else None, content


def _gather_fields(items: list[_Item]) -> Iterator[_Item | Inline]:
    """A link is a span, and any other field that ends in this paragraph is an object."""
    field: list[_Item] = []
    depth = 0
    for item in items:
        depth += item.field_mark == "begin"
        if not depth:
            yield item
            continue
        field.append(item)
        depth -= item.field_mark == "end"
        if not depth:
            marks = [part.field_mark for part in field]
            code = "".join(part.element.text or "" for part in field if part.name == "instrText")
            if code.lstrip().startswith("HYPERLINK") and "separate" in marks:
                result = marks.index("separate") + 1
                plain, content = _read(field[result:-1])
                yield Inline("span", _Span(plain, None, tuple(field[:result]), (item,)), content)
            else:
                yield Inline("object", field)
            field = []
    yield from field


def _inline(item: _Item) -> Inline:
    if item.name in CONTAINERS:
        plain, content = _read(list(_items(item.element)))
        return Inline("span", _Span(plain, item.element), content)
    if item.name in OBJECTS:
        return Inline("object", [item])
    return Inline("divider" if item.name.startswith(ORDERED) else "anchor", [item])


def _refill(parent: Element, content: Content, plain: Element | None) -> None:
    parent[:] = [child for child in parent if _name(child) in PROPERTIES]
    _append(parent, content, plain)


def _append(parent: Element, content: Content, plain: Element | None) -> None:
    for part in content:
        if isinstance(part, str):
            _append_text(_new_run(parent, plain), part)
        elif part.kind != "span":
            _append_items(parent, part.origin)
        else:
            inner = plain if part.origin.plain is None else part.origin.plain
            _append_items(parent, part.origin.before)
            if part.origin.container is None:
                _append(parent, part.content, inner)
            else:
                parent.append(part.origin.container)
                _refill(part.origin.container, part.content, inner)
            _append_items(parent, part.origin.after)


def _append_items(parent: Element, items: list[_Item]) -> None:
    for item in items:
        (parent if item.run is None else _new_run(parent, item.run)).append(item.element)


def _new_run(parent: Element, like: Element | None) -> Element:
    run = etree.SubElement(parent, etree.QName(parent, "r"))
    if like is not None:
        run.extend(map(copy.deepcopy, like.iterfind("{*}rPr")))
    return run


def _append_text(run: Element, text: str) -> None:
    for piece in filter(None, _CHARACTER.split(text)):
        element = etree.SubElement(run, etree.QName(run, _NAMES.get(piece, "t")))
        if piece not in _NAMES:
            element.text = piece
            element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")

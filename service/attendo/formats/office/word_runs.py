"""How Word spells runs, fields and bookmarks."""

import copy
from collections.abc import Iterable, Iterator

import regex
from lxml import etree

from attendo.formats import budget
from attendo.formats.office.elements import XML_SPACE, Element, beside, name_of, refilling
from attendo.formats.office.ranges import pair_ranges
from attendo.formats.office.runs import Dialect, Group, Item, Look, Mark, Text

CHARACTERS = {"tab": "\t", "br": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
CONTAINERS = {"hyperlink", "ins", "moveTo", "smartTag", "sdt", "sdtContent", "customXml", "dir"}
PROPERTIES = {"pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr"}
OBJECTS = {"oMath", "oMathPara", "sym", "object", "ruby"}
RANGES = "bookmark", "commentRange", "perm", "moveFromRange", "moveToRange"
REMADE = {"proofErr", "lastRenderedPageBreak"}  # Word works these out again
UNSEEN_FORMATTING = {"lang", "noProof", "rtl"}

_LINK = regex.compile(r"(?i)\s*+(?:HYPERLINK|TOC)\b")
# Matches "REF _Ref1 \h", but not "PAGEREF _Ref1", or "REF _Ref1 \r", which gives a number.
_QUOTATION = regex.compile(r"(?i)\s*+(?:REF|STYLEREF)\b(?!.*\\[nrsw]\b)")
_NAMES = {character: name for name, character in CHARACTERS.items()}
_CHARACTER = regex.compile(f"([{''.join(_NAMES)}])")


class WordRuns(Dialect):
    def items(self, parent: Element) -> list[Item]:
        return pair_ranges(_gather_fields(self._children(parent)), "id")

    def fill(self, parent: Element, items: Iterable[Text | Mark]) -> None:
        with refilling(parent, PROPERTIES):
            for item in items:
                if isinstance(item, Mark):
                    (parent if item.run is None else _new_run(parent, item.run)).append(
                        item.element
                    )
                else:
                    _append_text(_new_run(parent, item.run), item.text)

    def _children(self, parent: Element) -> Iterator[Item]:
        for child in parent:
            name = name_of(child)
            if name == "r":
                yield from _run_items(child)
            elif name in CONTAINERS:
                yield Group(self.items(child), container=Mark(child, "object"))
            elif name == "fldSimple":
                code = child.get(beside(child, "instr"), "")
                if _LINK.match(code) or _QUOTATION.match(code):
                    yield Group(
                        self.items(child),
                        container=Mark(child, "object"),
                        apart=not _LINK.match(code),
                    )
                else:
                    yield Mark(child, "object")
            elif name not in PROPERTIES and name not in REMADE:
                yield _mark(child, name, None)


def _gather_fields(items: Iterable[Item]) -> list[Item]:
    """A field that ends where it began becomes a group. The marks of any other, such as a table
    of contents, remain boundaries."""
    gathered: list[Item] = []
    open_fields: list[int] = []
    for item in items:
        gathered.append(item)
        if (step := _field_step(item)) == "begin":
            open_fields.append(len(gathered) - 1)
        elif step == "end" and open_fields:
            start = open_fields.pop()
            gathered[start:] = [_field(gathered[start:])]
    return gathered


def _run_items(run: Element) -> Iterator[Item]:
    look = Look.of(run, UNSEEN_FORMATTING)
    look.spend_on_copies(len(run))
    for child in run:
        name = name_of(child)
        if name == "t":
            if child.text:
                yield Text(child.text, run, look)
        elif name in CHARACTERS and not child.attrib:
            yield Text(CHARACTERS[name], run, look)
        elif name != "rPr" and name not in REMADE:
            yield _mark(child, name, run)


def _mark(element: Element, name: str, run: Element | None) -> Mark:
    if name in OBJECTS:
        return Mark(element, "object", run)
    if name in ("fldChar", "instrText", "br"):  # this break is a page's or a column's
        return Mark(element, "boundary", run)
    return Mark(element, "divider" if name.startswith(RANGES) else "anchor", run)


def _field_step(item: Item) -> str | None:
    """Whether a field begins here, separates its code from its result, or ends."""
    if isinstance(item, Mark) and name_of(item.element) == "fldChar":
        return item.element.get(beside(item.element, "fldCharType"))
    return None


def _field(items: list[Item]) -> Group:
    """A link's words are part of the sentence, a cross-reference's are translated as they are in
    their own place, and any other field is kept."""
    steps = list(map(_field_step, items))
    result = steps.index("separate") + 1 if "separate" in steps else len(items) - 1
    head = [item.element for item in items[:result] if isinstance(item, Mark)]
    code = "".join(part.text or "" for part in head if name_of(part) == "instrText")
    if _LINK.match(code) or _QUOTATION.match(code):
        before, after = _kept(items[:result]), _kept(items[-1:])
        return Group(items[result:-1], before, after, apart=not _LINK.match(code))
    return Group(before=_kept(items), apart=True)


def _kept(items: list[Item]) -> list[Mark]:
    """The items as marks, which are written back as they are."""
    marks, waiting = [], items[::-1]
    while waiting:
        budget.spend(0.2)
        if isinstance(item := waiting.pop(), Mark):
            marks.append(item)
        elif isinstance(item, Text):
            _append_text(holder := item.run.makeelement(item.run.tag), item.text)
            marks += (Mark(child, "object", item.run) for child in holder)
        elif item.container is not None:
            marks.append(item.container)
        else:
            waiting += reversed([*item.before, *item.items, *item.after])
    return marks


def _new_run(parent: Element, like: Element | None) -> Element:
    run = etree.SubElement(parent, beside(parent, "r"))
    if like is not None:
        run.extend(map(copy.copy, like.iterchildren("{*}rPr")))
    return run


def _append_text(run: Element, text: str) -> None:
    for piece in filter(None, _CHARACTER.split(text)):
        element = etree.SubElement(run, beside(run, _NAMES.get(piece, "t")))
        if piece not in _NAMES:
            element.text = piece
            element.set(XML_SPACE, "preserve")

"""How OpenDocument spells a paragraph: text among elements, with its formatting in nested spans."""

from collections.abc import Iterable, Iterator

import regex
from lxml import etree

from attendo.formats import budget
from attendo.formats.office.elements import Element, name_of, number, refilling
from attendo.formats.office.ranges import pair_ranges
from attendo.formats.office.runs import Dialect, Group, Item, Look, Mark, Text

OFFICE, TEXT, TABLE, STYLE, DRAW, PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "style", "drawing", "presentation")
)
FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"

CHARACTERS = {"tab": "\t", "line-break": "\n"}
CONTAINERS = {f"{TEXT}a", f"{TEXT}meta"}
ANCHORS = {"note", "bookmark", "reference-mark", "change", "soft-page-break", "number"}
REFERENCES = {"bookmark-ref", "reference-ref", "sequence-ref"}
WORDED_REFERENCES = {"text", "caption", "category-and-value", "direction"}

_NAMES = {character: name for name, character in CHARACTERS.items()}
_SPACES = regex.compile(r"[ \t\r\n]++")
_SPELT_OUT = regex.compile(r"([\t\n]|(?<= ) ++)")
# LibreOffice gives each editing session a style of its own, which looks like any other.
_UNSEEN_FORMATTING = regex.compile(r"rsid|language|country")

Spans = tuple[Element, ...]


class OpenDocumentRuns(Dialect):
    def __init__(self, root: Element) -> None:
        styles = root.iterfind(f"{OFFICE}automatic-styles/{STYLE}style")
        self.styles = {style.get(f"{STYLE}name"): style for style in styles}
        """Those that the program made for single spans and shapes, by name."""
        self._looks = {name: _look(style) for name, style in self.styles.items()}
        self._after_space = True

    def items(self, parent: Element) -> list[Item]:
        self._after_space = True
        return self._group(parent)

    def fill(self, parent: Element, items: Iterable[Text | Mark]) -> None:
        is_paragraph = name_of(parent) in ("p", "h")
        with refilling(parent):
            for index, item in enumerate(items):
                holder, spans = parent, item.run or ()
                for span in spans:
                    holder = etree.SubElement(holder, span.tag, span.attrib)
                if isinstance(item, Mark):
                    holder.append(item.element)
                    item.element.tail = None
                else:
                    _append_text(holder, item.text, opens=not index and is_paragraph)

    def _group(self, parent: Element) -> list[Item]:
        return pair_ranges(self._children(parent, (), Look()), "name")

    def _children(self, parent: Element, spans: Spans, look: Look) -> Iterator[Item]:
        yield from self._text(parent.text, spans, look)
        for child in parent:
            name = name_of(child)
            look.spend_on_copies(2)
            if name == "span":
                style = child.get(f"{TEXT}style-name", "")
                size = look.size + len(f"{child.tag}{child.items()}")
                inner = Look(look.seen + self._looks.get(style, style), size)
                yield from self._children(child, (*spans, child), inner)
            elif name == "s":
                budget.spend((count := number(child, f"{TEXT}c", 1)) / 4)
                yield Text(" " * count, spans, look)
                self._after_space = False
            elif name in CHARACTERS:
                yield Text(CHARACTERS[name], spans, look)
                self._after_space = False
            else:
                yield self._element(child, name, spans)
            yield from self._text(child.tail, spans, look)

    def _text(self, text: str | None, spans: Spans, look: Look) -> Iterator[Text]:
        """White space collapses, as in HTML."""
        text = _SPACES.sub(" ", text) if text else ""
        if text := text.removeprefix(" " * self._after_space):
            self._after_space = text.endswith(" ")
            yield Text(text, spans, look)

    def _element(self, element: Element, name: str, spans: Spans) -> Item:
        worded = name in REFERENCES and element.get(f"{TEXT}reference-format") in WORDED_REFERENCES
        if worded or element.tag in CONTAINERS:
            holder = Mark(element, "object", spans)
            return Group(self._group(element), container=holder, apart=worded)
        if name.endswith(("-start", "-end")) or name == "annotation":
            return Mark(element, "divider", spans)
        if not name or name in ANCHORS or name.endswith("-mark"):
            return Mark(element, "anchor", spans)
        self._after_space = False
        return Mark(element, "anchor" if element.tag.startswith(DRAW) else "object", spans)


def _look(style: Element) -> str:
    """Short, however much the style says, and empty if it changes nothing."""
    properties = (item for child in style.iterchildren("*") for item in child.items())
    seen = sorted(item for item in properties if not _UNSEEN_FORMATTING.search(str(item[0])))
    parent = style.get(f"{STYLE}parent-style-name")
    return f"{hash((parent, *seen))};" if parent or seen else ""


def _append_text(parent: Element, text: str, *, opens: bool) -> None:
    """A space that opens a paragraph, or follows another, has to be spelt out."""
    if opens and text.startswith(" "):
        etree.SubElement(parent, f"{TEXT}s")
        text = text[1:]
    last = next(parent.iterchildren(reversed=True), None)
    for index, piece in enumerate(_SPELT_OUT.split(text)):
        if index % 2:
            last = etree.SubElement(parent, TEXT + _NAMES.get(piece, "s"))
            if len(piece) > 1:
                last.set(f"{TEXT}c", str(len(piece)))
        elif last is not None:
            last.tail = (last.tail or "") + piece
        else:
            parent.text = (parent.text or "") + piece

"""How Excel spells the text of a cell or a comment."""

import copy
from collections.abc import Iterable, Iterator

import regex
from lxml import etree

from attendo.formats.office.elements import XML_SPACE, Element, beside, name_of, refilling
from attendo.formats.office.runs import Dialect, Look, Mark, Text

_ESCAPE = regex.compile(r"_x(000[9ADad])_")
"""Excel's spelling of a tab or a line break, such as "_x000D_"."""


class CellRuns(Dialect):
    """A string is one plain text or else runs. Its phonetic guide is the source's, and goes."""

    def items(self, parent: Element) -> Iterator[Text]:
        for child in parent.iterchildren("{*}t", "{*}r"):
            run = child if name_of(child) == "r" else None
            if text := child.text if run is None else child.findtext("{*}t"):
                yield Text(unescape(text), run, Look.of(child))

    def fill(self, parent: Element, items: Iterable[Text | Mark]) -> None:
        texts = [item for item in items if isinstance(item, Text)]
        with refilling(parent):
            for text, run, _ in texts:
                plain = run is None and len(texts) == 1
                holder = parent if plain else etree.SubElement(parent, beside(parent, "r"))
                holder.extend(map(copy.copy, () if run is None else run.iterchildren("{*}rPr")))
                element = etree.SubElement(holder, beside(parent, "t"), {XML_SPACE: "preserve"})
                element.text = escape(text, "\r")


def text_of(string: Element) -> str:
    return "".join(item.text for item in CellRuns().items(string))


def escape(text: str, characters: str) -> str:
    return text.translate({ord(character): f"_x{ord(character):04X}_" for character in characters})


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text

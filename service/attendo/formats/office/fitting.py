"""Shrinks a slide's text that has outgrown its box.

PowerPoint works the scale out only when someone edits the box, so it has to be stored. With no
fonts at hand, it is estimated from the widths of average letters.
"""

import math
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attendo.formats import budget
from attendo.formats.office.elements import Element, ensure, name_of, number, remove

POINT = 12_700
"""In the file's units of length."""
WHOLE = 100_000
"""A scale of 100%."""
SCALES = [percent / 100 for percent in range(100, 45, -5)]
"""Text under half its size could not be read from a seat, and is better left to overflow."""

LETTER_WIDTH = 0.52
"""In ems. Calibri's average is 0.45 and Arial's 0.5, and a wrapped line loses some at its end."""
LINE_HEIGHT = 1.2
PARAGRAPH_SPACING = 0.3  # in lines; the default theme has 10 points above 28-point text


class _Line(NamedTuple):
    """Before it is wrapped. In points."""

    width: float
    size: float
    indent: float


class TextBox:
    def __init__(self, shape: Element, templates: list[Element]) -> None:
        """`templates` are the slide's layout and master. The shape holds its source text."""
        budget.spend(4)
        self._body = shape.findall("{*}txBody")[0]
        self._shapes = [shape, *_placeholders(shape, templates)]
        self._styles = [s for each in self._shapes for s in each.iterfind("{*}txBody/{*}lstStyle")]
        if (placeholder := _placeholder(shape)) is not None:
            style = "titleStyle" if _kind(placeholder) == "title" else "bodyStyle"
            self._styles += (
                s for t in templates for s in t.iterfind(f"{{*}}txStyles/{{*}}{style}")
            )
        self._source = list(self._lines())

    def shrink_to_fit(self) -> None:
        """To its box, or to the room that the source took, if that was more."""
        extent = _first(self._shapes, "{*}spPr/{*}xfrm/{*}ext")
        lines = list(self._lines())
        if extent is None or not self._source or lines == self._source:
            return
        fit = _first(self._shapes[:1], "{*}txBody/{*}bodyPr/{*}normAutofit")
        was = (number(fit, "fontScale") or WHOLE) / WHOLE
        width = self._inside(number(extent, "cx"), "lIns", "rIns", 91_440)
        height = self._inside(number(extent, "cy"), "tIns", "bIns", 45_720)
        wraps = self._setting("wrap") != "none"
        if self._setting("vert") not in ("", "horz"):
            width, height = height, width

        def needed(text: list[_Line], scale: float) -> float:
            return _height(text, scale, width) if wraps else scale * max(t.width for t in text)

        room = max(height if wraps else width, needed(self._source, was))
        fitting = (scale for scale in SCALES if needed(lines, was * scale) <= room)
        if lines and (scale := next(fitting, SCALES[-1])) < 1:
            properties = self._body.find("{*}bodyPr")
            if properties is not None:
                for other in list(properties.iterchildren("{*}noAutofit", "{*}spAutoFit")):
                    remove(other)
                fit = ensure(properties, "normAutofit", ["prstTxWarp"])
                fit.set("fontScale", str(max(1000, round(was * scale * WHOLE))))

    def _setting(self, name: str) -> str:
        found = _first(self._shapes, f"{{*}}txBody/{{*}}bodyPr[@{name}]")
        return "" if found is None else found.get(name, "")

    def _inside(self, length: int, one: str, other: str, usual: int) -> float:
        insets = (self._setting(side) for side in (one, other))
        return (length - sum(int(i[:12]) if i.isdecimal() else usual for i in insets)) / POINT

    def _lines(self) -> Iterator[_Line]:
        for paragraph in self._body.iterchildren("{*}p"):
            budget.spend(4)
            level = f"{{*}}lvl{min(number(paragraph.find('{*}pPr'), 'lvl'), 8) + 1}pPr"
            sized = paragraph.find("{*}r/{*}rPr[@sz]")
            if sized is None:
                sized = _first(self._styles, f"{level}/{{*}}defRPr[@sz]")
            size = number(sized, "sz", 1800) / 100
            indent = number(_first(self._styles, f"{level}[@marL]"), "marL") / POINT
            pieces = paragraph.iter("{*}t", "{*}br")
            text = "".join("\n" if name_of(e) == "br" else e.text or "" for e in pieces)
            yield from (_Line(_ems(line) * size, size, indent) for line in text.split("\n"))


def _height(lines: list[_Line], scale: float, width: float) -> float:
    height = -PARAGRAPH_SPACING * lines[0].size
    for line in lines:
        rows = max(1, math.ceil(line.width * scale / max(1, width - line.indent)))
        height += (rows + PARAGRAPH_SPACING) * line.size
    return height * scale * LINE_HEIGHT


def _ems(text: str) -> float:
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return wide + (len(text) - wide) * LETTER_WIDTH


def _first(elements: Iterable[Element], path: str) -> Element | None:
    return next((found for element in elements for found in element.iterfind(path)), None)


def _placeholder(shape: Element) -> Element | None:
    return shape.find("{*}nvSpPr/{*}nvPr/{*}ph")


def _kind(placeholder: Element) -> str:
    kind = placeholder.get("type", "body")
    return {"ctrTitle": "title", "subTitle": "body", "obj": "body"}.get(kind, kind)


def _placeholders(shape: Element, templates: list[Element]) -> Iterator[Element]:
    """The shapes that this one inherits from: the layout's by number, the master's by kind."""
    if (own := _placeholder(shape)) is None:
        return
    for template, key in zip(templates, [lambda p: p.get("idx", "0"), _kind], strict=False):
        for other in template.iter("{*}sp"):
            budget.spend()
            if (theirs := _placeholder(other)) is not None and key(theirs) == key(own):
                yield other
                break

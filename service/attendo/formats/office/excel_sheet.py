"""One worksheet of an Excel file: where its texts are, and what its formulas are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from attendo.formats import budget
from attendo.formats.office.areas import Area, column_number, parse_area
from attendo.formats.office.elements import Element, ensure, name_of, number
from attendo.formats.office.formulas import Formulas
from attendo.formats.office.package import Package
from attendo.formats.office.parsing import serialize

# Nearly all of a large sheet is cells with a number, or the number of a shared string. As a tree
# they would take twenty times their size, so each series of them is parsed as one instruction.
# Matches '<c r="A1" s="2"><v>5</v></c>', but no cell with a formula or a text of its own.
_PLAIN_CELLS = re.compile(  # quicker here than `regex`
    rb"""(?: <(?:x:)?c \ r="[A-Z]{1,3}+\d{1,8}+" (?: \ [st]="\w{1,9}+" ){0,2}
    (?: \ ?/> | > <(?:x:)?v> [\w.+-]*+ </(?:x:)?v> </(?:x:)?c> ) )+""",
    re.X,
)
_SHARED = regex.compile(r'r="([A-Z]++)(\d++)"(?: s="\w++")? t="s"[^>]*+><(?:x:)?v>(\d{1,9}+)<')
_HIDE_SIGNS, _SHOW_SIGNS = bytes.maketrans(b"<>=", b"{}~"), bytes.maketrans(b"{}~", b"<>=")
_FOLDED = regex.compile(rb"<\?cells ([^?]*+)\?>")


class Cell(NamedTuple):
    area: Area
    string: int | Element
    """The number of a shared string, or the cell's own."""


class Sheet:
    def __init__(self, package: Package, part: str, name: str) -> None:
        self.part, self.name = part, name
        chunks = (_PLAIN_CELLS.sub(_fold, chunk) for chunk in package.chunks(part))
        self.root = package.tree(part, chunks)
        package.replace(part, lambda: _FOLDED.sub(_unfold, serialize(self.root)))

    def cells(self) -> Iterator[Cell]:
        """Those with text. Rows and cells need not say where they are, if they follow on."""
        sheet, row = self.name.casefold(), 0
        for element in self.root.iterfind("{*}sheetData/{*}row"):
            row, column = number(element, "r", row + 1), 0
            for child in element:
                if name_of(child) != "c":
                    folded = (child.text or "").encode().translate(_SHOW_SIGNS).decode()
                    for letters, _, index in _SHARED.findall(folded):
                        budget.spend(0.4)
                        column = column_number(letters[:3])
                        yield Cell(Area(sheet, row, column, row, column), int(index))
                    continue
                column = parse_area(child.get("r", ""), "").left if child.get("r") else column + 1
                area, index = Area(sheet, row, column, row, column), child.findtext("{*}v", "")
                if child.get("t") == "s" and index.strip().isdecimal():
                    yield Cell(area, int(index.strip()[:9]))
                yield from (Cell(area, own) for own in child.iterchildren("{*}is"))

    def add_formulas(self, formulas: Formulas) -> None:
        """Those of cells, and those that colour cells, check their input or filter them."""
        for element in self.root.iter("{*}f", "{*}formula", "{*}formula1", "{*}formula2"):
            if formula := element.text:
                formulas.add(formula, self.name, self._filled_into(element))
                if name_of(element) == "formula1" and formula.startswith('"'):  # "Yes,No"
                    choices = formula.strip('"').casefold().split(",")
                    budget.spend(len(choices) / 4)
                    formulas.literals.update(map(str.strip, choices))
        for result in self.root.iterfind("{*}sheetData/{*}row/{*}c[@t='str']/{*}v"):
            formulas.literals.add((result.text or "").casefold())  # another may search for it
        for choice in self.root.iter("{*}filter", "{*}customFilter"):
            formulas.literals.add(choice.get("val", "").casefold())

    def set_direction(self, right_to_left: bool) -> None:
        views = ensure(self.root, "sheetViews", ["sheetPr", "dimension"])
        if not len(views):
            ensure(views, "sheetView").set("workbookViewId", "0")
        for view in views.iterchildren("{*}sheetView"):
            view.set("rightToLeft", str(int(right_to_left)))

    def _filled_into(self, formula: Element) -> Area | None:
        ranges = formula.get("ref") if formula.get("t") == "shared" else None
        for owner in formula.iterancestors("{*}conditionalFormatting", "{*}dataValidation"):
            ranges = owner.get("sqref") or owner.findtext("{*}sqref")
        if not ranges or not ranges.split():
            return None
        budget.spend(ranges.count(" ") + 1)
        areas = (parse_area(each, "") for each in ranges.split())
        _, tops, lefts, bottoms, rights = zip(*areas, strict=True)
        return Area("", min(tops), min(lefts), max(bottoms), max(rights))


def _fold(cells: re.Match[bytes]) -> bytes:
    return b"<?cells %s?>" % cells[0].translate(_HIDE_SIGNS)


def _unfold(cells: regex.Match[bytes]) -> bytes:
    return cells[1].translate(_SHOW_SIGNS)

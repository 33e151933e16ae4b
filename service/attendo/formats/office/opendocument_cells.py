"""Which cells of an OpenDocument file's tables may be translated."""

from collections.abc import Iterator

import regex

from attendo.formats import budget
from attendo.formats.office.areas import ANY_SHEET, Area
from attendo.formats.office.cells import is_text
from attendo.formats.office.elements import Element, number
from attendo.formats.office.formulas import Formulas, warn_of_kept
from attendo.formats.office.opendocument_runs import OFFICE, STYLE, TABLE, TEXT, OpenDocumentRuns
from attendo.formats.office.reading import Reading
from attendo.formats.office.runs import Text

_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
CONDITIONS = {
    f"{TABLE}content-validation": f"{TABLE}condition",
    f"{STYLE}map": f"{STYLE}condition",
    f"{_CALC}condition": f"{_CALC}value",
}
CHOICES = {
    f"{TABLE}filter-condition": f"{TABLE}value",
    f"{TABLE}filter-set-item": f"{TABLE}value",
    f"{TABLE}data-pilot-field": f"{TABLE}source-field-name",
    f"{TABLE}data-pilot-member": f"{TABLE}name",
}
"""Elements with an attribute that holds a formula, and with one that must equal some cell."""

_SHEET = r"\$? ( '(?:[^']|'')*+' | [^\[\].':]*+ ) \."
# Matches "[$Sheet1.A1:.B2]" and ";", but neither inside quotation marks.
_SYNTAX = regex.compile(
    rf""" "[^"]*+" (*SKIP)(*FAIL) | ; | \[ {_SHEET} ([$\w]++) (?: : {_SHEET} ([$\w]++) )? \]""",
    regex.X,
)


def read_cells(reading: Reading, root: Element, runs: OpenDocumentRuns) -> dict[Element, str]:
    """Each of them, with its place if it is in a spreadsheet."""
    in_sheet = root.find(f"{OFFICE}body/{OFFICE}spreadsheet") is not None
    formulas, found = _formulas_outside_cells(root), []
    for cell, sheet, area in _cells(root):
        if formula := cell.get(f"{TABLE}formula"):
            formulas.add(_as_in_excel(formula), sheet)
            formulas.literals.add(cell.get(f"{OFFICE}string-value", "").casefold())
        elif cell.get(f"{OFFICE}value-type", "string") == "string":
            place = area.place(sheet) if in_sheet else ""
            found.append((cell, area, _text_of(cell, runs) if in_sheet else "", place))
    if in_sheet:
        reading.kept |= formulas.needed((area, text) for _, area, text, _ in found)
        found = [each for each in found if is_text(each[2])]
        kept = {text: place for *_, text, place in found[::-1] if text.casefold() in reading.kept}
        reading.warnings += warn_of_kept([*kept.values()][::-1])
        return {cell: place for cell, _, text, place in found if text not in kept}
    # A chart has a copy of its cells, and a text's table may hold anything at all.
    return {cell: "" for cell, *_ in found}


def _cells(root: Element) -> Iterator[tuple[Element, str, Area]]:
    """A repeated cell is read once, however many rows and columns it fills."""
    for table in root.iter(f"{TABLE}table"):
        sheet, bottom = table.get(f"{TABLE}name", "")[:100], 0
        for row in _rows(table):
            top, right = bottom + 1, 0
            bottom += number(row, f"{TABLE}number-rows-repeated", 1)
            for cell in row.iterchildren("*"):
                left = right + 1
                right += number(cell, f"{TABLE}number-columns-repeated", 1)
                if len(cell) or cell.get(f"{TABLE}formula"):
                    budget.spend(0.5)
                    yield cell, sheet, Area(sheet.casefold(), top, left, bottom, max(left, right))


def _rows(parent: Element) -> Iterator[Element]:
    for child in parent.iterchildren(f"{TABLE}*"):
        if child.tag == f"{TABLE}table-row":
            yield child
        elif child.tag.endswith(("rows", "row-group")):
            yield from _rows(child)


def _text_of(cell: Element, runs: OpenDocumentRuns) -> str:
    lines = []
    for paragraph in cell.iterchildren(f"{TEXT}p"):
        budget.spend()
        links = "".join(link.text or "" for link in paragraph.iter(f"{TEXT}a"))
        lines.append("".join(i.text for i in runs.items(paragraph) if isinstance(i, Text)) + links)
    return "\n".join(lines)


def _formulas_outside_cells(root: Element) -> Formulas:
    formulas = Formulas()
    for named in root.iter(f"{TABLE}named-range", f"{TABLE}named-expression"):
        meaning = named.get(f"{TABLE}expression") or f"[{named.get(f'{TABLE}cell-range-address')}]"
        formulas.define(named.get(f"{TABLE}name", ""), _as_in_excel(meaning))
    for element in root.iter(*CONDITIONS):
        formulas.add(_as_in_excel(element.get(CONDITIONS[element.tag], "")), ANY_SHEET)
    formulas.literals.update(e.get(CHOICES[e.tag], "").casefold() for e in root.iter(*CHOICES))
    return formulas


def _as_in_excel(formula: str) -> str:
    def respell(match: regex.Match[str]) -> str:
        sheet, first, last_sheet, last = match.groups()
        if not first:
            return ","
        sheet = ANY_SHEET if last_sheet and last_sheet != sheet else sheet
        sheet = sheet if not sheet or sheet.startswith("'") else f"'{sheet}'"
        return f"{sheet}{'!' * bool(sheet)}{first}{f':{last}' if last else ''}"

    budget.spend(len(formula) / 8)
    return _SYNTAX.sub(respell, formula.removeprefix("of:").removeprefix("="))

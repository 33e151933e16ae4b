"""Finds the texts that a workbook's formulas depend on. Translated, they would change its values.

    =SUM(A:A)                 depends on no text
    =COUNTIF(A:A, "Open")     depends on "Open", wherever it stands
    =COUNTIF(A:A, D1)         depends on D1's text, wherever it stands
    =LEN(A1) & B1             depends on the texts of both cells

Formulas are in Excel's syntax.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import regex

from attendo.formats import budget
from attendo.formats.office.cells import column_number

LAST_ROW, LAST_COLUMN = 2**24, 2**14

BLIND = {"SUM", "PRODUCT", "AVERAGE", "MEDIAN", "MIN", "MAX", "LARGE", "SMALL", "RANK", "SUBTOTAL"}
BLIND |= {"STDEV", "VAR", "PERCENTILE", "QUARTILE", "COUNT", "COUNTA", "COUNTBLANK"}
BLIND |= {"ISBLANK", "ISTEXT", "ISNUMBER", "ISERROR", "ROW", "ROWS", "COLUMN", "COLUMNS"}
"""Functions to which one text is as good as another."""
CRITERIA = {
    "COUNTIF": slice(1, 2),
    "SUMIF": slice(1, 2),
    "AVERAGEIF": slice(1, 2),
    "COUNTIFS": slice(1, None, 2),
    **dict.fromkeys(["SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS"], slice(2, None, 2)),
}
"""Functions that search ranges, and which of their arguments say what for."""

_CORNER = r"(?: \$?[A-Z]{1,3}+ \$?\d{1,8}+ | \$?[A-Z]{1,3}+ | \$?\d{1,8}+ )"
_BRACKETS = r"\[ (?: [^\[\]'] | '. | \[ (?: [^\]'] | '. )*+ \]? )*+ \]?"  # [[#All],[Unit price]]
_TOKEN = regex.compile(
    rf"""(?i) " (?P<literal> (?: [^"] | "" )*+ ) "?
    | (?P<function> [\w.]++ ) \(
    | (?: (?: ' (?P<sheet> (?: [^'] | '' )*+ ) ' | (?P<sheet> [\w.]++ (?: :[\w.]++ )? ) ) ! )?
      (?: (?P<area> {_CORNER} : {_CORNER} | \$?[A-Z]{{1,3}}+ \$?\d{{1,8}}+ ) (?! [\w.\[] )
        | (?P<name> [\w.]*+ ) (?P<columns> {_BRACKETS} )
        | (?P<name> [\w.]++ ) )
    | <> | [<>]= | \S""",
    regex.X,
)
_CELL = regex.compile(r"(?i)(\$?)([A-Z]*+)(\$?)(\d*+)")
_COLUMN = regex.compile(r"(?:[^\[\]'@]|'.)++(?=\])")
_NOT_EXACT = regex.compile(r"[*?]|^[<>](?!>)=?\p{L}")  # "Op*" and ">M", but not "<>Open" or ">5"


class Area(NamedTuple):
    sheet: str
    top: int
    left: int
    bottom: int
    right: int


class Formulas:
    def __init__(self) -> None:
        self.literals: set[str] = set()
        """Case-folded, as spreadsheets compare them."""
        self._areas: set[Area] = set()
        self._names: dict[str, list[str]] = defaultdict(list)
        self._columns: dict[str, list[tuple[str, Area]]] = defaultdict(list)
        self._used: set[tuple[str, bool]] = set()
        self._used_columns: set[tuple[str, str]] = set()

    def define(self, name: str, formula: str) -> None:
        self._names[name.casefold()].append(formula)

    def define_column(self, table: str, name: str, area: Area) -> None:
        self._columns[name.casefold()].append((table.casefold(), area))

    def add(self, formula: str, sheet: str, over: Area | None = None, reads: bool = True) -> None:
        """`over` is the area that the formula is filled into, if not just one cell."""
        tokens = list(_tokenize(formula))
        exact = not any(t[0] == "&" or _NOT_EXACT.search(t["literal"] or "") for t in tokens)
        calls: list[tuple[str, int]] = []  # each open function, and the argument that it is at
        for index, token in enumerate(tokens):
            if token["function"] or token[0] in "({":
                calls.append(((token["function"] or "").upper().removeprefix("_XLFN."), 0))
            elif token[0] in ")}":
                del calls[-1:]
            elif token[0] == "," and calls:
                calls[-1] = calls[-1][0], calls[-1][1] + 1
            elif token["literal"] is not None:
                literal = token["literal"].replace('""', '"').casefold()
                self.literals |= {literal, literal.lstrip("<>=")}
            elif token["area"] or token["name"] is not None:
                before, after = tokens[max(0, index - 2) : index], tokens[index + 1 : index + 3]
                call = calls[-1] if calls else ("", 0)
                ignored = _ignores_text(call, before, after, exact) or not (reads or calls)
                self._refer(token, sheet, over, reads=not ignored)

    def needed(self, cells: Iterable[tuple[Area, str]]) -> set[str]:
        """The case-folded texts that must stay, given the cells that have any. Call it last."""
        self._follow_names()
        if not self._areas:
            return self.literals
        by_sheet: dict[str, dict[int, list[tuple[Area, str]]]] = defaultdict(dict)
        for cell in cells:
            area = cell[0]
            budget.spend((area.right - area.left + 1) / 4)
            for column in range(area.left, area.right + 1):
                by_sheet[area.sheet].setdefault(column, []).append(cell)
        read: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
        for area in self._areas:
            # A range of sheets, as in Jan:Dec!A1, is taken for all of them.
            for sheet in list(by_sheet) if ":" in area.sheet else [area.sheet]:
                budget.spend(0.1 + len(by_sheet[sheet]) / 40)
                for column in by_sheet[sheet]:
                    if area.left <= column <= area.right:
                        budget.spend(0.2)
                        read[sheet, column].append((area.top, area.bottom))
        texts = (t for (s, c), rows in read.items() for t in _within(sorted(rows), by_sheet[s][c]))
        return self.literals | {text.casefold() for text in texts}

    def _refer(self, token: regex.Match[str], sheet: str, over: Area | None, reads: bool) -> None:
        table = (token["name"] or "").casefold()
        if token["area"]:
            if reads:
                named = (token["sheet"] or "").replace("''", "'")
                self._areas.add(parse_area(token["area"], named or sheet, over))
            return
        found = (regex.sub("'(.)", r"\1", c) for c in _COLUMN.findall(token["columns"] or ""))
        columns = [name.casefold() for name in found if not name.startswith("#")]
        self.literals.update(columns)
        if not token["columns"]:
            self._used.add((table, reads))
        if reads:  # one column of a table, or else all of them
            self._used_columns.add((table, columns[0] if len(columns) == 1 else ""))

    def _follow_names(self) -> None:
        done: set[tuple[str, bool]] = set()
        waiting = {(name, False) for name in self._names} | self._used
        while waiting:
            self._used = set()
            for name, reads in waiting:
                for formula in self._names.get(name, ()):
                    self.add(formula, ":", reads=reads)
            done |= waiting
            waiting = self._used - done
        for name, columns in self._columns.items():
            for table, area in columns:
                if self._used_columns & {(table, name), (table, ""), ("", name)}:
                    self._areas.add(area)


def parse_area(reference: str, sheet: str, over: Area | None = None) -> Area:
    """With `over`, it includes all that the reference comes to mean as it is filled in there."""
    first, _, last = reference.partition(":")
    corners = [_CELL.match(corner[:16]) for corner in (first, last or first)]
    rows, columns = [], []
    for corner in filter(None, corners):
        fixed_column, letters, fixed_row, digits = corner.groups()
        row, column = int(digits or 0), column_number(letters)
        down = over.bottom - over.top if over and not fixed_row else 0
        across = over.right - over.left if over and not fixed_column else 0
        rows += [row, row + down] if digits else [1, LAST_ROW]
        columns += [column, column + across] if letters else [1, LAST_COLUMN]
    return Area(sheet.casefold(), min(rows), min(columns), max(rows), max(columns))


def _tokenize(formula: str) -> Iterator[regex.Match[str]]:
    for token in _TOKEN.finditer(formula):
        budget.spend(0.5)
        yield token


def _ignores_text(
    call: tuple[str, int],
    before: list[regex.Match[str]],
    after: list[regex.Match[str]],
    exact: bool,
) -> bool:
    """Whether a reference, between those tokens, matters only where it has a text that is kept."""
    signs = "".join(t[0][-1] for t in before[-1:]), "".join(t[0] for t in after[:1])
    if len(after) == 2 and after[0][0] in ("=", "<>") and after[1]["literal"] is not None:
        return exact and signs[0] in ("", "(", ",")
    if signs[0] not in ("(", ",") or signs[1] not in (",", ")"):
        return False
    function, argument = call
    if function in CRITERIA:
        return exact and argument not in range(argument + 1)[CRITERIA[function]]
    return function.partition(".")[0] in BLIND


def _within(rows: list[tuple[int, int]], cells: list[tuple[Area, str]]) -> Iterator[str]:
    """The texts of one column's cells that lie in any of the sorted ranges of rows."""
    tops, reach = [top for top, _ in rows], list(accumulate((bottom for _, bottom in rows), max))
    for area, text in cells:
        if (count := bisect_right(tops, area.bottom)) and reach[count - 1] >= area.top:
            yield text


def warn_of_kept(places: list[str]) -> list[tuple[str, str]]:
    if not places:
        return []
    message = (
        f"Formulas depend on {len(places):,} of the texts, which were left as they are. "
        f"The first are in {', '.join(places[:5])}."
    )
    return [("kept_for_formulas", message)]

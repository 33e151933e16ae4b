"""Rectangles of cells. None is ever gone through cell by cell, since one may hold billions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

import regex

from attendo.formats import budget

LAST_ROW, LAST_COLUMN = 2**24, 2**14
ANY_SHEET = ":"
"""No sheet can have a colon in its name. A range of sheets, as in Jan:Dec!A1, is taken for all."""

_CELL = regex.compile(r"(?i)(\$?)([A-Z]*+)(\$?)(\d*+)")


class Area(NamedTuple):
    sheet: str
    """Case-folded."""
    top: int
    left: int
    bottom: int
    right: int

    def column(self, index: int) -> "Area":
        return self._replace(left=self.left + index, right=self.left + index)

    def place(self, sheet: str) -> str:
        """Of its first cell, such as "Prices!AB12"."""
        letters, column = "", self.left
        while column > 0:
            column, last = divmod(column - 1, 26)
            letters = chr(ord("A") + last) + letters
        return f"{sheet}!{letters}{self.top}"


def column_number(letters: str) -> int:
    column = 0
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column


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


def texts_within(areas: Iterable[Area], cells: Iterable[tuple[Area, str]]) -> Iterator[str]:
    sheets: dict[str, dict[int, list[tuple[Area, str]]]] = defaultdict(dict)
    for cell in cells:
        area = cell[0]
        columns = range(area.left, min(area.right, LAST_COLUMN) + 1)
        budget.spend(len(columns) / 8)
        for column in columns:
            sheets[area.sheet].setdefault(column, []).append(cell)
    covered: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    for area in areas:
        for sheet in list(sheets) if ANY_SHEET in area.sheet else [area.sheet]:
            budget.spend(0.1 + len(sheets[sheet]) / 40)
            for column in sheets[sheet]:
                if area.left <= column <= area.right:
                    budget.spend(0.2)
                    covered[sheet, column].append((area.top, area.bottom))
    for (sheet, column), rows in covered.items():
        yield from _within(sorted(rows), sheets[sheet][column])


def _within(rows: list[tuple[int, int]], cells: list[tuple[Area, str]]) -> Iterator[str]:
    """The texts of one column's cells that lie in any of the sorted ranges of rows."""
    tops, reach = [top for top, _ in rows], list(accumulate((bottom for _, bottom in rows), max))
    for area, text in cells:
        if (count := bisect_right(tops, area.bottom)) and reach[count - 1] >= area.top:
            yield text

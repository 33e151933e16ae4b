"""Glossary files: a source term and a target term on each line of a TSV or CSV file."""

import csv
import io
from pathlib import Path

from attendo.core.encoding import decode
from attendo.core.errors import InvalidRequest


def read_terms(path: Path) -> dict[str, str]:
    text = decode(path.read_bytes())
    # Spreadsheets save "CSV" with semicolons wherever the comma is the decimal mark.
    first = text.strip().partition("\n")[0]
    delimiter = "\t" if "\t" in first else max(",;", key=first.count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    terms: dict[str, str] = {}
    for row in rows:
        if not (cells := [cell.strip() for cell in row if cell.strip()]):
            continue
        if len(cells) != 2:
            raise InvalidRequest(
                f"Line {rows.line_num} of {path} has {len(cells)} columns. "
                "It needs a source term and a target term."
            )
        if terms.setdefault(cells[0], cells[1]) != cells[1]:
            raise InvalidRequest(f"Line {rows.line_num} of {path} gives a term a second meaning.")
    return terms

"""Places in a text."""

from typing import NamedTuple


class Span(NamedTuple):
    """In Unicode code points. The end is not included."""

    start: int
    end: int

"""Shows a model numbers for a message's counts. "3 books" is inflected rightly, and "X1 books" not.

"%d of {{count}} books", in the form for few   ->   "37 of 3 books"
"""

from collections.abc import Mapping, Sequence

import regex

from attendo.formats.locales.syntax import MARK, Piece, Token
from attendo.text.masking import COUNTS, is_count
from attendo.text.spans import Span

_WRAPPED = regex.compile(r">\s*+([^<>]++)<")
"""The `%d` of `<xliff:g>%d</xliff:g>`. An empty element has nothing."""


def numbers_for(pieces: Sequence[Piece], example: int | None, argument: str) -> dict[Token, str]:
    """The count that chooses a plural form, named by its `argument`, gets the `example`."""
    words = "".join(piece for piece in pieces if isinstance(piece, str))
    counts, choosing, placeholders = [], [], []
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if isinstance(piece, Token) and piece.kind == "placeholder":
            placeholders.append(piece)
            name = _written(piece)
            after = following[:40] if isinstance(following, str) else ""
            if name in ("#", "%arg", f"{{{argument}}}") or name.strip("{}%: ") == "count":
                choosing.append(piece)
            elif is_count(name + after, Span(0, len(name))):
                counts.append(piece)
    if example is not None and len(placeholders) == 1 and _written(placeholders[0]) == "%s":
        counts = placeholders  # in "%s file", only its being a plural form shows it
    numbers = [*[str(example)] * (example is not None), *COUNTS]
    spare = (number for number in numbers if number not in words)
    return dict(zip(dict.fromkeys([*choosing, *counts]), spare, strict=False))


def restore(pieces: list[Piece], numbers: Mapping[Token, str]) -> list[Piece] | None:
    """Unless a number was lost, spelt out or repeated."""
    for token, number in numbers.items():
        pattern = regex.compile(rf"(?<!\d[.,]?){number}(?![.,]?\d)")
        restored: list[Piece] = []
        for piece in pieces:
            first, *others = pattern.split(piece) if isinstance(piece, str) else [piece]
            restored += first, *(each for other in others for each in (token, other))
        if restored.count(token) != 1:
            return None
        pieces = restored
    return pieces


def _written(token: Token) -> str:
    if not MARK.match(token.raw):
        return token.raw
    return wrapped[1] if (wrapped := _WRAPPED.search(token.raw)) else "%s"

"""Cuts prose into pieces, and gives each a mark by which it is known again.

## Setup⏎⏎Run it.⏎   is   "## ", "Setup", "⏎⏎", "Run it.", "⏎"
"""

import math
import string
from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

import regex

from attendo.formats.parts import Edit, EditedDocument
from attendo.tracking.record import DIGEST_LENGTH, digest

LINE_MARK = 5
"""The length of a mark for what is not prose. It is only compared with its neighbours'."""

_LINE = regex.compile(r"[^\n]*+\n(?:[ \t\r]*+\n)*+|[^\n]++")
_WORD = regex.compile(r"\w{1,8}")
_DIGITS = string.digits + string.ascii_letters
_SAMPLES = 6


class Piece(NamedTuple):
    text: str
    edit: Edit | None = None
    """None for a line of what stands around the prose, such as code or a cue's timing."""


def cut(document: EditedDocument) -> Iterator[Piece]:
    done = 0
    for edit in document.edits:
        yield from map(Piece, _LINE.findall(document.text, done, edit.start))
        yield Piece(document.text[edit.start : edit.end], edit)
        done = edit.end
    yield from map(Piece, _LINE.findall(document.text, done))


def by_line(piece: Piece) -> Iterator[Piece]:
    """For plain text, where a line may look like a soft wrap in one language and not another."""
    for part in regex.split(r"(\r?\n)", piece.text) if piece.edit else [piece.text]:
        if part:
            yield piece._replace(text=part) if part.strip() else Piece(part)


def source_mark(piece: Piece) -> str:
    """It changes when the piece needs translating again, which wrapping it anew does not."""
    if not piece.edit:
        return digest(piece.text)[:LINE_MARK]
    texts = piece.edit.context, piece.text, *(block.text for block in piece.edit.blocks)
    return digest(" ".join("\0".join(texts).split()))


def output_mark(piece: Piece) -> str:
    """For prose, a digest and then a sketch that a correction leaves much the same.

    The sketch is the length's order of magnitude, and a MinHash of the words.
    """
    if not piece.edit:
        return digest(piece.text)[:LINE_MARK]
    text = " ".join(piece.text.split())
    hashes = sorted(crc32(word.encode()) for word in _WORD.findall(text.lower()))
    least = {value % _SAMPLES: value for value in reversed(hashes)}
    samples = (_DIGITS[least[n] // _SAMPLES % 62] if n in least else "-" for n in range(_SAMPLES))
    return digest(text) + _DIGITS[round(2 * math.log2(len(text) + 1))] + "".join(samples)


def likeness(first: str, second: str) -> float:
    """Of two output marks. Prose counts for more than what stands around it."""
    if len(first) != len(second):
        return 0
    if len(first) == LINE_MARK:
        return 2 if first == second else 0.5
    if first == second:
        return 30
    sizes = _DIGITS.find(first[DIGEST_LENGTH]), _DIGITS.find(second[DIGEST_LENGTH])
    samples = zip(first[-_SAMPLES:], second[-_SAMPLES:], strict=True)
    return 2.5 + 4 * sum(a == b != "-" for a, b in samples) - min(abs(sizes[0] - sizes[1]), 8) / 4

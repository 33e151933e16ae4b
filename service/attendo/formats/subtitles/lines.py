"""Breaks a cue's text into lines as subtitlers do: few, even, and between clauses."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

import regex

from attendo.formats.subtitles.cues import LINE_BREAK, SPEAKER, TAG
from attendo.text.breaks import Break, find_breaks

WIDTH = 42
"""The longest line that broadcasters' and streaming services' guides allow."""
WORD = 5
"""A word's width, which turns a break's quality into characters."""

_UNIT = regex.compile(rf"{TAG.pattern}*+(?:(?P<entity>&\w{{2,8}};)|(?P<shown>.)|\Z)", regex.DOTALL)
_CLOSING_TAGS = regex.compile(r"(?:</[^<>]*+>)*+")
# Matches in "Safe.\nPerfectly safe", but not before a dash, a sound, a tag or a speaker's name.
_SAME_SPEAKER = regex.compile(rf"(?<![\])>♪\s])\s*?\n(?=[\p{{L}}\d¿¡\"„“«])(?!{SPEAKER.pattern})")


def longest_line(text: str) -> int:
    return max(map(len, LINE_BREAK.split(TAG.sub("", text))))


def break_lines(text: str, width: int) -> list[str]:
    """The text's own breaks stay, unless they cost one speaker a third line."""
    lines = list(_lines(text, width))
    if len(lines) > 2:
        return min(lines, list(_lines(_SAME_SPEAKER.sub(" ", text), width)), key=len)
    return lines


def _lines(text: str, width: int) -> Iterator[str]:
    for line in filter(None, map(str.strip, text.split("\n"))):
        yield from r"\N".join("\n".join(_wrap(p, width)) for p in line.split(r"\N")).split("\n")


def _wrap(text: str, width: int) -> Iterator[str]:
    """Tags take no room, and are never broken."""
    if len(text) <= width // (1 if text.isascii() else 2):
        yield text
        return
    units = [unit for unit in _UNIT.finditer(text) if unit.lastgroup]
    shown = "".join(unit["shown"] or "&" for unit in units)
    columns = [0, *accumulate(map(_width, shown))]
    written = 0
    for place in _choose(list(find_breaks(shown)), columns, width):
        closing = _CLOSING_TAGS.match(text, units[place].start())
        assert closing
        line, spaced = text[written : closing.end()], shown[place] == " "
        written = closing.end()
        if spaced and text[written] != " ":  # the space is inside a tag, as in "a<c> word</c>"
            line, written = line + text[written : units[place].end() - 1], units[place].end()
        yield line.lstrip(" ")
    yield text[written:].lstrip(" ")


def _choose(breaks: list[Break], columns: list[int], width: int) -> Iterator[int]:
    start = index = 0
    while (left := columns[-1] - start) > width and index < len(breaks):
        lines = math.ceil((left + 1) / (width + 1))
        costs: list[tuple[bool, float, int]] = []
        for later in range(index, len(breaks)):
            length = columns[breaks[later].place] - start
            if costs and length > width:
                break
            overflows = left - length > (lines - 1) * (width + 1)
            uneven = abs(length + 1 - left / lines) - WORD * breaks[later].quality
            costs.append((overflows, uneven, later))
        index = min(costs)[-1] + 1
        yield breaks[index - 1].place
        start = columns[breaks[index - 1].place] + 1


def _width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1

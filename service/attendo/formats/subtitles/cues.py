"""Finds the cues of an SRT or WebVTT file.

Subtitle libraries rewrite the whole file, and drop identifiers, settings or styles on the way.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Literal, NamedTuple

import regex

from attendo.core.errors import InvalidRequest, TooLarge
from attendo.formats import budget

Kind = Literal["srt", "vtt"]

LONGEST_CUE = 20_000
"""Characters. A screen holds about a thousand."""

TAG = regex.compile(r"(?:</?[\w:.][^<>\n]{0,200}>|\{\\[^{}\n]{0,200}\})")
r"""Matches "<i>", "<00:03.500>" and "{\an8}", but not "< 5 >" or "{name}"."""
LINE_BREAK = regex.compile(r"((?:\r?\n)++|\\[Nn])")
SPEAKER = regex.compile(
    r"\p{Lu}[\w.'’-]*+(?: [\p{Lu}\d#][\w.'’-]*+){0,2}+(?: \([^()]{1,40}+\))? ?:(?!\S)"
)
"""Matches "Peter: Yes" and "MAN 2 (on radio): Yes", but not "At 10:30" or "He said: no"."""

_TIME = r"(?:(\d{1,4}+):)?(\d{1,4}+):(\d{1,4}+[.,]\d{1,9}+)"
# Matches "00:01.000 --> 00:02.000 align:start", but not "00:01.000 -> 00:02.000".
_TIMING = regex.compile(rf"^[ \t]*+{_TIME}[ \t]*+-->[ \t]*+{_TIME}[^\r\n]*+", regex.MULTILINE)
# Matches both of those, but not "Paris --> Rome".
_MEANT_AS_TIMING = regex.compile(
    r"^[\d:., \t-]*+(?<=--)>[^\n]*+|^[ \t]*+\d++:\d\S*+ *+-++>", regex.MULTILINE
)
_NOT_SPOKEN = {
    "srt": regex.compile(r"^[ \t]*+\d++\s*+\Z", regex.MULTILINE),  # the next cue's number
    # After an empty line: a comment, a style or the next cue's name.
    "vtt": regex.compile(
        r"\n(?<=\S[ \t]*+\r?\n)[ \t]*+\r?\n\s*+(?:(?P<block>NOTE|STYLE|REGION)\s|[^\n]++\n\Z)"
    ),
}


class Cue(NamedTuple):
    start: int
    end: int
    """Of its text, in the file."""
    line: int
    appears: float
    disappears: float
    """In seconds."""


def find_cues(source: str, kind: Kind) -> Iterator[Cue]:
    line, counted = 1, 0
    for timing, following in pairwise(chain(_timings(source, kind), [None])):
        assert timing
        end = following.start() if following else len(source)
        rest = _NOT_SPOKEN[kind].search(source, timing.end(), end)
        if rest and (following or rest.groupdict().get("block")):
            end = rest.start()
        text = source[timing.end() : end]
        start = end - len(text.lstrip())
        line, counted = line + source.count("\n", counted, start), start
        if len(text.strip()) > LONGEST_CUE:
            raise TooLarge(f"The cue on line {line} has over {LONGEST_CUE:,} characters.")
        times = timing.groups("0")
        yield Cue(
            start, start + len(text.strip()), line, _seconds(*times[:3]), _seconds(*times[3:])
        )


def _timings(source: str, kind: Kind) -> Iterator[regex.Match[str]]:
    if not source.strip():
        return
    if kind == "vtt" and not source.lstrip().startswith("WEBVTT"):
        raise InvalidRequest("The file is not WebVTT: it does not begin with the word WEBVTT.")
    if kind == "srt" and not _MEANT_AS_TIMING.search(source):
        raise InvalidRequest(
            "The file is not SRT: it has no timing like 00:00:01,000 --> 00:00:02,000."
        )
    for suspect in _MEANT_AS_TIMING.finditer(source):
        budget.spend(2)
        if not (timing := _TIMING.match(source, suspect.start())):
            line = source.count("\n", 0, suspect.start()) + 1
            raise InvalidRequest(f"The subtitles have a malformed timing on line {line}.")
        yield timing


def _seconds(hours: str, minutes: str, seconds: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))

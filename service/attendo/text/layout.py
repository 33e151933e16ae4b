"""Tells the line breaks that end a sentence from those that only wrap it.

    > The device that you sent me last week does not      a soft wrap: the sentence goes on
    > work when I turn it on.                             hard: the quotation ends
    Best regards,                                         hard: a signature keeps its lines
    Anna Lee

A model is shown a wrapped sentence on one line, and its translation is wrapped again.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Literal, NamedTuple

import regex

from attendo.text.protection import PROTECTED
from attendo.text.scripts import LINE_BREAKS, SPACELESS
from attendo.text.spans import Span

Split = Literal["lines", "paragraphs", "none", "auto"]

WRAP_WIDTHS = range(40, 121)
"""Mail and editors wrap at 60 to 100 columns. A narrower line was ended on purpose."""

FULL = 0.8
"""A wrapped line and the next word fill this much of their paragraph's width. It is under 1
because people who wrap by hand leave lines ragged."""

_BREAK = rf"(?>\r\n|[{LINE_BREAKS}])"
_ANY_BREAKS = regex.compile(rf"[{LINE_BREAKS}]++")
_BLANK_LINE = regex.compile(rf"{_BREAK}[ \t]*+{_BREAK}++")
_LINE = regex.compile(rf"(?P<margin>[ \xa0\t>]*+)(?P<words>[^{LINE_BREAKS}]*+)(?:{_BREAK}|\Z)")
_ITEM = regex.compile(r"(?:[-*+•◦▪‣#]++|\(?\d{1,2}[.)])\s|[\p{P}\p{S}]++$")  # "- a", not "-5"
_COLUMNS = regex.compile(r"\t|   |\|")
_ENDS_SENTENCE = regex.compile(r"(?r)[.!?:…。！？؟।][\"”’»)]*+\Z")
_RUNS_ON = regex.compile(r"(?r)(?:[,，、]|\s\p{Ll}{1,3})\Z")  # "to the", not "city centre"
_SMALL_WORD = regex.compile(r"(?<!\S)(?:\p{Lo}|\p{Ll}[\p{Ll}'’-]*+\p{P}*+(?!\S))")  # not "a@b.net"
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u3000-\u303f\uff01-\uff60]")
_FIRST_WORD = regex.compile(rf"{SPACELESS}|\S*")
_WRAPPABLE = regex.compile(rf" ++(?![ >])|(?<={SPACELESS}|[，、])(?=[\p{{Han}}\p{{Katakana}}])")


class Layout(NamedTuple):
    text: str
    """As long as the original, with spaces for the wraps and for the margins after them."""
    stretches: list[Span]
    """What lies between hard breaks. No sentence, term or protected span runs past one."""
    wraps: Sequence[Span] = ()
    """Those that are to be in the translation too."""


class _Line(NamedTuple):
    start: int
    """Of its margin."""
    span: Span
    words: str
    depth: int
    """Of quotation."""


def read_layout(text: str, split: Split, *, typed: bool = True) -> Layout:
    """In text that a person `typed`, unlike in markup, a line's shape means something."""
    if split == "none" or text.isprintable():
        return Layout(text, [Span(0, len(text))])
    if split == "lines" or not typed:
        breaks = _BLANK_LINE if split == "paragraphs" else _ANY_BREAKS
        edges = [0, *(edge for match in breaks.finditer(text) for edge in match.span()), len(text)]
        return Layout(text, list(map(Span, edges[::2], edges[1::2])))

    parts: list[str] = []
    stretches, wraps, done = [], [], 0
    join = _join_paragraph if split == "paragraphs" else _join_wrapped
    for (has_words, _), lines in groupby(_lines(text), lambda line: (bool(line.words), line.depth)):
        for joined in join(list(lines)) if has_words else ():
            stretches.append(Span(joined[0].start, joined[-1].span.end))
            for line, following in pairwise(joined):
                wrap = Span(line.span.end, following.span.start)
                parts += text[done : wrap.start], " " * (wrap.end - wrap.start)
                done = wrap.end
                if line.depth or split == "auto":
                    wraps.append(wrap)
    return Layout("".join(parts) + text[done:], stretches, wraps)


def wrap_again(translation: str, original: str, sentence: Span, wraps: Sequence[Span]) -> str:
    """With the sentence's `wraps`, each between words and about as far through as it was."""
    whole = [range(match.start() + 1, match.end()) for match in PROTECTED.finditer(translation)]
    places = [
        Span(*match.span())
        for match in _WRAPPABLE.finditer(translation)
        if not any(match.start() in span for span in whole)
    ]
    extra = [wrap.end - wrap.start - 1 for wrap in wraps]  # each counts as one space
    scale = len(translation) / (sentence.end - sentence.start - sum(extra))
    text, done = "", 0
    for wrap, passed in zip(wraps[: len(places)], accumulate(extra, initial=0), strict=False):
        goal = (wrap.start - sentence.start - passed) * scale
        if later := [(abs(place.start - goal), place) for place in places if place.start > done]:
            _, place = min(later)
            text += translation[done : place.start] + original[wrap.start : wrap.end]
            done = place.end
    return text + translation[done:]


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        words, start = match["words"].rstrip(), match.start("words")
        span = Span(start, start + len(words))
        yield _Line(match.start(), span, words, match["margin"].count(">"))


def _divided(lines: list[_Line], hard: Sequence[bool]) -> Iterator[list[_Line]]:
    starts = [0, *(index for index, is_hard in enumerate(hard, start=1) if is_hard), len(lines)]
    return (lines[start:end] for start, end in pairwise(starts))


def _join_paragraph(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Every break is soft, but for those of lists, greetings and signatures."""
    short = [_width(line) < WRAP_WIDTHS.start for line in lines]
    last_long = max((index for index, is_short in enumerate(short) if not is_short), default=-1)
    items = [bool(_ITEM.match(line.words)) for line in lines[1:]]
    may_close = not (any(items) or _ENDS_SENTENCE.search(lines[-1].words))
    hard, signed = [], False
    for index, (line, following) in enumerate(pairwise(lines)):
        small = bool(_SMALL_WORD.match(following.words))
        apart = line.words[-1] in ",!" or not _SMALL_WORD.search(following.words)
        closes = may_close and last_long < index < len(lines) - 2
        set_off = short[index] and not small and (apart or closes) and not following.words.isupper()
        signed = signed or line.words == "--" or (set_off and closes)
        hard.append(signed or set_off or items[index])
    return _divided(lines, hard)


def _join_wrapped(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Every break is hard, but in prose whose lines were plainly filled to a margin."""
    widths = list(map(_width, lines))
    margin = max((width for width in widths if width in WRAP_WIDTHS), default=WRAP_WIDTHS.stop)
    hard = [
        width > margin
        or width + 1 + len(_FIRST_WORD.findall(following.words)[0]) < FULL * margin
        or bool(_ITEM.match(following.words) or _COLUMNS.search(line.words))
        for width, (line, following) in zip(widths, pairwise(lines), strict=False)
    ]
    for joined in _divided(lines, hard):
        yield from [joined] if _is_prose(joined) else ([line] for line in joined)


def _is_prose(lines: list[_Line]) -> bool:
    """Rather than a sentence or a heading on each line."""
    open_ends = [pair for pair in pairwise(lines) if not _ENDS_SENTENCE.search(pair[0].words)]
    return any(_ENDS_SENTENCE.search(line.words) for line in lines) and any(
        not following.words[0].isupper() or _RUNS_ON.search(line.words)
        for line, following in open_ends
    )


def _width(line: _Line) -> int:
    return line.span.end - line.start + len(_WIDE.findall(line.words))

"""Where a subtitle may be broken, between its lines or its cues, and how well each place reads."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from attendo.text.scripts import SPACELESS

_NEVER_FIRST = r"[\p{M}ーっゃゅょッャュョะาำ]"
# Matches in "red| car" and "赤い|車", but not in "Quoi| ?" or "コ|ーヒー".
_PLACE = regex.compile(
    rf"""(?<= [^\s«] ) (?= [ \t\n]++ [^?!:;»] )
    | (?<= {SPACELESS} | [、，。！？] ) (?<! [เแโใไ] ) (?= {SPACELESS} ) (?! {_NEVER_FIRST} )""",
    regex.X,
)
_AFTER = regex.compile(
    r"""(?P<sentence> (?<= [.!?…。！？؟।] ["”“»)]? ) )
    | (?P<clause> (?<= [,;:—–、，；：،] ["”“»)]? ) )
    | (?P<particle> (?<= \p{Hiragana} ) (?! \p{Hiragana} ) )
    | (?P<short_word> (?<= (?<! \S ) \p{LC}{1,3} ) )""",
    regex.X,
)

QUALITY = {"sentence": 3.0, "clause": 2.5, "particle": 1.0, "short_word": -1.0}
"""By what stands before the place, in words that a break may go out of its way. Subtitling guides
put punctuation first, and keep an article or preposition with what follows. In most languages
those are the shortest words."""


class Break(NamedTuple):
    place: int
    """Before the space, if there is one."""
    quality: float


def find_breaks(text: str) -> Iterator[Break]:
    for match in _PLACE.finditer(text):
        after = _AFTER.match(text, match.start())
        yield Break(match.start(), QUALITY[after.lastgroup or ""] if after else 0)

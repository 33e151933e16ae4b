"""Shows the model a short stand-in for each protected span, and puts the spans back after."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from attendo.text.scripts import SPACELESS
from attendo.text.spans import Span

MOST_STAND_INS = 9
LETTERS = "XQ"
"""A stand-in is one of these and a digit. Text that looks the same is itself protected."""

_STAND_INS = {
    letter: regex.compile(rf"( ?)(?<!\p{{Latin}}){letter} ?(\d+)( ?)") for letter in LETTERS
}
_LETTER = regex.compile(r"\p{L}")
_BETWEEN_WORDS = regex.compile(rf"^|(?= )|(?<={SPACELESS})(?!\p{{M}})|(?<!\p{{P}})(?=\p{{P}}*+$)")


class Hidden(NamedTuple):
    text: str
    joined_before: bool
    """It touched a word, from which its stand-in had to be spaced."""
    joined_after: bool
    place: float
    """How far through the sentence it stood, from 0 to 1."""


def merge(text: str, spans: Sequence[Span]) -> list[Span]:
    """Spans with no word between them share a stand-in."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and not _LETTER.search(text, merged[-1].end, max(span.start, merged[-1].end)):
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


class Mask:
    def __init__(self, sentence: str, spans: Sequence[Span], letter: str = LETTERS[0]) -> None:
        self.letter = letter
        self.stand_in = _STAND_INS[letter]
        self.hidden: dict[str, Hidden] = {}
        self.text = ""
        """The sentence as the model is to see it."""
        end = 0
        for number, span in enumerate(merge(sentence, spans), start=1):
            before = sentence[span.start - 1 : span.start].isalnum()
            after = sentence[span.end : span.end + 1].isalnum()
            self.text += sentence[end : span.start]
            place = len(self.text) / max(1, len(self.text) + len(sentence) - span.end)
            self.hidden[str(number)] = Hidden(sentence[span.start : span.end], before, after, place)
            self.text += f"{' ' * before}{letter}{number}{' ' * after}"
            end = span.end
        self.text += sentence[end:]

    def without_stand_ins(self, text: str) -> str:
        return self.stand_in.sub(" ", text)

    def is_intact(self, translation: str) -> bool:
        found = Counter(match[2] for match in self.stand_in.finditer(translation))
        return found == Counter(self.hidden.keys())

    def restore(self, translation: str) -> str:
        """Every span returns exactly once, whatever the model did to its stand-in."""
        found = {match[2] for match in self.stand_in.finditer(translation)}
        for number in sorted(self.hidden.keys() - found):
            translation = self._insert(translation, number)
        remaining = dict(self.hidden)

        def put_back(match: regex.Match[str]) -> str:
            before, number, after = match.groups()
            if (hidden := remaining.pop(number, None)) is None:
                return after  # invented or repeated
            before, after = (
                "" if hidden.joined_before else before,
                "" if hidden.joined_after else after,
            )
            return before + hidden.text + after

        return self.stand_in.sub(put_back, translation)

    def _insert(self, translation: str, number: str) -> str:
        """Between words, about as far through the translation as it was through the source."""
        goal = self.hidden[number].place * len(translation)
        taken = [range(m.start() + 1, m.end(2)) for m in self.stand_in.finditer(translation)]
        places = (match.start() for match in _BETWEEN_WORDS.finditer(translation))
        free = (place for place in places if not any(place in span for span in taken))
        place = min(free, key=lambda place: abs(place - goal))
        before, after = translation[:place], translation[place:]
        space = " " if after[:1].isalnum() else ""
        return f"{before}{' ' if before else ''}{self.letter}{number}{space}{after}"

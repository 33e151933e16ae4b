"""Maps places in a source to places in its translation."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from attendo.pipeline.tags.alignment import WordAttention
from attendo.text.spans import Span

CERTAIN = 10.0


class Stretch(NamedTuple):
    """Of the translation, with how strongly it belongs to some range of the source."""

    start: int
    end: int
    gain: float


class Region(NamedTuple):
    """A sentence, or a gap between two."""

    source: Span
    target: Span
    words: WordAttention | None = None
    """Without them, places map by their offset."""

    def shift(self, place: int) -> int:
        if place >= self.source.end:
            return self.target.end
        return min(self.target.start + max(0, place - self.source.start), self.target.end)

    def stretches(self, start: int, end: int) -> Iterator[Stretch]:
        if self.words is None or (start <= self.source.start and self.source.end <= end):
            yield Stretch(self.shift(start), self.shift(end), CERTAIN)
            return
        source, target, weights, copies = self.words
        inside = np.array([word.start < end and start < word.end for word in source])
        shares = weights[:, inside].sum(axis=1) / (weights.sum(axis=1) + 1e-9)
        for row, word in enumerate(target):
            first, last = (self.target.start + edge for edge in word)
            if (
                row in copies and inside[copies[row]]
            ):  # a tag may be around part of it: @<b>name</b>
                copy = Region(source[copies[row]], Span(first, last))
                first, last = copy.shift(start), copy.shift(end)
            yield Stretch(first, last, float(shares[row]) - 0.5)

    def point(self, place: int) -> int:
        """Beside the translation of the word that the place is beside."""
        if self.words is None or not self.source.start < place < self.source.end:
            return self.shift(place)
        source, target, weights, _ = self.words
        following = min(bisect_right(source, place, key=lambda word: word.end), len(source) - 1)
        trails = following > 0 and source[following - 1].end == place != source[following].start
        word = target[int(weights[:, following - trails].argmax())]
        return self.target.start + (word.end if trails else word.start)

"""Puts each inline element back, once and well nested, by the words that it belongs to.

    I like the <a>red <b>car</b></a>.   ->   J'aime la voiture rouge.

A target word's gain for an element is the share of its attention that falls inside the element,
less a half. For <a> the gains might be:

    J'aime -0.5   la -0.3   voiture +0.4   rouge +0.5   . -0.5

The run of neighbours with the highest total, "voiture rouge", gets the element. Its children are
then placed in the same way within that run, so <b> goes around "voiture".
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, product
from operator import attrgetter

import regex

from attendo.formats.document import Content, Inline
from attendo.pipeline.tags.flattening import FlattenedBlock, Range
from attendo.pipeline.tags.regions import Region, Stretch
from attendo.pipeline.tags.sharing import share_out
from attendo.text.spans import Span

_PRIVATE_USE = regex.compile(r"(\p{Co})")
_WORD = regex.compile(r"[\p{L}\p{N}\p{Co}]")
_gain = attrgetter("gain")


class Placement:
    def __init__(self, flat: FlattenedBlock, translation: str, regions: list[Region]) -> None:
        self._flat = flat
        self._translation = translation
        self._regions = regions
        self._starts = [region.source.start for region in regions]
        self._dividers = deque(self._place_dividers())

    def content(self) -> Content:
        content = self._fill(Span(0, len(self._translation)), self._flat.ranges)
        return content + [divider for _, divider in self._dividers]

    def _fill(self, within: Span, ranges: list[Range]) -> Content:
        places = self._place(within, ranges)
        content: Content = []
        end = within.start
        for index in sorted(places, key=lambda index: (places[index], index)):
            place, (_, _, inline, children) = places[index], ranges[index]
            content += self._text(end, place.start)
            content.append(replace(inline, content=self._fill(place, children)))
            end = place.end
        return [*content, *self._text(end, within.end)]

    def _place(self, within: Span, siblings: list[Range]) -> dict[int, Span]:
        """Short spans choose first, so that a long one cannot leave them with nothing."""
        places: dict[int, Span] = {}
        taken: list[Span] = []

        def is_free(start: int, end: int) -> bool:
            before = bisect_left(taken, (end,))
            return start < end and not (before and taken[before - 1].end > start)

        for index, (start, end, *_) in sorted(enumerate(siblings), key=lambda s: s[1][1] - s[1][0]):
            stretches = [
                Stretch(max(first, within.start), min(last, within.end), gain)
                for first, last, gain in self._stretches(start, end)
                if first < last
            ]
            runs = (run for free, run in groupby(stretches, lambda s: is_free(*s[:2])) if free)
            best = max(map(_best_run, runs), key=_gain, default=None)
            if _WORD.search(self._flat.text, start, end) and not (best and self._has_word(best)):
                # A link with no word in it could not be clicked.
                words = sorted(filter(self._has_word, stretches), key=_gain, reverse=True)
                free_words = (word for word in words if is_free(*word[:2]))
                best = next(free_words, None) or self._take_word(words, places, taken) or best
            if best:
                if not is_free(best.start, best.end):  # it would bridge a sibling
                    best = best._replace(end=taken[bisect_left(taken, (best.start,))].start)
                places[index] = Span(best.start, best.end)
                taken.insert(bisect_left(taken, places[index]), places[index])

        for index in range(len(siblings)):
            if index not in places:
                start = siblings[index].start
                point = min(max(self._region_at(start).point(start), within.start), within.end)
                if before := bisect_left(taken, (point,)):
                    point = max(point, taken[before - 1].end)
                places[index] = Span(point, point)
        return places

    def _has_word(self, stretch: Stretch | Span) -> bool:
        return bool(_WORD.search(self._translation, stretch.start, stretch.end))

    def _take_word(
        self, words: list[Stretch], places: dict[int, Span], taken: list[Span]
    ) -> Stretch | None:
        """The first of the words that a sibling can spare from one of its ends."""
        for word, (index, place) in product(words, places.items()):
            if place.start <= word.start and word.end <= place.end:
                rests = Span(place.start, word.start), Span(word.end, place.end)
                if len(kept := list(filter(self._has_word, rests))) == 1:
                    text = self._translation[kept[0].start : kept[0].end]
                    start = kept[0].end - len(text.lstrip())
                    places[index] = taken[taken.index(place)] = Span(
                        start, start + len(text.strip())
                    )
                    return word
        return None

    def _stretches(self, start: int, end: int) -> Iterator[Stretch]:
        if self._flat.text[start:end].strip():
            first = bisect_right(self._starts, start) - 1
            for region in self._regions[first : bisect_left(self._starts, end)]:
                yield from region.stretches(start, end)

    def _region_at(self, place: int) -> Region:
        return self._regions[bisect_right(self._starts, place) - 1]

    def _place_dividers(self) -> Iterator[tuple[int, Inline]]:
        for region, group in groupby(self._flat.dividers, lambda d: self._region_at(d[0]).source):
            found = self._region_at(region.start)
            offsets, dividers = zip(*group, strict=True)
            edges = [found.shift(offset) for offset in offsets if offset == region.start]
            rest = offsets[len(edges) :]
            same = self._flat.text[slice(*region)] == self._translation[slice(*found.target)]
            inner = map(found.shift, rest) if same else share_out(found, rest, self._translation)
            yield from zip([*edges, *inner], dividers, strict=True)

    def _text(self, start: int, end: int) -> Iterator[str | Inline]:
        while self._dividers and self._dividers[0][0] < end:
            place, divider = self._dividers.popleft()
            yield from self._with_objects(start, place)
            yield divider
            start = place
        yield from self._with_objects(start, end)

    def _with_objects(self, start: int, end: int) -> Iterator[str | Inline]:
        text, objects = self._translation[start:end], self._flat.objects
        parts = _PRIVATE_USE.split(text) if objects else [text]
        return (objects.get(part, part) for part in parts if part)


def _best_run(stretches: Iterable[Stretch]) -> Stretch:
    """The neighbours with the highest total gain, joined."""
    best = run = None
    for stretch in stretches:
        run = (
            Stretch(run.start, stretch.end, run.gain + stretch.gain)
            if run and run.gain > 0
            else stretch
        )
        if best is None or run.gain > best.gain:
            best = run
    assert best
    return best

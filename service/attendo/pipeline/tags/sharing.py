"""Shares a translated sentence among the cues, or other stretches, that its source ran over."""

from collections.abc import Iterator, Sequence

import numpy as np

from attendo.engine.runtime import Array
from attendo.pipeline.tags.regions import Region
from attendo.text.breaks import find_breaks

DRIFT = 0.12
"""What it costs, in misplaced words, for a cut to lie a character away from its share of the
length. It is a little under a word for a word: a cue's time on screen cannot grow."""


def share_out(region: Region, places: Sequence[int], translation: str) -> Iterator[int]:
    """A cut for each place of the source, in order. Each leaves the fewest words on the wrong side
    of it, stays near its share of the length, and follows a clause if it can."""
    source, target = region.source, region.target
    breaks = list(find_breaks(translation[target.start : target.end]))
    cuts = np.array([each.place for each in breaks])
    quality = np.array([each.quality for each in breaks])
    scale = (target.end - target.start) / (source.end - source.start)
    first, cut = 0, target.end
    for index, place in enumerate(places):
        if first < len(cuts) and not (index and place == places[index - 1]):
            cost = DRIFT * abs(cuts - (place - source.start) * scale) - quality
            cost += _misplaced_words(region, place, cuts)
            last = max(first + 1, len(cuts) - (len(places) - index - 1))  # later cues need words
            first += int(cost[first:last].argmin()) + 1
            cut = target.start + int(cuts[first - 1])
        elif index and place != places[index - 1]:
            cut = target.end
        yield cut


def _misplaced_words(region: Region, place: int, cuts: Array) -> Array:
    """For each cut, give or take a constant."""
    if region.words is None or not region.words.weights.size:
        return np.zeros(len(cuts))
    source, target, weights, _ = region.words
    later = np.array([word.start >= place for word in source])
    belongs_later = weights[:, later].sum(axis=1) / (weights.sum(axis=1) + 1e-9)
    costs = np.concatenate([[0], np.cumsum(2 * belongs_later - 1)])
    misplaced: Array = costs[np.searchsorted([word.start for word in target], cuts)]
    return misplaced

"""Pairs the items of two versions of a sequence, in order.

This is patience diff, with a weighted alignment between its anchors. difflib can only tell equal
from unequal, and a corrected paragraph has to be told from one that was added beside it.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from attendo.core.errors import TooLarge

Likeness = Callable[[str, str], float]
"""What pairing two items is worth. 0 forbids it."""

SLACK = 30
"""How far a pair may stray beyond what the difference in length explains."""
MOST_COMPARISONS = 3_000_000
"""A few seconds' worth."""


def match(old: Sequence[str], new: Sequence[str], likeness: Likeness) -> dict[int, int]:
    """From places in `new` to places in `old`."""
    anchors = _anchors(old, new)
    pairs = {j: i for i, j in anchors}
    for (i, j), (end_i, end_j) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        i, j = i + 1, j + 1
        while i < end_i and j < end_j and old[i] == new[j]:
            pairs[j] = i
            i, j = i + 1, j + 1
        pairs |= {j + b: i + a for a, b in _align(old[i:end_i], new[j:end_j], likeness)}
    return pairs


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest series of items that each side has once, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: i for i, item in enumerate(old) if in_old[item] == in_new[item] == 1}
    ends: list[tuple[int, int]] = []  # of the best series of each length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((places[item], j) for j, item in enumerate(new) if item in places):
        length = bisect_left(ends, pair)
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    series, last = [], ends[-1] if ends else None
    while last:
        series.append(last)
        last = before[last]
    return series[::-1]


def _align(old: Sequence[str], new: Sequence[str], likeness: Likeness) -> Iterator[tuple[int, int]]:
    """The pairs of the highest total worth. Where that leaves a choice, the earliest."""
    growth = len(new) - len(old)
    low, high = min(0, growth) - SLACK, max(0, growth) + SLACK
    if len(old) * min(len(new), high - low) > MOST_COMPARISONS:
        raise TooLarge("It has changed too much to be matched with its last version.")
    best: list[dict[int, float]] = [{} for _ in range(len(old) + 1)]  # for old[i:] and new[j:]
    for i in reversed(range(len(old))):
        row, below = best[i], best[i + 1]
        for j in reversed(range(max(0, i + low), min(len(new), i + high))):
            paired = likeness(old[i], new[j]) + below.get(j + 1, 0)
            row[j] = max(paired, below.get(j, 0), row.get(j + 1, 0))
    i = j = 0
    while j in best[i]:
        worth = likeness(old[i], new[j])
        if worth and best[i][j] == worth + best[i + 1].get(j + 1, 0):
            yield i, j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1].get(j, 0):
            i += 1
        else:
            j += 1

"""Adds a new domain's words to a shortlist, which would otherwise keep the model from them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from attendo.core.arrays import Array
from attendo_model.training.batches import Example

MOST_ADDED = 24
"""To one source token's candidates, of which Mozilla gives 50. Each slows decoding a little."""


def extend(shortlist: Array, examples: Sequence[Example]) -> Array:
    """A target token that a sentence is not offered goes to the source token that it most often
    stands with, by Dice's coefficient. So it seldom burdens text that has no use for it.
    """
    sentences = [(set(example.source), set(example.target)) for example in examples]
    missing = [target.difference(shortlist[[*source]].flat) for source, target in sentences]
    wanted = set().union(*missing)
    in_sources = Counter(token for source, _ in sentences for token in source)
    in_targets = Counter(token for _, target in sentences for token in target)
    together = Counter(
        both for source, target in sentences for both in product(source, target & wanted)
    )

    def dice(giver: int, token: int) -> float:
        return 2 * together[giver, token] / (in_sources[giver] + in_targets[token])

    needs: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for (source, _), tokens in zip(sentences, missing, strict=True):
        for token in tokens:
            strength, giver = max((dice(giver, token), giver) for giver in source)
            needs[giver][token] += strength  # type: ignore[assignment]

    added = np.repeat(shortlist[:, :1], MOST_ADDED, axis=1)  # a repeat adds no candidate
    for giver, counts in needs.items():
        best = [token for token, _ in counts.most_common(MOST_ADDED)]
        added[giver, : len(best)] = best
    return np.concatenate([shortlist, added], axis=1)

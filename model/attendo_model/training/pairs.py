"""What training is given: sentences, each with its translation."""

import random

from attendo.core.errors import AttendoError

Pairs = list[tuple[str, str]]

HELD_OUT = 0.1
"""The largest share of the sources that validation may take."""


class TrainingError(AttendoError):
    """Training cannot go on. The message says why."""


def hold_out(pairs: Pairs, most: int) -> tuple[Pairs, Pairs]:
    """For training and for validation. A source that is repeated is never in both."""
    by_source = {source.casefold(): (source, target) for source, target in pairs}
    if not (count := min(most, int(HELD_OUT * len(by_source)))):
        raise TrainingError(
            f"{len(by_source)} different sentences are too few to hold any out for validation. "
            "Give more, or give --valid."
        )
    held = {key: by_source[key] for key in random.Random(0).sample(list(by_source), count)}
    return [pair for pair in pairs if pair[0].casefold() not in held], list(held.values())

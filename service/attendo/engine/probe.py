"""A few fixed inputs, whose results show whether a bundle still computes what it did when made.

Checksums cannot see a device or a library that computes wrongly.
"""

import numpy as np

from attendo.core.bundle import damaged
from attendo.engine.runner import ModelRunner
from attendo.engine.search import Beam

SOURCES = (5, 9, 7), (11, 6, 8, 10, 12), (13,), (8, 14, 5, 6)
"""Tokens that every vocabulary has."""

TOLERANCE = 0.5
"""Of the mean difference. Other rounding moves it by under 0.1, and wrong weights by several."""


def probe(model: ModelRunner) -> list[float]:
    """The log-probability of the likeliest first token, for each of the sources."""
    manifest = model.manifest
    frame = manifest.frame(*manifest.pairs[0])
    state = model.new_state(slots=len(SOURCES), beam_size=manifest.tuning.beam_size)
    state.admit(dict(enumerate(map(frame.around, SOURCES))))
    start = [Beam(frame.before_target[:1], 0.0, 0)]
    found = state.step(dict.fromkeys(range(len(SOURCES)), start))
    return [round(scores[0], 4) for scores in found.log_probabilities]


def check_probe(model: ModelRunner) -> None:
    """A bundle of format 1 recorded none, and only has to give numbers."""
    found = probe(model)
    if not np.abs(np.subtract(found, model.manifest.probe or found)).mean() <= TOLERANCE:
        cause = f"on {model.sessions.device}, it does not give the results that it was made with"
        raise damaged(model.sessions.bundle.folder, cause)

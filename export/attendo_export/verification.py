"""Checks a new bundle against the PyTorch network, through the engine that will serve it."""

from collections.abc import Sequence

import numpy as np
import torch

from attendo.core.bundle import Bundle, Precision
from attendo.core.errors import ModelError
from attendo.engine.backends.transformer import GREEDY_FROM
from attendo.engine.runner import ModelRunner
from attendo.engine.runtime import Array
from attendo.engine.search import Beam
from attendo_export.calibration import random_pairs
from attendo_model.checkpoint import Checkpoint

SAMPLES = 2 * GREEDY_FROM
"""Enough for most steps to use the greedy graph, where there is one."""

TOLERANCE: dict[Precision, float] = {"float32": 1e-3, "float16": 0.05, "int8": 0.6}
"""Of the mean error in log-probability. A wrong graph is off by several units."""


def verify(bundle: Bundle, checkpoint: Checkpoint) -> float:
    """The mean error in the log-probabilities of the likeliest tokens, if it is acceptable."""
    network, model = checkpoint.network, ModelRunner(bundle)
    sources, targets = zip(*random_pairs(checkpoint, SAMPLES), strict=True)
    expected = [  # each [target, vocabulary]
        network.output(network(torch.tensor(s), torch.tensor(t)).states).log_softmax(-1).numpy()
        for s, t in zip(sources, targets, strict=True)
    ]

    reading_errors = []
    for source, target, scores in zip(sources, targets, expected, strict=True):
        states = model.read(source, target).states
        found = model.log_probabilities(states, scores.argmax(axis=1).tolist())
        reading_errors += (found - scores.max(axis=1)).tolist()

    decoding_errors = (_decode(model, width, sources, targets, expected) for width in (1, 2))
    error = float(np.max([np.abs(errors).mean() for errors in (reading_errors, *decoding_errors)]))
    precision = bundle.manifest.precision
    if not error <= TOLERANCE[precision]:  # NaN fails too
        remedy = " Export it with --precision float32." if precision != "float32" else ""
        raise ModelError(
            f"In {precision}, the exported model's log-probabilities differ from PyTorch's by "
            f"{error:.3g} on average; {TOLERANCE[precision]} is allowed.{remedy}"
        )
    return error


def _decode(
    model: ModelRunner,
    beam_size: int,
    sources: Sequence[list[int]],
    targets: Sequence[list[int]],
    expected: Sequence[Array],
) -> list[float]:
    """The errors while the decoder is fed `targets` a step at a time."""
    errors = []
    batch = model.new_state(slots=SAMPLES, beam_size=beam_size)
    batch.admit(dict(enumerate(sources)))
    for position in range(max(map(len, targets))):
        beams = {
            slot: [Beam(tuple(target[: position + 1]), 0.0, 0)]
            for slot, target in enumerate(targets)
            if position < len(target)
        }
        for slot, tokens, scores in zip(beams, *batch.step(beams), strict=True):
            errors += (scores - expected[slot][position, tokens]).tolist()
    return errors

"""Checks a new bundle against the PyTorch network, through the engine that will serve it."""

from collections.abc import Callable, Sequence
from functools import cache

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

Tokens = tuple[int, ...]

SAMPLES = 2 * GREEDY_FROM
"""Enough for most steps to use the greedy graph, where there is one."""

TOLERANCE: dict[Precision, float] = {"float32": 1e-3, "float16": 0.05, "int8": 0.6}
"""Of the mean error in log-probability. A wrong graph is off by several units."""


def verify(bundle: Bundle, checkpoint: Checkpoint) -> float:
    """The mean error in the log-probabilities of the likeliest tokens, if it is acceptable."""
    network, model = checkpoint.network, ModelRunner(bundle)
    sources, targets = (
        list(map(tuple, side)) for side in zip(*random_pairs(checkpoint, SAMPLES), strict=True)
    )

    @cache
    def expected(source: Tokens, target: Tokens) -> Array:
        """[target, vocabulary]."""
        states = network(torch.tensor(source), torch.tensor(target)).states
        scores: Array = network.output(states).log_softmax(-1).numpy()
        return scores

    reading_errors = []
    for source, target in zip(sources, targets, strict=True):
        scores = expected(source, target)
        best, states = scores.argmax(axis=1).tolist(), model.read(source, target).states
        for found in model.score(source, target, best), model.log_probabilities(states, best):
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
    sources: Sequence[Tokens],
    targets: Sequence[Tokens],
    expected: Callable[[Tokens, Tokens], Array],
) -> list[float]:
    """The errors while the decoder is fed `targets` a step at a time.

    A second beam is fed other tokens, and the two change places at every step. So a state or an
    ancestor that is taken from the wrong beam shows.
    """
    errors = []
    state = model.backend.state(model.sessions, SAMPLES, beam_size)
    state.admit(dict(enumerate(sources)))
    paths = [(target, (target[0], *target[:0:-1]))[:beam_size] for target in targets]
    for position in range(max(map(len, targets))):
        fed = {
            slot: pair[:: (-1) ** position] if position else pair[:1]
            for slot, pair in enumerate(paths)
            if position < len(pair[0])
        }
        beams = {
            slot: [
                Beam(path[: position + 1], 0.0, len(pair) - 1 - column if position > 1 else 0)
                for column, path in enumerate(pair)
            ]
            for slot, pair in fed.items()
        }
        rows = (expected(sources[slot], path) for slot, pair in fed.items() for path in pair)
        found = state.step(beams)
        for row, tokens, scores in zip(rows, found.tokens, found.log_probabilities, strict=True):
            errors += (scores - row[position, tokens]).tolist()
    return errors

"""Passes once over a sentence and its translation, for what search does not keep."""

from collections.abc import Sequence

from attendo.core.errors import InvalidRequest
from attendo.core.graphs import ForwardPass
from attendo.engine.runtime import Array
from attendo.registry.served import ModelDirection


def check_attention(direction: ModelDirection) -> None:
    if not direction.model.manifest.network.heads:
        raise InvalidRequest(
            f"{direction.model.name} is a recurrent network without attention, so it has no "
            "weights or alignment to give, and cannot place tags."
        )


def forward_pass(
    direction: ModelDirection, framed: Sequence[int], target: Sequence[int]
) -> ForwardPass[Array, Array]:
    """The pass in which the model gives `target`, its end token included."""
    return direction.model.runner.read(framed, [*direction.frame.before_target, *target[:-1]])


def log_probabilities(
    direction: ModelDirection, framed: Sequence[int], target: Sequence[int]
) -> Array:
    """Of each of `target`, its end token included."""
    return direction.model.runner.score(
        framed, [*direction.frame.before_target, *target[:-1]], target
    )


def alignment_weights(
    direction: ModelDirection, framed: Sequence[int], target: Sequence[int]
) -> Array:
    """Where each of `target` looks: [target, source], from the first token of the text on."""
    check_attention(direction)
    model, frame = direction.model, direction.frame
    first = len(frame.before_target) - 1 + model.manifest.alignment.delay
    weights = model.runner.align(framed, [*frame.before_target, *target])
    return weights[first : first + len(target), len(frame.before_source) :]

"""Each graph's inputs and outputs: the contract between export and the engine.

Export traces a module with these inputs, and gives its results these names. The engine feeds and
reads them by name. Bundles of every released format follow it, so it may only grow.
"""

from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, TypeVar

T = TypeVar("T")
Layers = TypeVar("Layers")

Graph = Literal[
    "encode", "step", "greedy", "shortlist", "output", "score", "states", "read", "align"
]


class Input(NamedTuple):
    """An axis with a name may have any length, unless the network fixes it (`width`, `heads`)."""

    axes: tuple[str | int, ...]
    type: str = "int64"


@dataclass(frozen=True)
class Signature:
    inputs: dict[str, Input]
    outputs: tuple[str, ...]
    caches: tuple[str, ...] = field(default=(), kw_only=True)
    """Each kind of key/value cache adds its `cache_buffers` as inputs, and `updated` outputs."""
    read_only: bool = field(default=False, kw_only=True)
    """The caches are only read, and have no outputs."""
    carried: tuple[str, ...] = field(default=(), kw_only=True)
    """If any, the graph is a loop of at most `steps` rounds, which hand these inputs on."""


CACHE_AXES = "slots", "heads", "capacity", "head_size"


def cache_buffers(kind: str, layers: int) -> list[str]:
    return [f"{kind}_{part}_{layer}" for layer in range(layers) for part in ("keys", "values")]


def updated(buffer: str) -> str:
    """The output that is bound to the same memory as an input, and so changes it in place."""
    return f"{buffer}_updated"


class ForwardPass(NamedTuple, Generic[T, Layers]):
    """What a network makes of a source and its translation. PyTorch may add a batch axis."""

    states: T  # [target, width]
    encoder_attention: Layers  # for each layer, [heads, source, source]
    decoder_attention: Layers  # for each layer, [heads, target, target]
    cross_attention: Layers  # for each layer, [heads, target, source]


_PER_TOKEN, _PER_SLOT = Input(("tokens",)), Input(("slots",), "int32")
_STATES = Input(("tokens", "width"), "float32")
_PAIR = {"source": Input(("source",)), "target": Input(("target",))}

COMMON: dict[Graph, Signature] = {
    "output": Signature({"states": _STATES, "count": Input((1,))}, ("best_tokens", "best_scores")),
    "score": Signature({"states": _STATES, "given": _PER_TOKEN}, ("scores",)),
    "states": Signature(_PAIR, ("states",)),  # format 1 has only `read`
    "read": Signature(_PAIR, ForwardPass._fields),
    "align": Signature(_PAIR, ("attention",)),
}

_TRANSFORMER_STEP = Signature(
    {
        "tokens": _PER_TOKEN,
        "positions": _PER_TOKEN,
        "grid": Input(("slots", "beams")),
        "cells": _PER_TOKEN,
        "counts": _PER_SLOT,
        "entries": _PER_SLOT,
        "source_lengths": _PER_SLOT,
        "distances": Input(("slots", "beams", "span"), "int32"),
    },
    ("states",),
    caches=("self", "cross"),
)

TRANSFORMER: dict[Graph, Signature] = {
    **COMMON,
    "encode": Signature(
        {
            "tokens": _PER_TOKEN,
            "positions": _PER_TOKEN,
            "grid": Input(("sentences", "longest")),
            "cells": _PER_TOKEN,
            "lengths": Input(("sentences",), "int32"),
            "slots": _PER_TOKEN,
        },
        (),
        caches=("cross",),
    ),
    "step": _TRANSFORMER_STEP,
    "greedy": _TRANSFORMER_STEP,  # optional
}

RECURRENT: dict[Graph, Signature] = {
    **COMMON,
    "encode": Signature({"source": Input(("source",))}, ("memory", "state")),
    "step": Signature(
        {
            "tokens": Input(("beams",)),
            "state": Input(("layers", "beams", "width"), "float32"),
            "memory": Input(("beams", "source", "width"), "float32"),
            "mask": Input(("beams", "source"), "bool"),
        },
        ("states", "next_state"),
    ),
}

_PER_ROW = Input(("slots",))
_CANDIDATES = Input(("slots", "candidates"), "float32")

SSRU: dict[Graph, Signature] = {
    **COMMON,
    "encode": TRANSFORMER["encode"],
    "step": Signature(
        {
            "tokens": _PER_TOKEN,
            "positions": _PER_TOKEN,
            "grid": Input(("slots", "beams")),
            "cells": _PER_TOKEN,
            "source_lengths": _PER_SLOT,
            "state": Input(("decoder_layers", "tokens", "width"), "float32"),
        },
        ("states", "next_state"),
        caches=("cross",),
        read_only=True,
    ),
    # These two are optional, and come together.
    "shortlist": Signature(
        {"candidates": Input(("slots", "candidates"))}, ("weights", "scales", "biases")
    ),
    "greedy": Signature(
        {
            "tokens": _PER_ROW,
            "positions": _PER_ROW,
            "state": Input(("decoder_layers", "slots", "width"), "float32"),
            "ended": Input(("slots",), "bool"),
            "end_token": Input((1,)),
            "padding": Input(("slots", 1, 1, "cross_capacity"), "float32"),
            "candidates": Input(("slots", "candidates")),
            "weights": Input(("slots", "width", "candidates"), "int8"),
            "scales": _CANDIDATES,
            "biases": _CANDIDATES,
        },
        # After the carried values, each round's: [steps, slots] and [steps, slots, cross_capacity].
        (
            "last_tokens",
            "next_positions",
            "next_state",
            "now_ended",
            "written",
            "scores",
            "aligned",
        ),
        caches=("cross",),
        read_only=True,
        carried=("tokens", "positions", "state", "ended"),
    ),
}

"""Picks out the attention weights that a request asks for."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from attendo.engine.runtime import Array
from attendo.errors import InvalidRequest, TooLarge
from attendo.models.served import Leg
from attendo.schema import AttentionKind, AttentionOptions, SentenceAttention, Tensor
from attendo.text.protection import Span

Wanted = AttentionOptions | Literal[True]

DECIMALS = 7


class Weights(NamedTuple):
    """A `SentenceAttention` whose place in the texts is not known yet."""

    source_tokens: list[str]
    target_tokens: list[str]
    decoder_tokens: list[str] | None
    attention: dict[AttentionKind, Tensor]

    def at(self, source: Span, target: Span) -> SentenceAttention:
        return SentenceAttention.model_construct(  # validation would copy every weight
            source_span=tuple(source), target_span=tuple(target), **self._asdict()
        )


def check_size(wanted: Wanted, sentences: Iterable[tuple[Leg, int]], limit: int) -> None:
    """Before any decoding, so each translation is taken to have as many tokens as its source."""
    values = 0
    for leg, tokens in sentences:
        values += _matrices(wanted, leg) * tokens**2
        if values > limit:
            raise TooLarge(
                f"The response would hold more than {limit:,} attention weights. Send less text, "
                "or ask for fewer kinds or layers, or for the mean of the heads."
            )


def weigh(wanted: Wanted, leg: Leg, source: Sequence[int], target: Sequence[int]) -> Weights:
    """`source` is framed, and `target` has its end token."""
    pieces, prefix = leg.model.writer.pieces, leg.frame.before_target
    decoder_tokens = None
    weights: dict[AttentionKind, Array]
    if wanted is True:
        # The tokens that name the task say nothing about the sentence.
        matrix = leg.attend(source, target) + 1e-12
        weights = {"cross": (matrix / matrix.sum(axis=1, keepdims=True))[None, None]}
        source = source[len(leg.frame.before_source) :]
    else:
        reading = leg.read(source, target)
        weights = {kind: _select(getattr(reading, kind), wanted) for kind in wanted.kinds}
        target = [*prefix[1:], *target]
        if "decoder" in weights:
            decoder_tokens = pieces([prefix[0], *target[:-1]])
    return Weights(
        source_tokens=leg.model.reader.pieces(source),
        target_tokens=pieces(target),
        decoder_tokens=decoder_tokens,
        attention={kind: _rounded(tensor) for kind, tensor in weights.items()},
    )


def _matrices(wanted: Wanted, leg: Leg) -> int:
    leg.check_attention()
    if wanted is True:
        return 1
    network, layers = leg.model.manifest.network, 0
    for kind in wanted.kinds:
        if network.kind == "recurrent" and kind != "cross":
            raise InvalidRequest(f"{leg.model.name} is recurrent, and has only cross-attention.")
        depth = network.encoder_layers if kind == "encoder" else network.decoder_layers
        chosen = range(depth) if wanted.layers == "all" else wanted.layers
        if not all(0 <= layer < depth for layer in chosen):
            raise InvalidRequest(
                f"{leg.model.name} has {kind} attention in layers 0 to {depth - 1}."
            )
        layers += len(chosen)
    return layers * (network.heads if wanted.heads == "all" else 1)


def _select(weights: Array, wanted: AttentionOptions) -> Array:
    """[layers, heads, queries, keys], both given and returned."""
    if wanted.layers != "all":
        weights = weights[wanted.layers]
    return weights.mean(axis=1, keepdims=True) if wanted.heads == "mean" else weights


def _rounded(weights: Array) -> Tensor:
    """Digits past float32's precision would only double the size of the response."""
    rounded: Tensor = weights.astype(np.float64).round(DECIMALS).tolist()
    return rounded

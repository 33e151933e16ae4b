"""Multi-head attention.

Layers project their input and pass it to an `Attend`, which knows what each token may look at.
The two here see whole sentences. Export brings others that read a key/value cache, so the
layers are written once.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from attendo_model.config import TransformerConfig

Attend = Callable[[int, Tensor], Tensor]
"""From a layer's index and its projections to the mixed values, [..., tokens, attention_width]."""

MASKED = -1e9
"""The bias that hides a key. It is finite, so that a row of padding does not turn into NaN."""


def mask_bias(visible: Tensor) -> Tensor:
    return torch.where(visible, 0.0, MASKED)


def split_heads(x: Tensor, config: TransformerConfig) -> Tensor:
    """[..., tokens, attention_width] to [..., heads, tokens, head_size]."""
    return x.unflatten(-1, (config.heads, config.head_size)).transpose(-3, -2)


def scaled_dot_product(
    query: Tensor,  # [..., heads, queries, head_size]
    key: Tensor,  # [..., heads, keys, head_size]
    value: Tensor,  # [..., heads, keys, head_size]
    bias: Tensor,  # [..., heads, queries, keys], broadcast
    scale: float,
) -> tuple[Tensor, Tensor]:
    """The mixed values [..., queries, attention_width], and the weights that mixed them."""
    scores = query @ key.transpose(-2, -1) * scale + bias
    weights = scores.softmax(dim=-1)  # [..., heads, queries, keys]
    return (weights @ value).transpose(-3, -2).flatten(-2), weights


class SelfAttention:
    """Tokens look at the tokens of their own sentence. Keeps each layer's weights."""

    def __init__(self, config: TransformerConfig, bias: Tensor) -> None:
        self.config = config
        self.bias = bias
        self.weights: list[Tensor] = []

    def __call__(self, layer: int, projected: Tensor) -> Tensor:
        query, key, value = (split_heads(x, self.config) for x in self.unpack(layer, projected))
        scale = self.config.attention_scale
        mixed, weights = scaled_dot_product(query, key, value, self.bias, scale)
        self.weights.append(weights)
        return mixed

    def unpack(self, layer: int, projected: Tensor) -> Sequence[Tensor]:
        return projected.chunk(3, dim=-1)


class CrossAttention(SelfAttention):
    """Target tokens bring the queries; the keys and values are the source's."""

    def __init__(self, config: TransformerConfig, bias: Tensor, memory: Sequence[Tensor]) -> None:
        super().__init__(config, bias)
        self.memory = memory  # for each layer, [..., source, 2 * attention_width]

    def unpack(self, layer: int, projected: Tensor) -> Sequence[Tensor]:
        return projected, *self.memory[layer].chunk(2, dim=-1)

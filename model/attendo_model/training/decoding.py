"""Feeds a decoder one token at a time, and keeps what earlier tokens have left."""

from collections.abc import Sequence

import torch
from torch import Tensor

from attendo_model import ssru
from attendo_model.attention import CrossAttention, SelfAttention, mask_bias
from attendo_model.checkpoint import Network
from attendo_model.config import TransformerConfig
from attendo_model.positions import bias_between
from attendo_model.recurrent import Recurrent
from attendo_model.transformer import Transformer


class _CachedAttention(SelfAttention):
    """Adds the new token's keys and values to each layer's `past`."""

    def __init__(self, config: TransformerConfig, bias: Tensor, past: dict[int, Tensor]) -> None:
        super().__init__(config, bias)
        self.past = past

    def unpack(self, layer: int, projected: Tensor) -> Sequence[Tensor]:
        query, new = projected.tensor_split([self.config.attention_width], dim=-1)
        self.past[layer] = torch.cat([self.past.get(layer, new[:, :0]), new], dim=1)
        return query, *self.past[layer].chunk(2, dim=-1)


class TransformerDecoding:
    def __init__(self, network: Transformer, source: Tensor, mask: Tensor) -> None:
        self._network = network
        self._padding = mask_bias(mask)[:, None, None, :]
        positions = torch.arange(source.shape[1], device=source.device)
        order = bias_between(network.encoder.positions.bias_table(), positions)
        attend = SelfAttention(network.config, order + self._padding)
        self._memory = network.encode(source, positions, attend)
        self._past: dict[int, Tensor] = {}  # by layer: keys and values, or an SSRU's cell

    def step(self, tokens: Tensor, position: int) -> Tensor:
        """[sentences] to the states [sentences, width] that the output layer scores."""
        network, config = self._network, self._network.config
        positions = torch.arange(position + 1, device=tokens.device)
        order = bias_between(network.decoder.positions.bias_table(), positions)[:, -1:]
        cached = _CachedAttention(config, order, self._past)
        within = self._carry if config.decoder == "ssru" else cached
        across = CrossAttention(config, self._padding, self._memory)
        return network.decode(tokens[:, None], positions[-1:], within, across)[:, 0]

    def keep(self, rows: Tensor) -> None:
        self._padding = self._padding[rows]
        self._memory = [memory[rows] for memory in self._memory]
        self._past = {layer: past[rows] for layer, past in self._past.items()}

    def _carry(self, layer: int, projected: Tensor) -> Tensor:
        self._past[layer] = ssru.advance(self._past.get(layer, torch.zeros(())), projected)
        return self._past[layer]


class RecurrentDecoding:
    def __init__(self, network: Recurrent, source: Tensor, mask: Tensor) -> None:
        self._network, self._mask = network, mask
        self._memory, self._state = network.encode(source, mask)

    def step(self, tokens: Tensor, position: int) -> Tensor:
        given = tokens[:, None], self._state, self._memory, self._mask
        states, self._state, _ = self._network.decode(*given)
        return states[:, 0]

    def keep(self, rows: Tensor) -> None:
        self._mask, self._memory = self._mask[rows], self._memory[rows]
        self._state = self._state[:, rows]


def start_decoding(
    network: Network, source: Tensor, mask: Tensor
) -> TransformerDecoding | RecurrentDecoding:
    if isinstance(network, Recurrent):
        return RecurrentDecoding(network, source, mask)
    return TransformerDecoding(network, source, mask)

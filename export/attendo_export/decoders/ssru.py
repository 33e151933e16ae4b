"""The graphs of a Transformer whose decoder has an SSRU. Its encoder's is the Transformer's."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from attendo.core.bundle import Architecture, Manifest, Precision
from attendo.core.graphs import Graph
from attendo_export.decoders import transformer
from attendo_export.fixed_scales import FixedOutput, fix_scales, measure
from attendo_export.halving import halve
from attendo_export.kernels import FusedKernel, StandardKernel
from attendo_export.operators import operator, take_rows
from attendo_model import ssru
from attendo_model.attention import mask_bias, scaled_dot_product, split_heads
from attendo_model.config import TransformerConfig
from attendo_model.transformer import Transformer


def _decode(
    network: Transformer,
    tokens: Tensor,  # [rows]
    positions: Tensor,  # [rows]
    state: Tensor,  # [layers, rows, width]
    attend_source: Callable[[int, Tensor], Tensor],
) -> tuple[Tensor, Tensor]:
    """The states [rows, width] that the output layer scores, and the next `state`."""
    cells = list(state.unbind())

    def carry(layer: int, projected: Tensor) -> Tensor:
        cells[layer] = ssru.advance(cells[layer], projected)
        return cells[layer]

    return network.decode(tokens, positions, carry, attend_source), torch.stack(cells)


class Step(nn.Module):
    """Feeds the decoder one token for each live beam."""

    def __init__(self, network: Transformer) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        grid: Tensor,
        cells: Tensor,
        source_lengths: Tensor,
        state: Tensor,
        cross_cache: list[Tensor],
    ) -> tuple[Tensor, Tensor]:
        config, capacity = self.network.config, cross_cache[0].shape[2]
        padding = mask_bias(torch.arange(capacity) < source_lengths[:, None, None, None])

        def attend_source(layer: int, query: Tensor) -> Tensor:
            query = split_heads(take_rows(query, grid), config)  # [slots, heads, beams, head_size]
            keys, values = cross_cache[2 * layer : 2 * layer + 2]
            mixed, _ = scaled_dot_product(query, keys, values, padding, config.attention_scale)
            return transformer.pack(mixed, cells)

        return _decode(self.network, tokens, positions, state, attend_source)


class Shortlist(nn.Module):
    """The part of the output layer that scores each sentence's candidates."""

    def __init__(self, network: Transformer) -> None:
        super().__init__()
        self.network = network

    def forward(self, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        output = _output_of(self.network)
        return (
            take_rows(output.rows, candidates).transpose(1, 2),
            take_rows(output.row_scales, candidates),
            take_rows(output.row_biases, candidates),
        )


class GreedyRound(nn.Module):
    """One round of the greedy loop: every sentence writes the likeliest of its candidates."""

    def __init__(self, network: Transformer, alignment_head: tuple[int, int]) -> None:
        super().__init__()
        self.network = network
        self.alignment_head = alignment_head

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        state: Tensor,
        ended: Tensor,
        end_token: Tensor,
        padding: Tensor,
        candidates: Tensor,
        weights: Tensor,
        scales: Tensor,
        biases: Tensor,
        cross_cache: list[Tensor],
    ) -> tuple[Tensor, ...]:
        """Whether to go on, what the next round is handed, and what this one found."""
        config, attention = self.network.config, []

        def attend_source(layer: int, query: Tensor) -> Tensor:
            # With one query for each sentence, its heads need no transposing.
            keys, values = cross_cache[2 * layer : 2 * layer + 2]
            query = query.view(-1, config.heads, 1, config.head_size)
            scores = query @ keys.transpose(2, 3) * config.attention_scale + padding
            attention.append(scores.softmax(dim=-1))  # [rows, heads, 1, capacity]
            return (attention[-1] @ values).view(-1, config.width)

        states, state = _decode(self.network, tokens, positions, state, attend_source)
        rounded = _output_of(self.network).round(states).unsqueeze(1)
        shape = rounded.shape[0], 1, weights.shape[2]
        product = operator("MatMulInteger", rounded, weights, shape=shape, dtype=torch.int32)
        scores = (product.squeeze(1).float() * scales + biases).log_softmax(dim=1)
        best = scores.argmax(dim=1, keepdim=True)
        tokens, score = (each.gather(1, best).squeeze(1) for each in (candidates, scores))

        ended = ended | (tokens == end_token)
        positions = (positions + 1).clamp(max=config.max_positions - 1)
        layer, head = self.alignment_head
        aligned = attention[layer][:, head].squeeze(1)
        return ~ended.all(), tokens, positions, state, ended, tokens.clone(), score, aligned


def _output_of(network: Transformer) -> FixedOutput:
    output = network.get_submodule("output")
    assert isinstance(output, FixedOutput)
    return output


def describe(config: TransformerConfig, precision: Precision, fuse: bool) -> Architecture:
    alike = transformer.describe(config, precision, fuse)
    return alike.model_copy(update={"kind": "ssru", "cache_type": "float32"})


def convert(
    network: Transformer, manifest: Manifest, inputs: dict[str, Tensor]
) -> tuple[Transformer, dict[Graph, nn.Module]]:
    if manifest.precision == "int8":
        network = fix_scales(network, measure(network, inputs))
    elif manifest.precision == "float16":
        network = halve(network, inputs)
    kernel = (FusedKernel if manifest.network.fused else StandardKernel)(network.config)
    modules: dict[Graph, nn.Module] = {
        "encode": transformer.Encode(network, kernel, scales=None),
        "step": Step(network),
    }
    if manifest.precision == "int8" and manifest.alignment.heads:
        modules["shortlist"] = Shortlist(network)
        modules["greedy"] = GreedyRound(network, manifest.alignment.heads[0])
    return network, modules

"""The graphs that run the encoder and the decoder, as modules around the one network.

`attendo.engine.batch` explains the packed layout and the cache that encoding and steps work on.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from attendo_export.calibration import CacheScales
from attendo_export.kernels import Appending, Attended, Cache, FusedKernel, Kernel
from attendo_export.operators import take_rows
from attendo_model.attention import MASKED, mask_bias
from attendo_model.checkpoint import Network
from attendo_model.positions import bias_between
from attendo_model.transformer import Transformer


class Scales(nn.Module):
    """Joins one kind of cache's buffers to their scales, if it has any."""

    def __init__(self, scales: Tensor | None) -> None:
        super().__init__()
        self.scales = nn.ParameterList([] if scales is None else scales.flatten(0, 1).unbind())

    def forward(self, buffers: Sequence[Tensor]) -> list[Cache]:
        scales = list(self.scales)
        return [Cache(*buffers[i : i + 2], *scales[i : i + 2]) for i in range(0, len(buffers), 2)]


def pack(mixed: Tensor, cells: Tensor) -> Tensor:
    """From the grid [sentences, columns, width] back to [tokens, width]."""
    return take_rows(mixed.view(-1, mixed.shape[-1]), cells)


def buffers_of(caches: Sequence[Cache]) -> list[Tensor]:
    return [buffer for cache in caches for buffer in (cache.keys, cache.values)]


class Encode(nn.Module):
    """Encodes new sentences, and writes their keys and values into their slots."""

    def __init__(self, network: Transformer, kernel: Kernel, scales: CacheScales | None) -> None:
        super().__init__()
        self.network = network
        self.kernel = kernel
        self.bias_table = nn.Buffer(network.encoder.positions.bias_table())
        self.cross_caches = Scales(scales.cross_attention if scales else None)

    def forward(
        self,
        tokens: Tensor,  # [tokens]
        positions: Tensor,  # [tokens]
        grid: Tensor,  # [sentences, longest]
        cells: Tensor,  # [tokens]
        lengths: Tensor,  # [sentences]
        slots: Tensor,  # [tokens]
        cross: list[Tensor],
    ) -> list[Tensor]:
        bias = bias_between(self.bias_table, torch.arange(grid.shape[1]))[None]

        def attend(_: int, projected: Tensor) -> Tensor:
            return pack(self.kernel.whole(take_rows(projected, grid), lengths, bias), cells)

        memory = self.network.encode(tokens, positions, attend)
        return buffers_of([
            cache.write(slots, positions, *keys_and_values.chunk(2, dim=-1))
            for cache, keys_and_values in zip(self.cross_caches(cross), memory, strict=True)
        ])  # fmt: skip


class Step(nn.Module):
    """Feeds the decoder one token for each live beam."""

    def __init__(self, network: Transformer, kernel: Kernel, scales: CacheScales | None) -> None:
        super().__init__()
        self.network = network
        self.kernel = kernel
        table = network.decoder.positions.bias_table()
        by_distance = table[: len(table) // 2 + 1].flip(0)
        # The last row is the mask, and index -1 finds it.
        self.bias_table = nn.Buffer(torch.cat([by_distance, torch.full_like(table[:1], MASKED)]))
        self.self_caches = Scales(scales.self_attention if scales else None)
        self.cross_caches = Scales(scales.cross_attention if scales else None)

    def forward(
        self,
        tokens: Tensor,  # [tokens]
        positions: Tensor,  # [tokens]
        grid: Tensor,  # [slots, beams]
        cells: Tensor,  # [tokens]
        counts: Tensor,  # [slots]: live beams
        entries: Tensor,  # [slots]: in the self-attention cache, counting this step's
        source_lengths: Tensor,  # [slots]
        distances: Tensor,  # [slots, beams, span]: back to each entry; negative if no ancestor
        own: list[Tensor],
        cross: list[Tensor],
    ) -> list[Tensor]:
        self_caches, cross_caches = self.self_caches(own), self.cross_caches(cross)
        # CUDA has no Clip for int32.
        order = take_rows(self.bias_table, distances.long().clamp(-1, len(self.bias_table) - 2))
        target = Appending(counts, (entries - 1).clamp(min=0), order.permute(0, 3, 1, 2))
        padding = mask_bias(torch.arange(cross[0].shape[2]) < source_lengths[:, None, None, None])
        source = Appending(
            counts, source_lengths + counts - 1, padding.expand(-1, 1, grid.shape[1], -1)
        )

        def attend_self(layer: int, projected: Tensor) -> Tensor:
            laid_out = take_rows(projected, grid)
            mixed, self_caches[layer] = self.kernel.cached(laid_out, self_caches[layer], target)
            return pack(mixed, cells)

        def attend_source(layer: int, query: Tensor) -> Tensor:
            mixed, cross_caches[layer] = self.to_source(query, grid, cross_caches[layer], source)
            return pack(mixed, cells)

        states = self.network.decode(tokens, positions, attend_self, attend_source)
        return [states, *buffers_of(self_caches), *buffers_of(cross_caches)]

    def to_source(self, query: Tensor, grid: Tensor, cache: Cache, step: Appending) -> Attended:
        # The kernel insists on appending, so it gets zeros, which the bias hides.
        padded = nn.functional.pad(query, (0, 2 * query.shape[1]))
        return self.kernel.cached(take_rows(padded, grid), cache, step)


class GreedyStep(Step):
    """`Step` for one beam a slot. It gives the same result, with half of cross-attention's time."""

    kernel: FusedKernel

    def to_source(self, query: Tensor, grid: Tensor, cache: Cache, step: Appending) -> Attended:
        # Masked entries too: one unbroken stretch of memory is read sooner than many short ones.
        last = step.counts * (cache.keys.shape[2] - 1)
        return self.kernel.look(take_rows(query, grid), cache, last, step.bias)


class Read(nn.Module):
    """Passes once over a source and its translation, and returns all the attention weights."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, source: Tensor, target: Tensor) -> list[Tensor]:
        states, *attention = self.network(source, target)
        return [states, *(torch.stack(kind) if kind else states[:0] for kind in attention)]


class Align(nn.Module):
    """The mean of some cross-attention heads. Tracing leaves out the layers above them."""

    def __init__(self, network: Network, heads: Sequence[tuple[int, int]]) -> None:
        super().__init__()
        self.network = network
        self.heads = heads

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        cross = self.network(source, target).cross_attention
        return torch.stack([cross[layer][head] for layer, head in self.heads]).mean(dim=0)

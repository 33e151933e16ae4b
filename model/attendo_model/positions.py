"""Word order: a vector added to each token, or a bias added to each attention score."""

import math

import torch
from torch import Tensor, nn

from attendo.core.sinusoids import sinusoids
from attendo_model.config import TransformerConfig


class Positions(nn.Module):
    """Knows no order. Each scheme overrides one of the two methods."""

    reach = 0
    """Keys farther from the query than this all get the same bias."""

    def forward(self, embedded: Tensor, positions: Tensor) -> Tensor:
        """[..., tokens, width] and [..., tokens] to [..., tokens, width]."""
        return embedded

    def bias_table(self) -> Tensor:
        """[2 * reach + 1, heads or 1], by key position minus query position, from -reach."""
        return torch.zeros(1, 1)


def bias_between(table: Tensor, positions: Tensor) -> Tensor:
    """Look up every pair of `positions` [tokens] in a bias table: [heads or 1, query, key]."""
    reach = table.shape[0] // 2
    offsets = positions[None, :] - positions[:, None]
    return nn.functional.embedding(offsets.clamp(-reach, reach) + reach, table).permute(2, 0, 1)


class SinusoidalPositions(Positions):
    table: Tensor

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        positions = range(config.first_position, config.first_position + config.max_positions)
        table = torch.tensor(sinusoids(positions, config.width, endpoint=config.sinusoid_endpoint))
        self.register_buffer("table", table, persistent=False)

    def forward(self, embedded: Tensor, positions: Tensor) -> Tensor:
        return embedded + nn.functional.embedding(positions, self.table)


class LearnedPositions(Positions):
    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        # As strong as sinusoids, or the scaled embeddings drown them early in training.
        self.table = nn.Parameter(torch.randn(config.max_positions, config.width) * 0.7)

    def forward(self, embedded: Tensor, positions: Tensor) -> Tensor:
        return embedded + nn.functional.embedding(positions, self.table)


class RelativePositions(Positions):
    """T5's scheme: a learned bias for each head and bucket of distance."""

    buckets: Tensor

    def __init__(self, config: TransformerConfig, *, causal: bool) -> None:
        super().__init__()
        self.reach = config.relative_max_distance
        self.table = nn.Parameter(torch.randn(config.relative_buckets, config.heads) * 0.02)
        offsets = torch.arange(-self.reach, self.reach + 1)
        if causal:
            buckets = self._bucket((-offsets).clamp(min=0), config.relative_buckets)
        else:
            per_side = config.relative_buckets // 2
            buckets = self._bucket(offsets.abs(), per_side) + per_side * (offsets > 0)
        self.register_buffer("buckets", buckets, persistent=False)

    def bias_table(self) -> Tensor:
        return self.table[self.buckets]

    def _bucket(self, distances: Tensor, count: int) -> Tensor:
        """Half of the buckets hold one distance each; the others widen logarithmically."""
        near = count // 2
        fraction = torch.log(distances.clamp(min=near) / near) / math.log(self.reach / near)
        far = (near + (fraction * (count - near)).long()).clamp(max=count - 1)
        return torch.where(distances < near, distances, far)


def make_positions(config: TransformerConfig, *, causal: bool) -> Positions:
    match config.positions:
        case "sinusoidal":
            return SinusoidalPositions(config)
        case "learned":
            return LearnedPositions(config)
        case "relative":
            return RelativePositions(config, causal=causal)

"""The graphs that pass once over a source and its translation, for any kind of network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from attendo_model.checkpoint import Network


class Read(nn.Module):
    """Passes once over a source and its translation, and returns all the attention weights."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, source: Tensor, target: Tensor) -> list[Tensor]:
        states, *attention = self.network(source, target)
        return [states, *(torch.stack(kind) if kind else states[:0] for kind in attention)]


class States(Read):
    """`Read` without the weights, which take far more memory than the pass itself."""

    def forward(self, source: Tensor, target: Tensor) -> list[Tensor]:
        return [self.network(source, target).states]


class Align(nn.Module):
    """The mean of some cross-attention heads. Tracing leaves out the layers above them."""

    def __init__(self, network: Network, heads: Sequence[tuple[int, int]]) -> None:
        super().__init__()
        self.network = network
        self.heads = heads

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        cross = self.network(source, target).cross_attention
        return torch.stack([cross[layer][head] for layer, head in self.heads]).mean(dim=0)

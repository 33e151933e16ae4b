"""The blocks that both stacks are made of. All of them map [..., width] to [..., width]."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from attendo_model.attention import Attend
from attendo_model.config import Activation, TransformerConfig

ACTIVATIONS: dict[Activation, Callable[[], nn.Module]] = {
    "relu": nn.ReLU,
    "gelu": nn.GELU,
    "gelu_tanh": partial(nn.GELU, approximate="tanh"),
    "swish": nn.SiLU,
}


def make_norm(config: TransformerConfig) -> nn.Module:
    kind = nn.RMSNorm if config.norm == "rms" else nn.LayerNorm
    return kind(config.width, eps=config.norm_epsilon)


class Dropout(nn.Module):
    """Spends a random byte on each value. PyTorch's own takes a seventh of a step on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        if not (self.training and (dropped := min(255, round(256 * self.rate)))):
            return x
        words = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device)
        chance = words.random_(-(2**63), None).view(torch.uint8)[: x.numel()].view(x.shape)
        return x * ((chance >= dropped).to(x.dtype) * (256 / (256 - dropped)))


class Residual(nn.Module):
    """Adds `branch` to its input, with a norm before the branch or after the sum."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.norm_first = config.norm_first
        self.norm = make_norm(config)
        self.dropout = Dropout(config.dropout)

    def add(self, x: Tensor, branch: Callable[[Tensor], Tensor]) -> Tensor:
        if self.norm_first:
            return x + self.dropout(branch(self.norm(x)))
        return self.norm(x + self.dropout(branch(x)))


class AttentionBlock(Residual):
    def __init__(self, config: TransformerConfig, layer: int, *, projections: int) -> None:
        """Self-attention has three projections (query, key, value); cross-attention has one."""
        super().__init__(config)
        self.layer = layer
        self.project = nn.Linear(config.width, projections * config.attention_width, config.biases)
        self.output = nn.Linear(config.attention_width, config.width, config.biases)

    def forward(self, x: Tensor, attend: Attend) -> Tensor:
        return self.add(x, lambda x: self.output(attend(self.layer, self.project(x))))


class RecurrentBlock(Residual):
    """An SSRU. Its `Attend` carries the cell from token to token."""

    def __init__(self, config: TransformerConfig, layer: int) -> None:
        super().__init__(config)
        self.layer = layer
        self.project = nn.Linear(config.width, 2 * config.width)

    def forward(self, x: Tensor, carry: Attend) -> Tensor:
        return self.add(x, lambda x: carry(self.layer, self.project(x)).relu())


class FeedForwardBlock(Residual):
    def __init__(self, config: TransformerConfig, inner_width: int) -> None:
        super().__init__(config)
        self.gated = config.gated
        self.expand = nn.Linear(config.width, inner_width * (1 + config.gated), config.biases)
        self.activation = ACTIVATIONS[config.activation]()
        self.contract = nn.Linear(inner_width, config.width, config.biases)

    def forward(self, x: Tensor) -> Tensor:
        return self.add(x, lambda x: self.contract(self._activate(self.expand(x))))

    def _activate(self, inner: Tensor) -> Tensor:
        if self.gated:
            gate, inner = inner.chunk(2, dim=-1)
            return self.activation(gate) * inner
        return self.activation(inner)


class Layer(nn.Module):
    """Self-attention or an SSRU, then cross-attention in a decoder, then the feed-forward block."""

    def __init__(self, config: TransformerConfig, index: int, *, decoder: bool) -> None:
        super().__init__()
        self.recurrent = decoder and config.decoder == "ssru"
        if self.recurrent:
            self.recurrence = RecurrentBlock(config, index)
        else:
            self.self_attention = AttentionBlock(config, index, projections=3)
        if decoder:
            self.cross_attention = AttentionBlock(config, index, projections=1)
        inner_width = (decoder and config.decoder_feed_forward_width) or config.feed_forward_width
        self.feed_forward = FeedForwardBlock(config, inner_width)

    def forward(self, x: Tensor, attend_self: Attend, attend_source: Attend | None) -> Tensor:
        x = (self.recurrence if self.recurrent else self.self_attention)(x, attend_self)
        if attend_source is not None:
            x = self.cross_attention(x, attend_source)
        return self.feed_forward(x)

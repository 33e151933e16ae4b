"""int8 versions of the network's layers.

Each row of activations has its own scale, so a sentence's result does not depend on its batch.
"""

import copy

import torch
from torch import Tensor, nn

from attendo_export.operators import operator, take_rows
from attendo_model.layers import FeedForwardBlock
from attendo_model.transformer import Transformer

WEIGHT_LIMIT = 64
"""AVX2 adds two u8 × s8 products in 16 bits, and 2 × 255 × 64 is the most that fits."""


def quantize_rows(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """[rows, columns] to integers within ±limit, and each row's scale [rows]."""
    scales = matrix.detach().abs().amax(dim=1).clamp(min=1e-12) / limit
    return (matrix.detach() / scales[:, None]).round().to(torch.int8), scales


class Int8Linear(nn.Module):
    def __init__(
        self, weight: Tensor, bias: Tensor | None = None, *, rectify: bool = False
    ) -> None:
        """With `rectify`, this applies a ReLU first. That is free, and gains a bit of precision."""
        super().__init__()
        weight, scales = quantize_rows(weight, WEIGHT_LIMIT)
        self.rectify = rectify
        self.weight = nn.Buffer(weight.T.contiguous())  # [inputs, outputs]
        self.scales = nn.Buffer(scales)
        self.one = nn.Buffer(torch.ones(()))
        self.zero_point = nn.Buffer(torch.tensor(0 if rectify else 128, dtype=torch.uint8))
        self.bias = bias

    def forward(self, x: Tensor) -> Tensor:
        """[rows, inputs] to [rows, outputs]."""
        product, row_scales = self.unscaled(x)
        y = product * row_scales.unsqueeze(1)
        return y if self.bias is None else y + self.bias

    def unscaled(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The product [rows, outputs], before each row is multiplied by its scale [rows]."""
        if self.rectify:
            row_scales = x.amax(dim=1).relu() * (1 / 255)
            zero_points = None
        else:
            row_scales = x.abs().amax(dim=1) * (1 / 127)
            zero_points = torch.full(x.shape[:1], 128, dtype=torch.uint8)
        quantized = operator(
            "QuantizeLinear", x, row_scales, zero_points, axis=0, shape=x.shape, dtype=torch.uint8
        )
        product = operator(
            "com.microsoft::MatMulIntegerToFloat",
            *(quantized, self.weight, self.one, self.scales, self.zero_point),
            shape=(x.shape[0], self.weight.shape[1]),
        )
        return product, row_scales


class BalancedInt8Linear(Int8Linear):
    """Shares each input channel's size evenly between activations and weights.

    A few channels of the decoder's last states dwarf the others. Quantized as they are, the
    output layer alone would cause nine tenths of t5-small's error.
    """

    def __init__(self, weight: Tensor, states: Tensor) -> None:
        """`states` [samples, inputs] are typical inputs."""
        sizes = states.square().mean(dim=0).sqrt() + 0.05 * states.square().mean().sqrt()
        balance = (sizes / weight.square().mean(dim=0).sqrt().clamp(min=1e-6)).sqrt()
        super().__init__(weight * balance)
        self.damping = nn.Buffer(1 / balance)

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x * self.damping)


class Int8Embedding(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        weight, scales = quantize_rows(weight, 127)
        self.weight = nn.Buffer(weight)
        self.scales = nn.Buffer(scales[:, None])

    def forward(self, tokens: Tensor) -> Tensor:
        return take_rows(self.weight, tokens).float() * take_rows(self.scales, tokens)


def quantize(network: Transformer, states: Tensor) -> Transformer:
    """A copy of the network that can be exported, but no longer run, in PyTorch."""
    network = copy.deepcopy(network, memo={id(p): p for p in network.parameters()})
    network.register_module("embedding", Int8Embedding(network.embedding.weight))
    network.register_module("output", BalancedInt8Linear(network.output.weight, states))
    for module in list(network.modules()):
        if isinstance(module, FeedForwardBlock) and _ends_in_relu(module):
            module.activation = nn.Identity()
            contract = Int8Linear(module.contract.weight, module.contract.bias, rectify=True)
            module.register_module("contract", contract)
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                module.register_module(name, Int8Linear(child.weight, child.bias))
    return network


def _ends_in_relu(block: FeedForwardBlock) -> bool:
    return isinstance(block.activation, nn.ReLU) and not block.gated

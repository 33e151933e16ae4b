"""int8 versions of the network's layers.

Each row of activations has its own scale, so a sentence's result does not depend on its batch.
"""

import copy

import torch
from torch import Tensor, nn

from attendo_export.operators import operator, take_rows
from attendo_model.checkpoint import Network
from attendo_model.layers import FeedForwardBlock, Residual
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


class Int8Screen(Int8Linear):
    """With one scale for all its weights, which halves the time that a single row takes."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__(weight, bias)
        integers, scale = quantize_rows(weight.T.reshape(1, -1), WEIGHT_LIMIT)
        self.weight, self.scales = nn.Buffer(integers.view_as(self.weight)), nn.Buffer(scale[0])


class Int8ReluLayers(nn.Module):
    """Two layers around a ReLU. With no bias between, the first's row scales can wait."""

    def __init__(self, expand: Int8Linear, contract: Int8Linear) -> None:
        super().__init__()
        self.expand, self.contract = expand, contract

    def forward(self, x: Tensor) -> Tensor:
        inner, first_scales = self.expand.unscaled(x)
        outer, second_scales = self.contract.unscaled(inner)
        return outer * (first_scales * second_scales).unsqueeze(1)


def find_balance(weight: Tensor, inputs: Tensor) -> Tensor:
    """Factors [channels] to move from `inputs` [samples, channels] into `weight`'s columns.

    A few channels of a model's states dwarf the others, and would leave those few bits. How
    much of that the weights can take over differs by layer, so several shares are tried.
    """
    sizes = inputs.square().mean(dim=0).sqrt() + 0.05 * inputs.square().mean().sqrt()
    ratios = sizes / weight.square().mean(dim=0).sqrt().clamp(min=1e-6)
    sample = weight[:: 1 + len(weight) // 4096]

    def rounded(matrix: Tensor, limit: int) -> Tensor:
        integers, scales = quantize_rows(matrix, limit)
        return integers * scales[:, None]

    def error(balance: Tensor) -> float:
        found = rounded(inputs / balance, 127) @ rounded(sample * balance, WEIGHT_LIMIT).T
        return float((found - inputs @ sample.T).norm())

    return min((ratios**share for share in (0, 0.25, 0.5)), key=error)


def centred(output_weight: Tensor) -> Tensor:
    """What all tokens' rows have in common changes no probability, and only uses up bits."""
    return output_weight - output_weight.mean(dim=0)


class BalancedInt8Linear(Int8Linear):
    def __init__(self, weight: Tensor, bias: Tensor | None, balance: Tensor) -> None:
        super().__init__(weight * balance, bias)
        self.damping = nn.Buffer(1 / balance)

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x * self.damping)


class ShiftedInt8Linear(BalancedInt8Linear):
    """For a post-norm network's states, whose largest channels are nearly constant.

    Their mean is taken out before rounding, and its exact product goes into the bias.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, inputs: Tensor) -> None:
        mean = inputs.mean(dim=0)
        shifted_bias = weight @ mean + (0 if bias is None else bias)
        super().__init__(weight, nn.Parameter(shifted_bias), find_balance(weight, inputs - mean))
        self.mean = nn.Buffer(mean)

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x - self.mean)


class Int8Embedding(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        weight, scales = quantize_rows(weight, 127)
        self.weight = nn.Buffer(weight)
        self.scales = nn.Buffer(scales[:, None])

    def forward(self, tokens: Tensor) -> Tensor:
        return take_rows(self.weight, tokens).float() * take_rows(self.scales, tokens)


def quantize_output(network: Network, states: Tensor) -> None:
    weight = centred(network.output.weight)
    output = BalancedInt8Linear(weight, network.output.bias, find_balance(weight, states))
    network.register_module("output", output)


def quantize(network: Transformer, inputs: dict[str, Tensor]) -> Transformer:
    """A copy of the network that can be exported, but no longer run, in PyTorch.

    `inputs` has typical inputs of each linear layer, by its name.
    """
    network = copy.deepcopy(network, memo={id(p): p for p in network.parameters()})
    quantize_output(network, inputs["output"])
    for path, module in list(network.named_modules()):
        if isinstance(module, Residual) and module.norm_first:
            first = "expand" if isinstance(module, FeedForwardBlock) else "project"
            _balance_into_norm(module, first, inputs[f"{path}.{first}"])
        if isinstance(module, FeedForwardBlock) and _ends_in_relu(module):
            _fuse_relu(module)
        for name, child in module.named_children():
            if isinstance(child, nn.Embedding):
                module.register_module(name, Int8Embedding(child.weight))
            elif isinstance(child, nn.Linear) and not network.config.norm_first:
                shifted = ShiftedInt8Linear(child.weight, child.bias, inputs[f"{path}.{name}"])
                module.register_module(name, shifted)
            elif isinstance(child, nn.Linear):
                module.register_module(name, Int8Linear(child.weight, child.bias))
    return network


def _balance_into_norm(block: Residual, name: str, inputs: Tensor) -> None:
    """Where a norm feeds just this layer, it can divide by the balance for nothing."""
    weight, bias = (getattr(block.get_submodule(name), part) for part in ("weight", "bias"))
    balance = find_balance(weight, inputs)
    block.register_module(name, Int8Linear(weight * balance, bias))
    for part, value in list(block.norm.named_parameters()):
        block.norm.register_parameter(part, nn.Parameter(value / balance))


def _fuse_relu(block: FeedForwardBlock) -> None:
    expand = block.get_submodule("expand")
    contract = Int8Linear(block.contract.weight, block.contract.bias, rectify=True)
    block.activation = nn.Identity()
    block.register_module("contract", contract)
    if isinstance(expand, Int8Linear) and expand.bias is None and contract.bias is None:
        block.register_module("expand", Int8ReluLayers(expand, contract))
        block.register_module("contract", nn.Identity())


def _ends_in_relu(block: FeedForwardBlock) -> bool:
    return isinstance(block.activation, nn.ReLU) and not block.gated

"""float16 versions of the network's layers, for a GPU.

Only weights and their products are halved. T5's residual stream overflows float16, so it stays
in float32, and so do norms and attention.
"""

import copy
import math

import torch
from torch import Tensor, nn

from attendo_export.operators import take_rows
from attendo_export.quantization import centred
from attendo_model.transformer import Transformer

SAFE = 2.0**11
"""A thirty-second of float16's range. Real text reaches further than calibration does."""


def _shrinkage(values: Tensor) -> float:
    """A power of two, which costs no precision, that brings the values within the safe range."""
    return 2.0 ** -max(0, math.ceil(math.log2(float(values.abs().max()) / SAFE + 1e-9)))


class HalfLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, inputs: Tensor) -> None:
        super().__init__()
        self.shrinkage = min(_shrinkage(inputs), _shrinkage(inputs @ weight.T))
        self.weight = nn.Buffer(weight.T.contiguous().half())
        self.bias = bias

    def forward(self, x: Tensor) -> Tensor:
        if self.shrinkage == 1:
            y = (x.half() @ self.weight).float()
        else:
            y = ((x * self.shrinkage).half() @ self.weight).float() * (1 / self.shrinkage)
        return y if self.bias is None else y + self.bias


class HalfEmbedding(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = nn.Buffer(weight.half())

    def forward(self, tokens: Tensor) -> Tensor:
        return take_rows(self.weight, tokens).float()


@torch.no_grad()
def halve(network: Transformer, inputs: dict[str, Tensor]) -> Transformer:
    """A copy for export. `inputs` has typical inputs of each linear layer, by its name."""
    network = copy.deepcopy(network, memo={id(p): p for p in network.parameters()})
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Embedding):
            network.set_submodule(name, HalfEmbedding(module.weight))
        elif isinstance(module, nn.Linear):
            weight = centred(module.weight) if name == "output" else module.weight
            network.set_submodule(name, HalfLinear(weight, module.bias, inputs[name]))
    return network

"""The graphs of a recurrent network. Only its output layer is ever quantized."""

import copy

import torch
from torch import Tensor, nn

from attendo.core.bundle import Architecture, Manifest, Precision
from attendo.core.graphs import Graph
from attendo_export.operators import OPSET
from attendo_export.quantization import quantize_output
from attendo_model.recurrent import Recurrent, RecurrentConfig


class OnnxGru(nn.Module):
    """`nn.GRU` as ONNX's GRU operator. PyTorch's own would be unrolled to one length."""

    def __init__(self, gru: nn.GRU) -> None:
        super().__init__()
        self.size, self.directions = gru.hidden_size, 1 + gru.bidirectional

        def gather(layer: int, *names: str) -> Tensor:
            suffixes = ("", "_reverse")[: self.directions]
            parts = [[gru.get_parameter(f"{n}_l{layer}{s}") for n in names] for s in suffixes]
            return torch.stack([torch.cat(list(map(_update_gate_first, each))) for each in parts])

        self.layers = nn.ModuleList(
            nn.ParameterList(
                gather(layer, *names)
                for names in (["weight_ih"], ["weight_hh"], ["bias_ih", "bias_hh"])
            )
            for layer in range(gru.num_layers)
        )

    def forward(self, x: Tensor, state: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """[batch, tokens, inputs], and [layers * directions, batch, size]."""
        x, lasts = x.transpose(0, 1), []
        tokens, batch, _ = x.shape
        for index, weights in enumerate(self.layers):
            first = [] if state is None else [None, state[index : index + 1]]
            states, last = torch.onnx.ops.symbolic_multi_out(
                "GRU",
                [x, *weights.parameters(), *first],
                {
                    "hidden_size": self.size,
                    "direction": "bidirectional" if self.directions == 2 else "forward",
                    "linear_before_reset": 1,
                },
                dtypes=[x.dtype] * 2,
                shapes=[
                    (tokens, self.directions, batch, self.size),
                    (self.directions, batch, self.size),
                ],
                version=OPSET,
            )
            x = torch.cat(states.unbind(1), dim=-1)  # [tokens, batch, directions * size]
            lasts.append(last)
        return x.transpose(0, 1), torch.cat(lasts)


def _update_gate_first(gates: Tensor) -> Tensor:
    reset, update, new = gates.detach().chunk(3)
    return torch.cat([update, reset, new])


class Encode(nn.Module):
    def __init__(self, network: Recurrent) -> None:
        super().__init__()
        self.network = network

    def forward(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """[source] to the memory [source, width] and the first state [layers, 1, width]."""
        memory, state = self.network.encode(source[None])
        return memory[0], state


class Step(nn.Module):
    def __init__(self, network: Recurrent) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        tokens: Tensor,  # [beams]
        state: Tensor,  # [layers, beams, width]
        memory: Tensor,  # [beams, source, width]
        mask: Tensor,  # [beams, source]
    ) -> tuple[Tensor, Tensor]:
        states, state, _ = self.network.decode(tokens[:, None], state, memory, mask)
        return states[:, 0], state


def describe(config: RecurrentConfig, precision: Precision, fuse: bool) -> Architecture:
    heads = int(config.scoring is not None)
    return Architecture(
        kind="recurrent",
        encoder_layers=0,
        decoder_layers=heads,
        heads=heads,
        head_size=config.width,
        cache_type="float32",
        fused=False,
    )


def convert(
    network: Recurrent, manifest: Manifest, inputs: dict[str, Tensor]
) -> tuple[Recurrent, dict[Graph, nn.Module]]:
    network = copy.deepcopy(network)
    for name, module in list(network.named_children()):
        if isinstance(module, nn.GRU):
            network.register_module(name, OnnxGru(module))
    if manifest.precision == "int8":
        quantize_output(network, inputs["output"])
    return network, {"encode": Encode(network), "step": Step(network)}

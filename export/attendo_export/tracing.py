"""Traces the graphs with example inputs."""

import inspect
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import onnx_ir as ir
import torch
from torch import nn

from attendo.bundle import Graph
from attendo_export import graphs, output_layer, recurrent
from attendo_export.calibration import CacheScales
from attendo_export.kernels import FusedKernel, Kernel
from attendo_export.operators import OPSET
from attendo_model.checkpoint import Network
from attendo_model.recurrent import Recurrent
from attendo_model.transformer import Transformer


class Input(NamedTuple):
    """A graph's input. An axis with a name may have any length."""

    axes: tuple[str | int, ...]
    dtype: torch.dtype = torch.int64


def trace_transformer(
    network: Transformer, kernel: Kernel, scales: CacheScales | None
) -> Iterator[tuple[Graph, ir.Model]]:
    config = network.config

    def cache(kind: str) -> dict[str, Input]:
        axes = "slots", config.heads, f"{kind}_capacity", config.head_size
        return {
            f"{kind}_{part}_{layer}": Input(axes, torch.int8 if scales else torch.float32)
            for layer in range(config.decoder_layers)
            for part in ("keys", "values")
        }

    own, cross = cache("self"), cache("cross")
    per_token, per_slot = Input(("tokens",)), Input(("slots",), torch.int32)
    yield "encode", _trace(
        graphs.Encode(network, kernel, scales),
        [per_token, per_token, Input(("sentences", "longest")), per_token,
         Input(("sentences",), torch.int32), per_token, cross],
        [f"{name}_updated" for name in cross],
    )  # fmt: skip
    steps: dict[Graph, type[graphs.Step]] = {"step": graphs.Step}
    if scales and isinstance(kernel, FusedKernel):
        steps["greedy"] = graphs.GreedyStep
    for name, step in steps.items():
        yield name, _trace(
            step(network, kernel, scales),
            [per_token, per_token, Input(("slots", "beams")), per_token, per_slot, per_slot,
             per_slot, Input(("slots", "beams", "span"), torch.int32), own, cross],
            ["states", *(f"{buffer}_updated" for buffer in own | cross)],
        )  # fmt: skip


def trace_recurrent(network: Recurrent) -> Iterator[tuple[Graph, ir.Model]]:
    layers, width = network.config.layers, network.config.width
    yield "encode", _trace(recurrent.Encode(network), [Input(("source",))], ["memory", "state"])
    yield "step", _trace(
        recurrent.Step(network),
        [Input(("beams",)), Input((layers, "beams", width), torch.float32),
         Input(("beams", "source", width), torch.float32), Input(("beams", "source"), torch.bool)],
        ["states", "next_state"],
    )  # fmt: skip


def trace_shared(network: Network) -> Iterator[tuple[Graph, ir.Model]]:
    """The graphs that are alike for every kind of network."""
    config, per_token = network.config, Input(("tokens",))
    yield "output", trace_output(output_layer.Output(network), config.width)
    yield "score", _trace(
        output_layer.Score(network),
        [Input(("tokens", config.width), torch.float32), per_token],
        ["scores"],
    )  # fmt: skip
    yield "read", _trace(
        graphs.Read(network),
        [Input(("source",)), Input(("target",))],
        ["states", "encoder_attention", "decoder_attention", "cross_attention"],
    )  # fmt: skip


def trace_align(network: Network, heads: Sequence[tuple[int, int]]) -> ir.Model:
    inputs = Input(("source",)), Input(("target",))
    return _trace(graphs.Align(network, heads), inputs, ["attention"])


def trace_output(module: nn.Module, width: int) -> ir.Model:
    inputs = Input(("tokens", width), torch.float32), Input((1,))
    return _trace(module, inputs, ["best_tokens", "best_scores"])


def _trace(
    module: nn.Module, inputs: Sequence[Input | dict[str, Input]], outputs: Sequence[str]
) -> ir.Model:
    lengths: dict[str, int] = {}

    def example(given: Input | dict[str, Input]) -> Any:
        if isinstance(given, dict):
            return [example(part) for part in given.values()]
        # A length of its own for each axis, so that the tracer takes no two for the same.
        shape = [
            lengths.setdefault(axis, 3 + 2 * len(lengths)) if isinstance(axis, str) else axis
            for axis in given.axes
        ]
        return torch.ones(shape, dtype=given.dtype)

    def free_axes(given: Input | dict[str, Input]) -> Any:
        if isinstance(given, dict):
            return [free_axes(part) for part in given.values()]
        return {i: axis for i, axis in enumerate(given.axes) if isinstance(axis, str)}

    names: list[str] = []
    for name, given in zip(inspect.signature(module.forward).parameters, inputs, strict=True):
        names += given if isinstance(given, dict) else [name]
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(map(example, inputs)),
            dynamic_shapes=tuple(map(free_axes, inputs)),
            input_names=names,
            output_names=outputs,
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with the paths of the exporting machine
    return program.model

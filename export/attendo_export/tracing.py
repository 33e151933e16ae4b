"""Traces a module into a graph with the inputs and outputs that its signature states."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

import onnx_ir as ir
import torch
from torch import Tensor, nn

from attendo.core.bundle import Architecture
from attendo.core.graphs import CACHE_AXES, Graph, Input, cache_buffers, updated
from attendo.engine.backends import BACKENDS
from attendo_export.looping import repeat
from attendo_export.operators import OPSET


class Tracer:
    def __init__(
        self, architecture: Architecture, config: object, left_out: Collection[str] = ()
    ) -> None:
        """`config` is the network's. An axis that is named for one of its fields has that size.

        A graph only names the tensors that are `left_out`, and assumes nothing of their values.
        """
        self._left_out = left_out
        self._architecture = architecture
        self._sizes: Mapping[str, int] = vars(config)

    def trace(self, graph: Graph, module: nn.Module) -> ir.Model:
        """The module takes each input by its name, and each kind of cache as `{kind}_cache`."""
        signature = BACKENDS[self._architecture.kind].signatures[graph]
        lengths: dict[str, int] = {}
        examples: dict[str, Any] = {}
        free_axes: dict[str, Any] = {}
        for name, given in signature.inputs.items():
            examples[name], free_axes[name] = self._example(given, lengths)
        buffers: list[str] = []
        for kind in signature.caches:
            axes = tuple(axis.replace("capacity", f"{kind}_capacity") for axis in CACHE_AXES)
            names = cache_buffers(kind, self._architecture.decoder_layers)
            example, free = self._example(Input(axes, self._architecture.cache_type), lengths)
            examples[f"{kind}_cache"] = [example.clone() for _ in names]
            free_axes[f"{kind}_cache"] = [free] * len(names)
            buffers += names
        outputs = ["going_on"] * bool(signature.carried) + list(signature.outputs)
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                module.eval(),
                kwargs=examples,
                dynamic_shapes=free_axes,
                input_names=[*signature.inputs, *buffers],
                output_names=outputs + ([] if signature.read_only else [*map(updated, buffers)]),
                opset_version=OPSET,
                verbose=False,
                optimize=False,
            )
            assert program is not None
            model = program.model
            self._optimize(program)
        for node in model.graph:
            node.metadata_props.clear()  # stack traces, with the paths of the exporting machine
        if signature.carried:
            repeat(model, signature)
        return model

    def _optimize(self, program: torch.onnx.ONNXProgram) -> None:
        """Tensors that are left out pass as inputs meanwhile, or they would be folded."""
        graph = program.model.graph
        absent = [
            graph.initializers.pop(n) for n in list(graph.initializers) if n in self._left_out
        ]
        for value in absent:
            value.const_value = None
        graph.inputs.extend(absent)
        program.optimize()
        for value in absent:
            graph.inputs.remove(value)

    def _example(self, given: Input, lengths: dict[str, int]) -> tuple[Tensor, dict[int, str]]:
        """A tensor, and its free axes. Each has its own length, so that no two are confused."""
        axes = [self._sizes.get(a, a) if isinstance(a, str) else a for a in given.axes]
        shape = [
            lengths.setdefault(axis, 3 + 2 * len(lengths)) if isinstance(axis, str) else axis
            for axis in axes
        ]
        free = {index: axis for index, axis in enumerate(axes) if isinstance(axis, str)}
        return torch.ones(shape, dtype=getattr(torch, given.type)), free

"""Saves graphs over one file of weights, in which a tensor that they share is stored once."""

import hashlib
import logging
from pathlib import Path

import onnx_ir as ir
from torch import nn

from attendo.core.bundle import WEIGHTS, graph_path
from attendo.core.graphs import Graph
from attendo_export.tracing import Tracer

log = logging.getLogger(__name__)

PAGE = 4096


class GraphWriter:
    def __init__(self, folder: Path, tracer: Tracer) -> None:
        self._tracer = tracer
        self._folder = folder
        self._offsets: dict[bytes, int] = {}

    def save(self, graph: Graph, module: nn.Module) -> None:
        model = self._tracer.trace(graph, module)
        log.info("Traced the %s graph", graph)
        with (self._folder / WEIGHTS).open("ab") as file:
            for name, value in model.graph.initializers.items():
                tensor = value.const_value
                if tensor is None or tensor.nbytes < PAGE:
                    continue
                content = tensor.tobytes()
                digest = hashlib.sha256(content).digest()
                if digest not in self._offsets:
                    self._offsets[digest] = file.tell()
                    # Whole pages, so that each tensor can be mapped into memory.
                    file.write(content + bytes(-len(content) % PAGE))
                value.const_value = ir.ExternalTensor(
                    WEIGHTS, self._offsets[digest], len(content), tensor.dtype,
                    shape=ir.Shape(tensor.shape.numpy()), name=name,
                )  # fmt: skip
        ir.save(model, graph_path(self._folder, graph))

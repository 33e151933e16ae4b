"""Traces graphs into a bundle's folder."""

import logging
from pathlib import Path

import onnx_ir as ir
from torch import nn

from attendo.core.bundle import WEIGHTS, graph_path
from attendo.core.graphs import Graph
from attendo.core.weights_file import PAGE, WeightsWriter
from attendo_export.tracing import Tracer

log = logging.getLogger(__name__)


class GraphWriter:
    def __init__(self, folder: Path, tracer: Tracer) -> None:
        self._folder = folder
        self._tracer = tracer
        self._weights = WeightsWriter(folder)

    def save(self, graph: Graph, module: nn.Module) -> None:
        model = self._tracer.trace(graph, module)
        log.info("Traced the %s graph", graph)
        for name, value in model.graph.initializers.items():
            if (tensor := value.const_value) is not None and tensor.nbytes >= PAGE:
                value.const_value = ir.ExternalTensor(
                    WEIGHTS, self._weights.add(tensor.tobytes()), tensor.nbytes, tensor.dtype,
                    shape=ir.Shape(tensor.shape.numpy()), name=name,
                )  # fmt: skip
        ir.save(model, graph_path(self._folder, graph))

"""Saves graphs over one file of weights, in which a tensor that they share is stored once."""

import hashlib
from pathlib import Path

import onnx_ir as ir

from attendo.bundle import WEIGHTS, Graph, graph_path

PAGE = 4096


class GraphWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._offsets: dict[bytes, int] = {}

    def save(self, graph: Graph, model: ir.Model) -> None:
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

"""Emits ONNX operators that PyTorch has no name for. These work only while a graph is traced."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

OPSET = 23


def operator(
    name: str,
    *inputs: Tensor | None,
    shape: Sequence[int],
    dtype: torch.dtype = torch.float32,
    **attributes: Any,
) -> Tensor:
    version = 1 if name.startswith("com.microsoft::") else OPSET
    return torch.onnx.ops.symbolic(
        name, inputs, attributes, dtype=dtype, shape=shape, version=version
    )


def take_rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]` as a single Gather."""
    return operator(
        "Gather", table, indices, shape=(*indices.shape, *table.shape[1:]), dtype=table.dtype
    )


def scatter(data: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    """ScatterND, which copies nothing when its input and output are bound to one buffer."""
    return operator("ScatterND", data, indices, updates, shape=data.shape, dtype=data.dtype)

"""Reads a checkpoint's files, and says which one is at fault."""

import json
import pickle
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from attendo.core.errors import ModelError

WEIGHT_FILES = "model.safetensors", "pytorch_model.bin"


def read_json(path: Path, *, optional: bool = False) -> dict[str, Any]:
    """Without its nulls, which configs use to mean "the default"."""
    if optional and not path.exists():
        return {}
    try:
        return {k: v for k, v in json.loads(path.read_bytes()).items() if v is not None}
    except (OSError, ValueError, AttributeError) as error:
        raise ModelError(f"Cannot read {path}: {error}") from error


def read_tensors(folder: Path) -> dict[str, Tensor]:
    for name in WEIGHT_FILES:
        if (folder / name).exists():
            return _read_shard(folder / name)
        if index := read_json(folder / f"{name}.index.json", optional=True):
            shards = (folder / Path(shard).name for shard in set(index["weight_map"].values()))
            return {k: tensor for shard in shards for k, tensor in _read_shard(shard).items()}
    raise ModelError(f"{folder} has no weights: neither {' nor '.join(WEIGHT_FILES)}.")


def _read_shard(path: Path) -> dict[str, Tensor]:
    try:
        if path.suffix == ".safetensors":
            return load_file(path)
        return torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise ModelError(f"{path} is damaged, or holds more than weights.") from error
    except (OSError, EOFError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"Cannot read the weights in {path}: {error}") from error

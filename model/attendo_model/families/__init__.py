"""One small loader for each family of published checkpoints."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from attendo_model.checkpoint import Checkpoint, CheckpointError
from attendo_model.families import t5

LOADERS: dict[str, Callable[[Path, dict[str, Any]], Checkpoint]] = {"t5": t5.load}


def load_checkpoint(folder: Path) -> Checkpoint:
    path = folder / "config.json"
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CheckpointError(f"Cannot read {path}: {error}") from error
    family = config.get("model_type")
    if family not in LOADERS:
        raise CheckpointError(
            f"The architecture {family!r} in {path} is not supported. "
            f"Supported: {', '.join(LOADERS)}."
        )
    try:
        return LOADERS[family](folder, config)
    except KeyError as error:
        raise CheckpointError(f"{path} lacks the key {error}.") from error

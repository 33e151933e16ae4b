"""One small loader for each family of published checkpoints."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from attendo.core.errors import ModelError
from attendo.core.firefox import is_firefox_folder
from attendo_model.checkpoint import Checkpoint
from attendo_model.families import firefox, m2m100, marian, own, t5
from attendo_model.files import read_json

LOADERS: dict[str, Callable[[Path, dict[str, Any]], Checkpoint]] = {
    own.MODEL_TYPE: own.load,
    "t5": t5.load,
    "marian": marian.load,
    "m2m_100": m2m100.load,
}


def load_checkpoint(folder: Path) -> Checkpoint:
    if is_firefox_folder(folder):
        return firefox.load(folder)
    settings = read_json(folder / "config.json")
    family = settings.get("model_type")
    if family not in LOADERS:
        raise ModelError(
            f"The architecture {family!r} in {folder / 'config.json'} is not supported. "
            f"Supported: {', '.join(LOADERS)}."
        )
    try:
        return LOADERS[family](folder, settings)
    except KeyError as error:
        raise ModelError(f"The JSON files in {folder} lack the key {error}.") from error

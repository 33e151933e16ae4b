"""Finds a checkpoint, in a folder or on the Hugging Face Hub, and what is known of its origin."""

from pathlib import Path
from typing import NamedTuple

from huggingface_hub import metadata_load, snapshot_download
from huggingface_hub.errors import HFValidationError

from attendo.errors import ModelError

FILES = ["config.json", "model.safetensors", "*.model", "README.md"]


class Source(NamedTuple):
    folder: Path
    name: str
    revision: str | None

    @property
    def licence(self) -> str | None:
        card = self.folder / "README.md"
        licence = (metadata_load(card) or {}).get("license") if card.exists() else None
        return ", ".join(licence) if isinstance(licence, list) else licence


def find_source(model: str) -> Source:
    if (folder := Path(model)).is_dir():
        return Source(folder, folder.resolve().name, None)
    try:
        folder = Path(snapshot_download(model, allow_patterns=FILES))
    except HFValidationError as error:
        raise ModelError(f"{model} is neither a folder nor a model id.") from error
    except OSError as error:
        raise ModelError(
            f"{model} is not a folder, and cannot be fetched from the Hugging Face Hub "
            f"({str(error).splitlines()[0]}). Check the name and the network, "
            "or give a folder that holds the model."
        ) from error
    return Source(folder, model, folder.name)

"""Finds a checkpoint, in a folder or on the Hugging Face Hub, and what is known of its origin."""

from pathlib import Path
from typing import NamedTuple

from huggingface_hub import metadata_load, snapshot_download
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

from attendo.core import firefox
from attendo.core.errors import ModelNotFound

# No code is fetched, and pickled weights only where there are no others.
FILES = ["*.json", "*.model", "*.spm", "README.md", "model*.safetensors"]
PICKLED = ["pytorch_model*.bin"]


class Source(NamedTuple):
    folder: Path
    name: str
    revision: str | None

    def card(self, field: str) -> list[str]:
        """What the model's card lists under `field`."""
        path = self.folder / "README.md"
        if field == "license" and not path.exists() and firefox.is_firefox_folder(self.folder):
            return [firefox.LICENCE]
        found = (metadata_load(path) or {}).get(field, []) if path.exists() else []
        return list(map(str, found if isinstance(found, list) else [found]))


def find_source(model: str) -> Source:
    if (folder := Path(model)).is_dir():
        return Source(folder, folder.resolve().name, None)
    try:
        folder = Path(snapshot_download(model, allow_patterns=FILES, ignore_patterns="*/*"))
        if not any(folder.glob("model*.safetensors")):
            snapshot_download(model, revision=folder.name, allow_patterns=PICKLED)
    except HFValidationError as error:
        raise ModelNotFound(f"{model} is neither a folder nor a model id.") from error
    except RepositoryNotFoundError as error:
        raise ModelNotFound(
            f"{model} is not a folder, and the Hub has no such public model."
        ) from error
    except OSError as error:
        raise ModelNotFound(
            f"{model} is not a folder, and cannot be fetched from the Hugging Face Hub "
            f"({str(error).splitlines()[0].rstrip('.')}). Check the name and the network, "
            "or give a folder that holds the model."
        ) from error
    return Source(folder, model, folder.name)

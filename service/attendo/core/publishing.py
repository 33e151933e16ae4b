"""Puts a folder in place whole, or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from attendo.core.bundle import is_bundle_file
from attendo.core.errors import ModelError
from attendo.core.saving import naming


@contextmanager
def publishing(output: Path) -> Iterator[Path]:
    """Yields an empty folder, which becomes `output` if the block ends well."""
    output = output.resolve()
    if output.exists() and (output.is_file() or not all(map(is_bundle_file, output.iterdir()))):
        raise ModelError(f"{output} holds more than a bundle. Choose a new or empty folder.")
    output.parent.mkdir(parents=True, exist_ok=True)
    lock, draft, old = (output.with_name(f".{output.name}.{end}") for end in ("lock", "new", "old"))
    with naming(output), FileLock(lock):
        for leftover in draft, old:  # of an export that was killed
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            if output.exists():
                output.rename(old)
            draft.rename(output)
        finally:
            for leftover in draft, old:
                shutil.rmtree(leftover, ignore_errors=True)

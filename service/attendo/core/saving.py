"""Writes a file whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from attendo.core.errors import InvalidRequest


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes `path`'s place if the block ends well."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def saving(output: Path, *, source: Path | None = None) -> Iterator[BinaryIO]:
    """Entered before the work begins, so that a wrong path is reported at once."""
    if source and output.exists() and output.samefile(source):
        raise InvalidRequest(f"{output} is the input. Choose another name for the output.")
    if not output.parent.is_dir():
        raise InvalidRequest(f"The folder {output.parent} does not exist.")
    if output.exists() and not output.is_file():  # such as /dev/stdout
        with output.open("wb") as device:
            yield device
        return
    with replacing(output.resolve()) as draft, draft.open("wb") as sink:
        yield sink

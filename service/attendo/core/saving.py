"""Writes a file whole, or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from attendo.core.errors import InvalidRequest


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system says "No space left on device" of a write, without saying where."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes `path`'s place if the block ends well."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with naming(path):
            if existed := path.is_file():  # never more open than what it replaces
                draft.touch(0o600)
            yield draft
            if existed:
                shutil.copymode(path, draft)
                with suppress(PermissionError):
                    shutil.chown(draft, path.stat().st_uid, path.stat().st_gid)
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
        with naming(output), output.open("wb") as device:
            yield device
        return
    with replacing(output.resolve()) as draft, draft.open("wb") as sink:
        yield sink

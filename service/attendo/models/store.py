"""Turns what `--model` names into a bundle, by exporting it once."""

import hashlib
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from attendo.bundle import FORMAT_VERSION, Bundle, is_bundle
from attendo.errors import ModelError
from attendo.settings import Settings


def find_bundle(model: str, settings: Settings) -> Bundle:
    """A model that has been exported is found with no network and no torch."""
    folder = Path(model).expanduser()
    if is_bundle(folder):
        return Bundle.open(folder)
    name = _checkpoint_name(folder) if folder.is_dir() else model.replace("/", "--")
    cached = settings.cache_dir / f"format-{FORMAT_VERSION}" / f"{name}-{settings.precision}"
    if not is_bundle(cached):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.with_name(f".{cached.name}.wait")):
            if not is_bundle(cached):  # or another process has just made it
                _export(str(folder) if folder.is_dir() else model, cached, settings)
    return Bundle.open(cached)


def _checkpoint_name(folder: Path) -> str:
    """It changes whenever a file does, so that a retrained model is exported again."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return f"{folder.resolve().name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"


def _export(model: str, output: Path, settings: Settings) -> None:
    """In a child process, so that torch's memory is never the server's."""
    command = [sys.executable, "-P", "-m", "attendo_export", "--output", str(output)]
    command += ["--precision", settings.precision, "--", model]
    # The child shows its progress on our standard error, and gives its cause on standard output.
    child = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if child.returncode:
        cause = child.stdout.strip()
        raise ModelError(cause or f"The export of {model} ended with status {child.returncode}.")

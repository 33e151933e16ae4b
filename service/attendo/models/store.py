"""Turns what `--model` names into a bundle, by exporting it once."""

import hashlib
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from attendo.bundle import FORMAT_VERSION, Bundle, is_bundle
from attendo.errors import ModelError
from attendo.settings import DEFAULT_MODEL, Settings
from attendo.text.languages import parse_pair

DEFAULT_PRECISION = "int8"
OPUS_MODELS = "Helsinki-NLP/opus-mt-{}-{}", "Helsinki-NLP/opus-mt-tc-big-{}-{}"


def find_bundles(settings: Settings) -> list[Bundle]:
    models = settings.model or ([] if settings.pair else [DEFAULT_MODEL])
    bundles = [_find_bundle(model, settings) for model in models]
    return bundles + [_find_opus_bundle(pair, settings) for pair in settings.pair]


def _find_opus_bundle(pair: str, settings: Settings) -> Bundle:
    languages = [tag.partition("-")[0].replace("fil", "tl") for tag in parse_pair(pair)]
    models = [model.format(*languages) for model in OPUS_MODELS]
    causes = []
    for model in sorted(models, key=lambda model: not is_bundle(_cached(model, settings))):
        try:
            return _find_bundle(model, settings)
        except ModelError as error:
            causes.append(str(error))
    raise ModelError(
        f"No OPUS-MT model was found for {pair}. {causes[0]} If the pair has none, serve two "
        "pairs that meet in English, or a multilingual model: --model facebook/m2m100_418M."
    )


def _find_bundle(model: str, settings: Settings) -> Bundle:
    """A model that has been exported is found with no network and no torch."""
    folder = Path(model).expanduser()
    if is_bundle(folder):
        return Bundle.open(folder)
    cached = _cached(_checkpoint_name(folder) if folder.is_dir() else model, settings)
    if not is_bundle(cached):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.with_name(f".{cached.name}.wait")):
            if not is_bundle(cached):  # or another process has just made it
                _export(str(folder) if folder.is_dir() else model, cached, settings)
    return Bundle.open(cached)


def _cached(name: str, settings: Settings) -> Path:
    folder = f"{name.replace('/', '--')}-{settings.precision or DEFAULT_PRECISION}"
    return settings.cache_dir / f"format-{FORMAT_VERSION}" / folder


def _checkpoint_name(folder: Path) -> str:
    """It changes whenever a file does, so that a retrained model is exported again."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return f"{folder.resolve().name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"


def _export(model: str, output: Path, settings: Settings) -> None:
    """In a child process, so that torch's memory is never the server's."""
    command = [sys.executable, "-P", "-m", "attendo_export", "--output", str(output)]
    command += ["--precision", settings.precision or DEFAULT_PRECISION, "--", model]
    # The child shows its progress on our standard error, and gives its cause on standard output.
    child = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if child.returncode:
        cause = child.stdout.strip()
        raise ModelError(cause or f"The export of {model} ended with status {child.returncode}.")

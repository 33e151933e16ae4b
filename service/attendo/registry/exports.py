"""Turns what `--model` and `--pair` name into bundles, by exporting each once."""

import hashlib
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from attendo.core.bundle import FORMAT_VERSION, Bundle, is_bundle
from attendo.core.errors import ModelError
from attendo.core.languages import parse_pair
from attendo.settings import DEFAULT_MODEL, Settings

OPUS_MODELS = "Helsinki-NLP/opus-mt-{}-{}", "Helsinki-NLP/opus-mt-tc-big-{}-{}"


def find_bundles(settings: Settings, *, on_gpu: bool = False) -> list[Bundle]:
    store = _Store(settings, on_gpu=on_gpu)
    models = settings.model or ([] if settings.pair else [DEFAULT_MODEL])
    return [*map(store.find, models), *map(store.find_pair, settings.pair)]


class _Store:
    def __init__(self, settings: Settings, *, on_gpu: bool) -> None:
        self._folder = settings.cache_dir / f"format-{FORMAT_VERSION}"
        self._precision = settings.precision or ("float16" if on_gpu else "int8")
        self._standard = on_gpu and self._precision == "float32"  # float16 always is

    def find(self, model: str) -> Bundle:
        """A model that has been exported is found with no network and no torch."""
        folder = Path(model).expanduser()
        if is_bundle(folder):
            return Bundle.open(folder)
        cached = self._cached(_checkpoint_name(folder) if folder.is_dir() else model)
        if not is_bundle(cached):
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(cached.with_name(f".{cached.name}.wait")):
                if not is_bundle(cached):  # or another process has just made it
                    self._export(str(folder) if folder.is_dir() else model, cached)
        return Bundle.open(cached)

    def find_pair(self, pair: str) -> Bundle:
        languages = [tag.partition("-")[0].replace("fil", "tl") for tag in parse_pair(pair)]
        models = [model.format(*languages) for model in OPUS_MODELS]
        causes = []
        for model in sorted(models, key=lambda model: not is_bundle(self._cached(model))):
            try:
                return self.find(model)
            except ModelError as error:
                causes.append(str(error))
        raise ModelError(
            f"No OPUS-MT model was found for {pair}. {causes[0]} If the pair has none, serve two "
            "pairs that meet in English, or a multilingual model: --model facebook/m2m100_418M."
        )

    def _cached(self, name: str) -> Path:
        kind = self._precision + "-standard" * self._standard
        return self._folder / f"{name.replace('/', '--')}-{kind}"

    def _export(self, model: str, output: Path) -> None:
        """In a child process, so that torch's memory is never the server's."""
        command = [sys.executable, "-P", "-m", "attendo_export", f"--output={output}"]
        command += [f"--precision={self._precision}", *["--attention=standard"] * self._standard]
        # The child shows progress on our standard error, and gives any cause on standard output.
        child = subprocess.run(
            [*command, "--", model], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        )
        if child.returncode:
            cause = child.stdout.strip()
            raise ModelError(cause or f"Exporting {model} ended with status {child.returncode}.")


def _checkpoint_name(folder: Path) -> str:
    """It changes whenever a file does, so that a retrained model is exported again."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return f"{folder.resolve().name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"

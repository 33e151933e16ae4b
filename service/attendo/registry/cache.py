"""The folder of bundles that have been made from checkpoints and downloads, each only once."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from filelock import FileLock

from attendo.core import firefox
from attendo.core.bundle import EXPORTER, FORMAT_VERSION, Bundle, is_bundle
from attendo.core.errors import ModelError
from attendo.core.saving import naming
from attendo.registry import assembly
from attendo.registry.catalogue import Release
from attendo.registry.exporting import export_in_child
from attendo.registry.mirror import Mirror, Progress
from attendo.settings import CacheSettings

log = logging.getLogger(__name__)


class BundleCache:
    def __init__(self, settings: CacheSettings, *, on_gpu: bool = False) -> None:
        self._settings = settings
        self._precision = settings.precision or ("float16" if on_gpu else "int8")
        self._standard = on_gpu and self._precision == "float32"  # float16 always is
        self._suffix = f"-{self._precision}" + "-standard" * self._standard
        self._folders = [settings.cache_dir / f"format-{n}" for n in range(FORMAT_VERSION, 0, -1)]

    def names(self) -> set[str]:
        paths = (path for folder in self._folders for path in folder.glob(f"[!.]*{self._suffix}"))
        return {p.name.removesuffix(self._suffix).replace("--", "/") for p in paths if is_bundle(p)}

    def get(self, name: str) -> Bundle | None:
        return next((Bundle.open(path) for path in self._paths(name) if is_bundle(path)), None)

    def remove(self, name: str) -> None:
        for path in filter(Path.exists, self._paths(name)):
            with self._lock(path):  # renamed first, so that no half of it is ever seen
                shutil.rmtree(path.rename(path.with_name(f".{path.name}.old")))

    def find(self, model: str) -> Bundle:
        """A hub id or a folder. One that has been exported needs no network and no torch."""
        folder = Path(model).expanduser()
        if is_bundle(folder):
            return Bundle.open(folder)
        if folder.is_dir():
            return self._made(
                _folder_name(folder), partial(self._convert, folder, folder.resolve().name, None)
            )
        return self._made(model, partial(self._export, model, model))

    def download(
        self, release: Release, mirror: Mirror, progress: Progress | None = None
    ) -> Bundle:
        """An earlier release of its pair is replaced."""

        def make(output: Path) -> None:
            log.info("Downloading %s from %s", release.name, mirror)
            files = output.with_name(f".{output.name}.download")
            files.mkdir(exist_ok=True)  # or a process was killed here
            try:
                release.download(mirror, files, progress)
                self._convert(files, release.name, release.model.sha256, output)
            finally:
                shutil.rmtree(files)

        return self._made(release.name, make, release.model.sha256)

    def _made(self, name: str, make: Callable[[Path], None], revision: str | None = None) -> Bundle:
        """Made unless it is there and current. What an older exporter made serves if that fails."""
        output = self._paths(name)[0]

        def is_current() -> bool:
            manifest = Bundle.open(output).manifest if is_bundle(output) else None
            same = manifest and (not revision or manifest.revision in (None, revision))
            return bool(manifest and same and manifest.exporter >= EXPORTER)

        try:
            if not is_current():
                output.parent.mkdir(parents=True, exist_ok=True)
                with naming(output), self._lock(output):
                    if not is_current():  # or another process has just made it
                        make(output)
        except (ModelError, OSError) as error:
            if not (older := self.get(name)) or older.manifest.exporter >= EXPORTER:
                raise
            log.warning("%s is served as an older release made it. %s", name, error)
            return older
        return Bundle.open(output)

    def _convert(self, folder: Path, name: str, revision: str | None, output: Path) -> None:
        if self._precision == "int8" and firefox.is_firefox_folder(folder):
            files = firefox.FirefoxFiles.in_folder(folder)
            if assembly.template_path((model := files.read_model()).shape).exists():
                manifest = assembly.describe(model, files.pair, name, revision)
                return assembly.assemble(model, manifest, output)
        return self._export(str(folder), name, output)

    def _export(self, model: str, name: str, output: Path) -> None:
        flags = [f"--output={output}", f"--precision={self._precision}", f"--name={name}"]
        flags += ["--attention=standard"] * self._standard
        export_in_child(model, flags, offline=self._settings.offline)

    def _paths(self, name: str) -> list[Path]:
        """The newest format's comes first."""
        return [folder / (name.replace("/", "--") + self._suffix) for folder in self._folders]

    def _lock(self, path: Path) -> FileLock:
        return FileLock(path.with_name(f".{path.name}.wait"))


def _folder_name(folder: Path) -> str:
    """It changes whenever a file does, so that a retrained model is exported again."""
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return f"{folder.resolve().name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"

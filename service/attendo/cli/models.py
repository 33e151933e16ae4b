"""`attendo models`: what exists, and what is installed."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from attendo.core.bundle import Bundle
from attendo.core.errors import InvalidRequest
from attendo.core.flags import with_flags
from attendo.settings import CacheSettings

if TYPE_CHECKING:
    from attendo.registry.catalogue import Pair
    from attendo.registry.sources import ModelSources

app = typer.Typer(
    help="List, install and remove the models of language pairs.", no_args_is_help=True
)

Pairs = Annotated[list[str], typer.Argument(metavar="PAIR...", help="Such as en-de or zh-en.")]


@app.command("list")
@with_flags(CacheSettings)
def list_models(settings: CacheSettings) -> None:
    """Each pair's model, with Mozilla's scores on FLORES."""
    from rich.console import Console
    from rich.table import Table

    from attendo.core.firefox import LICENCE

    sources = _sources(settings)
    releases, installed = sources.catalogue.releases, sources.installed_by_pair()
    table = Table("Pair", "Model", "MB", "Licence", "BLEU", "COMET", "State", box=None)
    for pair in sorted(releases | installed):
        release, bundle = releases.get(pair), installed.get(pair)
        state = "available"
        if bundle:
            manifest = bundle.manifest
            name, size, licence = manifest.source, sum(manifest.files.values()), manifest.licence
            current = not release or (
                release.name == name and manifest.revision in (None, release.model.sha256)
            )
            state, release = (
                ("installed", release) if current else ("installed; pull replaces it", None)
            )
        elif release:
            name, size, licence = release.name, release.model.size or 0, LICENCE
        bleu, comet = (release.bleu, release.comet) if release else (None, None)
        scores = f"{bleu:.1f}" if bleu else "", f"{comet:.3g}" if comet else ""
        table.add_row(
            "-".join(pair), name, f"{size / 1e6:.0f}" if size else "", licence, *scores, state
        )
    Console(markup=False, width=None if sys.stdout.isatty() else 200).print(table)


@app.command()
@with_flags(CacheSettings)
def pull(settings: CacheSettings, pairs: Pairs) -> None:
    """Install the best model for each pair, in place of any other."""
    sources = _sources(settings)
    for step in (step for pair in _parsed(pairs) for step in sources.steps(pair)):
        manifest = _fetch_with_bar(sources, step).manifest
        print(f"{'-'.join(step)}: {manifest.source} ({manifest.licence})")


@app.command()
@with_flags(CacheSettings)
def remove(settings: CacheSettings, pairs: Pairs) -> None:
    """Delete each pair's model."""
    sources, wanted = _sources(settings), _parsed(pairs)
    installed = sources.installed_by_pair()
    names = {}
    for pair in wanted:
        # By its name too, since a damaged bundle does not say which pairs it had.
        damaged = f"firefox/{'-'.join(pair)}"
        if pair not in installed and damaged not in sources.cache.names():
            raise InvalidRequest(f"No model for {'-'.join(pair)} is installed.")
        names[installed[pair].manifest.source if pair in installed else damaged] = pair
    for name in names:
        sources.cache.remove(name)
        print(f"Removed {name}")


def _fetch_with_bar(sources: "ModelSources", pair: "Pair") -> Bundle:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    release, console = sources.catalogue.releases.get(pair), Console(stderr=True)
    shown = release and console.is_terminal  # the exporter shows its own progress
    columns = "{task.description}", BarColumn(), DownloadColumn()
    with Progress(*columns, console=console, transient=True, disable=not shown) as bar:
        task = bar.add_task("-".join(pair), total=release.model.size if release else None)
        return sources.fetch(pair, lambda size: bar.update(task, completed=size))


def _sources(settings: CacheSettings) -> "ModelSources":
    from attendo.engine.devices import find_device
    from attendo.registry.sources import ModelSources

    return ModelSources(settings, on_gpu=find_device(settings.device).is_gpu)


def _parsed(pairs: list[str]) -> list["Pair"]:
    from attendo.core.languages import parse_pair

    return [parse_pair(pair) for given in pairs for pair in given.split(",") if pair]

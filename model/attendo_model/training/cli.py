"""The `attendo-train` command."""

import logging
import shutil
from pathlib import Path
from typing import Annotated

import typer

from attendo.core.errors import needing_extra, run_command
from attendo.core.flags import with_flags
from attendo_model.training.options import Options

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@with_flags(Options)
def run(
    options: Options,
    train: Annotated[tuple[Path, Path], typer.Option(help="Sources and targets, a line each.")],
    valid: Annotated[tuple[Path, Path], typer.Option(help="The same, held out for BLEU.")],
    source: Annotated[str, typer.Option(help="The sources' language.")],
    target: Annotated[str, typer.Option(help="The targets' language.")],
    output: Annotated[Path, typer.Option(help="The checkpoint's folder.", file_okay=False)],
    base: Annotated[
        str | None, typer.Option("--from", help="A hub id or checkpoint folder to fine-tune.")
    ] = None,
) -> None:
    """Train a model that `attendo serve --model` can load. Run it again to resume."""
    with needing_extra("train", "Training"):
        from attendo_model.sources import find_source
        from attendo_model.training import corpus, setup
    log = logging.getLogger("attendo_model")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    pairs = corpus.read_pairs(*train), corpus.read_pairs(*valid)
    folder = find_source(base).folder if base else None
    state = setup.train(*pairs, (source, target), output, options, folder)
    if folder and (folder / "README.md").exists():  # the card has the licence, which carries over
        shutil.copyfile(folder / "README.md", output / "README.md")
    best = max(point["bleu"] for point in state.curve)
    log.info("Kept the checkpoint with BLEU %.1f. Next: attendo serve --model %s", best, output)


def main() -> None:
    run_command(app)

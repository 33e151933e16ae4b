"""The `attendo-train` command."""

import logging
import os
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from attendo.core.errors import needing_extra, run_command
from attendo.core.flags import read_settings, with_flags
from attendo.settings import CacheSettings
from attendo_model.training.options import Options
from attendo_model.training.pairs import hold_out

if TYPE_CHECKING:
    from attendo_model.training.state import State

log = logging.getLogger(__name__)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


class _TakingLists(TyperCommand):
    """Reads `--train a b` as `--train a --train b`, which Typer cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = ""
        for argument in args:
            if argument.startswith("--"):
                flag = argument.partition("=")[0]
            elif flag in ("--train", "--valid") and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)


@app.command(cls=_TakingLists)
@with_flags(Options)
def run(
    options: Options,
    train: Annotated[
        list[Path],
        typer.Option(
            help="TMX, XLIFF, PO, TSV or CSV files. Or two files of lines: SOURCE TARGET."
        ),
    ],
    output: Annotated[Path, typer.Option(help="The checkpoint's folder.", file_okay=False)],
    valid: Annotated[
        list[Path] | None, typer.Option(help="The same, for BLEU. Held out if not given.")
    ] = None,
    base: Annotated[
        str | None,
        typer.Option("--from", help="To fine-tune: a pair like en-pt, hub id or folder."),
    ] = None,
    source: Annotated[str | None, typer.Option(help="The sources' language.")] = None,
    target: Annotated[str | None, typer.Option(help="The targets' language.")] = None,
    mirror: Annotated[
        str | None, typer.Option(help=CacheSettings.model_fields["mirror"].description)
    ] = None,
) -> None:
    """Train a model that `attendo serve --model` can load. Run it again to resume."""
    started = time.monotonic()
    # PyTorch's threads would spin while they wait for one that a busy machine has set aside,
    # and run some 30 times slower. OpenMP reads this once, as PyTorch is imported.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    with needing_extra("train", "Training"):
        from attendo_model.training import setup
        from attendo_train.bases import choose_languages, opened
        from attendo_train.corpus import read_corpus
        from attendo_train.sentences import as_served
    for package in map(logging.getLogger, ("attendo_model", "attendo_train")):
        package.addHandler(logging.StreamHandler())
        package.setLevel(logging.INFO)

    languages = choose_languages(base, source, target)
    pairs = as_served(read_corpus(train, *languages), languages)
    if valid:
        parts = pairs, as_served(read_corpus(valid, *languages), languages)
    else:
        parts = hold_out(pairs, options.valid_sentences)
    settings = read_settings(CacheSettings, {"mirror": mirror})
    with opened(base, settings) if base else nullcontext() as start:
        state = setup.train(*parts, languages, output, options, start, started)
    log.info(verdict(state, output))


def verdict(state: "State", output: Path) -> str:
    scores = f"{state.best:.1f}"
    if state.before is not None:
        scores = f"{state.before:.1f} before, {scores} after"
    outcome = f"Kept the best checkpoint. Next: attendo serve --model {output}"
    if not state.beats_start(state.best):
        outcome = (
            f"That is no better, so {output} has the starting model's weights. "
            "Try more text, more time or a lower --learning-rate."
        )
    return f"BLEU on {state.valid_sentences} sentences: {scores}. {outcome}"


def main() -> None:
    run_command(app)

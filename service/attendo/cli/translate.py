"""The flags of `attendo translate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from attendo.core.flags import with_flags
from attendo.settings import Settings


@with_flags(Settings)
def translate(
    settings: Settings,
    target: Annotated[str, typer.Option(help="The language to translate into.")],
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="Standard input, by line, if not given."),
    ] = None,
    source: Annotated[str, typer.Option(help="The text's language.")] = "auto",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Standard output if not given."),
    ] = None,
    beam_size: Annotated[
        int | None, typer.Option(help="1 is greedy. The model's own if not given.")
    ] = None,
    split: Annotated[
        Literal["lines", "paragraphs"],
        typer.Option(help="With paragraphs, single line breaks are soft wraps."),
    ] = "lines",
    plot: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Draw the attention in a PNG, SVG or PDF file."),
    ] = None,
) -> None:
    """Translate a file or standard input, with no server."""
    from attendo.cli.translating import translate

    options = {"source": source, "target": target, "beam_size": beam_size, "split": split}
    translate(settings, file, output, plot, options)

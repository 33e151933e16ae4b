"""The `attendo` command. Heavy modules are imported by the commands, so that help is quick."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from attendo.errors import run_command
from attendo.flags import with_flags
from attendo.settings import ServerSettings, Settings

app = typer.Typer(
    help="A self-hosted translation service.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


@app.command()
@with_flags(ServerSettings)
def serve(settings: ServerSettings) -> None:
    """Serve translations over HTTP. Each flag is also a variable, such as ATTENDO_PORT."""
    from attendo.api.server import serve

    serve(settings)


@app.command()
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
    beam_size: Annotated[int, typer.Option(help="1 is greedy search.")] = 4,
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


def main() -> None:
    run_command(app)

"""The `attendo` command. Heavy modules are imported by the commands, so that help is quick."""

from importlib.metadata import version
from typing import Annotated

import typer

from attendo.api.settings import ServerSettings
from attendo.cli import keys, models, translate
from attendo.core.errors import run_command
from attendo.core.flags import with_flags

app = typer.Typer(
    help="A self-hosted translation service.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"attendo {version('attendo')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
@with_flags(ServerSettings)
def serve(settings: ServerSettings) -> None:
    """Serve translations over HTTP. Each flag is also a variable, such as ATTENDO_PORT."""
    from attendo.api.server import serve

    serve(settings)


app.command()(translate.translate)
app.add_typer(models.app, name="models")
app.add_typer(keys.app, name="keys")


def main() -> None:
    run_command(app)

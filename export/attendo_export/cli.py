"""The `attendo-export` command."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from attendo.core.bundle import Precision
from attendo.core.errors import needing_extra, run_command

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def run(
    model: Annotated[str, typer.Argument(help="A Hugging Face Hub id or a checkpoint folder.")],
    output: Annotated[Path, typer.Option(help="The bundle's folder.")],
    precision: Annotated[
        Precision, typer.Option(help="int8 is for a CPU, float16 for a GPU; float32 is exact.")
    ] = "int8",
    attention: Annotated[
        Literal["fused", "standard"],
        typer.Option(help="ONNX Runtime's attention operator, or slower standard operators."),
    ] = "fused",
    name: Annotated[
        str | None, typer.Option(help="To serve it under. MODEL's own if not given.")
    ] = None,
) -> None:
    """Export a checkpoint to a bundle that `attendo serve --model` can load."""
    with needing_extra("export", f"{model} is not a bundle, and exporting it"):
        from attendo_export.exporter import export
    progress = logging.getLogger("attendo_export")
    progress.addHandler(logging.StreamHandler())
    progress.setLevel(logging.INFO)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    export(model, output, precision, attention, name)
    progress.info("Wrote %s", output)


def main() -> None:
    run_command(app)

"""The flags of `attendo translate`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from attendo.core.errors import InvalidRequest
from attendo.core.flags import with_flags
from attendo.settings import Settings


def _for_projects(name: str, help: str) -> Any:
    return typer.Option(name, help=help, rich_help_panel="With -o")


def _for_files(name: str, help: str) -> Any:
    return typer.Option(name, help=help, rich_help_panel="Reading files")


@with_flags(Settings)
def translate(
    settings: Settings,
    target: Annotated[list[str], typer.Option(help="The languages to translate into, as de,fr.")],
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(exists=True, help="Files or folders. Standard input if there are none."),
    ] = None,
    source: Annotated[str, typer.Option(help="The text's language.")] = "auto",
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            help="A file or folder, as 'docs/{target}'. Standard output if not given.",
        ),
    ] = None,
    beam_size: Annotated[
        int | None, typer.Option(help="1 is greedy. The model's own if not given.")
    ] = None,
    split: Annotated[
        Literal["auto", "lines", "paragraphs"] | None,
        typer.Option(help="What a line break is in plain text. auto for a file, else lines."),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Draw the attention in a PNG, SVG or PDF file."),
    ] = None,
    check: Annotated[
        bool, _for_projects("--check", "Write nothing, and fail if anything is out of date.")
    ] = False,
    merge: Annotated[
        bool, _for_projects("--merge", "Keep what is in outputs that Attendo did not write.")
    ] = False,
    overwrite: Annotated[
        bool, _for_projects("--overwrite", "Translate everything anew, and drop corrections.")
    ] = False,
    exclude: Annotated[
        list[str] | None, _for_projects("--exclude", "Files or folders to skip, as 'api/*'.")
    ] = None,
    encoding: Annotated[
        str | None, _for_files("--encoding", "Such as windows-1251. The declared one, or UTF-8.")
    ] = None,
    exclude_keys: Annotated[
        list[str] | None, _for_files("--exclude-key", "Keys whose values are kept, as '*.icon'.")
    ] = None,
    columns: Annotated[
        list[str] | None, _for_files("--column", "A table's column to translate.")
    ] = None,
    anchors: Annotated[
        Literal["auto", "attribute", "html", "none"] | None,
        _for_files("--anchors", "How a Markdown heading keeps its address: {#id} or <a id>."),
    ] = None,
) -> None:
    """Translate files, folders or standard input, with no server."""
    given = {
        "source": source,
        "beam_size": beam_size,
        "split": split,
        "encoding": encoding,
        "exclude_keys": exclude_keys,
        "columns": columns,
        "anchors": anchors,
    }
    options = {name: value for name, value in given.items() if value is not None}
    targets = list(dict.fromkeys(tag.strip() for tags in target for tag in tags.split(",")))
    if merge and overwrite:
        raise InvalidRequest("Choose one of --merge and --overwrite.")
    if inputs and output and not plot and not _is_device(output):
        from attendo.cli.project import update_project

        existing: Any = "overwrite" if overwrite else "merge" if merge else "refuse"
        update_project(
            settings, inputs, output, targets, options, exclude or [], existing, check=check
        )
        return
    from attendo.cli.translating import translate

    file = inputs[0] if inputs else None
    if len(inputs or []) > 1 or len(targets) > 1 or check or merge or (file and file.is_dir()):
        raise InvalidRequest(
            "Folders, several files or targets, --check and --merge need input files and -o, as "
            "in: attendo translate docs/en --target de,fr -o 'docs/{target}'"
        )
    path = Path(output.replace("{target}", targets[0])) if output else None
    if path and path.is_file() and path.stat().st_size and not (overwrite or _is_device(path)):
        raise InvalidRequest(f"{path} exists. Replace it with --overwrite.")
    translate(settings, file, path, plot, options | {"target": targets[0]})


def _is_device(output: str | Path) -> bool:
    """Such as /dev/stdout, beside which nothing can be recorded."""
    path = Path(output)
    return path.parent == Path("/dev") or (path.exists() and not (path.is_file() or path.is_dir()))

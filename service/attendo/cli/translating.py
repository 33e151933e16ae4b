"""What `attendo translate` does with files and pipes."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from rich.console import Console
from rich.progress import Progress

from attendo import schema
from attendo.core.encoding import decode
from attendo.core.errors import InvalidRequest
from attendo.core.saving import saving
from attendo.formats.registry import format_of
from attendo.settings import Settings
from attendo.translator import Translator

CHUNK = 2**16


def translate(
    settings: Settings,
    file: Path | None,
    output: Path | None,
    plot: Path | None,
    options: dict[str, Any],
) -> None:
    if file and format_of(file.name).name == "docx" and not output and sys.stdout.isatty():
        raise InvalidRequest("A Word file cannot be shown here. Name a file for it with -o.")
    with saving(output, source=file) if output else nullcontext(sys.stdout.buffer) as sink:
        if plot:
            _translate_and_plot(settings, file, sink, plot, options)
            return
        with Translator(settings=settings) as translator:
            if file:
                _translate_file(translator, file, sink, options)
                return
            translator.translate("", **options)  # a wrong option should not wait for input
            for text in _typed(options["split"]):
                _give(translator.translate(text, **options).translations[0], sink)


def _translate_file(
    translator: Translator, file: Path, sink: BinaryIO, options: dict[str, Any]
) -> None:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Translating", total=1)
        result = translator.translate_file(
            file, progress=lambda share: bar.update(task, completed=share), **options
        )
    _give(result, sink)


def _translate_and_plot(
    settings: Settings, file: Path | None, sink: BinaryIO, plot: Path, options: dict[str, Any]
) -> None:
    from attendo.cli.plot import draw

    if file and format_of(file.name).name != "text":
        raise InvalidRequest("--plot needs plain text.")
    text = decode(file.read_bytes() if file else sys.stdin.buffer.read())
    with saving(plot, source=file) as image, Translator(settings=settings) as translator:
        (translation,) = translator.translate(text, attention=True, **options).translations
        draw(translation.sentences or [], image, plot.suffix)
    _give(translation, sink)


def _give(result: schema.Translation | schema.TranslatedFile, sink: BinaryIO) -> None:
    sink.write(result.text.encode() if isinstance(result, schema.Translation) else result.content)
    sink.flush()
    for warning in result.warnings:
        print(f"Warning ({warning.code}): {warning.message!r}", file=sys.stderr)


def _typed(split: str) -> Iterator[str]:
    """All the whole lines that have arrived: one as a person types, many from a pipe."""
    if split == "paragraphs":
        yield decode(sys.stdin.buffer.read())
        return
    waiting = bytearray()
    while chunk := sys.stdin.buffer.read1(CHUNK):  # type: ignore[union-attr]
        lines, newline, rest = chunk.rpartition(b"\n")
        if b"\0" in chunk:  # UTF-16 cannot be cut at a byte
            rest = chunk + sys.stdin.buffer.read()
        elif newline:
            yield decode(bytes(waiting) + lines + newline)
            waiting.clear()
        waiting += rest
    yield decode(bytes(waiting))

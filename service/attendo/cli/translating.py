"""What `attendo translate` does with files and pipes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from attendo.errors import InvalidRequest
from attendo.settings import Settings
from attendo.translator import Translator

CHUNK = 2**16


def translate(
    settings: Settings, file: Path | None, output: Path | None, options: dict[str, Any]
) -> None:
    if file and output and output.exists() and output.samefile(file):
        raise InvalidRequest(f"{output} is the input. Choose another name for the output.")
    with _writing(output) as sink, Translator(settings=settings) as translator:
        translator.translate("", **options)  # a wrong option should not wait for input
        for text in [_decode(file.read_bytes())] if file else _typed(options["split"]):
            (translation,) = translator.translate(text, **options).translations
            sink.write(translation.text.encode())
            sink.flush()
            for warning in translation.warnings:
                print(f"Warning ({warning.code}): {warning.message!r}", file=sys.stderr)


def _typed(split: str) -> Iterator[str]:
    """All the whole lines that have arrived: one as a person types, many from a pipe."""
    if split == "paragraphs":
        yield _decode(sys.stdin.buffer.read())
        return
    waiting = bytearray()
    while chunk := sys.stdin.buffer.read1(CHUNK):  # type: ignore[union-attr]
        lines, newline, rest = chunk.rpartition(b"\n")
        if newline:
            yield _decode(waiting + lines + newline)
            waiting.clear()
        waiting += rest
    yield _decode(waiting)


def _decode(content: bytes | bytearray) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise InvalidRequest(f"The input is not UTF-8: {error.reason}.") from error


@contextmanager
def _writing(output: Path | None) -> Iterator[BinaryIO]:
    """A file appears whole, or not at all."""
    if output is None:
        yield sys.stdout.buffer
    elif output.exists() and not output.is_file():  # such as /dev/null
        with output.open("wb") as device:
            yield device
    else:
        if not output.parent.is_dir():
            raise InvalidRequest(f"The folder {output.parent} does not exist.")
        draft = output.with_name(f".{output.name}.part")
        try:
            with draft.open("wb") as sink:
                yield sink
            draft.replace(output.resolve())
        finally:
            draft.unlink(missing_ok=True)

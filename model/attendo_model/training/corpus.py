"""Reads a parallel corpus. No line is ever dropped on one side only."""

import logging
from pathlib import Path

from attendo.core.encoding import decode
from attendo.core.errors import AttendoError, InvalidRequest

log = logging.getLogger(__name__)

Pairs = list[tuple[str, str]]


class TrainingError(AttendoError):
    """Training cannot go on. The message says why."""


def read_pairs(source: Path, target: Path) -> Pairs:
    sources, targets = _read_lines(source), _read_lines(target)
    # Blank lines at the end shift nothing.
    for longer, shorter in (sources, targets), (targets, sources):
        while len(longer) > len(shorter) and not longer[-1]:
            longer.pop()
    if len(sources) != len(targets):
        raise TrainingError(
            f"{source} has {len(sources):,} lines and {target} has {len(targets):,}. "
            "Each line needs its translation on the same line of the other file."
        )
    pairs = [pair for pair in zip(sources, targets, strict=True) if all(pair)]
    if not pairs:
        raise TrainingError(f"{source} and {target} have no pair of lines with text.")
    if skipped := len(sources) - len(pairs):
        log.warning("%s: skipped %d pairs that have an empty side", source.name, skipped)
    return pairs


def _read_lines(path: Path) -> list[str]:
    """Only at CR and LF: `splitlines` would also cut at characters that occur inside sentences."""
    try:
        text = decode(path.read_bytes())
    except InvalidRequest as error:
        raise TrainingError(f"{path}: {error}") from error
    lines = text.removesuffix("\n").split("\n") if "\n" in text else text.split("\r")
    return [line.strip() for line in lines]

"""Reads the files to train on. No line is ever dropped on one side only."""

import logging
from collections.abc import Sequence
from pathlib import Path

from attendo.core.encoding import decode
from attendo.core.errors import InvalidRequest
from attendo.formats.pairs import read_pairs
from attendo_model.training.pairs import Pairs, TrainingError

log = logging.getLogger(__name__)

BILINGUAL = {".tmx", ".xlf", ".xliff", ".po", ".tsv", ".csv"}


def read_corpus(paths: Sequence[Path], source: str, target: str) -> Pairs:
    """From files that each hold both languages, or from one file of lines for each language."""
    if len(paths) == 2 and BILINGUAL.isdisjoint(path.suffix.lower() for path in paths):
        return read_parallel(*paths)
    return [pair for path in paths for pair in _read_bilingual(path, source, target)]


def _read_bilingual(path: Path, source: str, target: str) -> Pairs:
    try:
        found = read_pairs(path.name, path.read_bytes(), source, target)
    except InvalidRequest as error:
        raise TrainingError(f"{path}: {error}") from error
    if not found:
        raise TrainingError(f"{path} has no finished translations from {source} into {target}.")
    return [(pair.source, pair.target) for pair in found]


def read_parallel(source: Path, target: Path) -> Pairs:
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

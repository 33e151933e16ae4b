"""A trained network, with all that is needed to talk to it."""

from dataclasses import dataclass
from pathlib import Path

from attendo_model.transformer import Transformer


class CheckpointError(Exception):
    """A checkpoint cannot be used. The message says why."""


@dataclass(frozen=True)
class Marks:
    """The tokens by which a model is told of a language."""

    before_source: tuple[int, ...] = ()
    after_source: tuple[int, ...] = ()
    before_target: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    network: Transformer
    tokenizer: Path
    """A SentencePiece model."""
    sources: dict[str, Marks]
    targets: dict[str, Marks]
    start_token: int
    end_token: int
    length_penalty: float
    early_stopping: bool

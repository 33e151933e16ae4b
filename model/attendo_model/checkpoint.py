"""A trained network, with all that is needed to talk to it."""

from dataclasses import dataclass

from attendo_model.transformer import Transformer
from attendo_model.vocabulary import Vocabulary


@dataclass(frozen=True)
class Marks:
    """The tokens by which a model is told of a language."""

    before_source: tuple[int, ...] = ()
    after_source: tuple[int, ...] = ()
    before_target: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    network: Transformer
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    sources: dict[str, Marks]
    """By the model's own tag for each language."""
    targets: dict[str, Marks]
    start_token: int
    end_token: int
    length_penalty: float
    early_stopping: bool

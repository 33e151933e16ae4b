"""A trained network, with all that is needed to talk to it."""

from dataclasses import dataclass

from attendo_model.recurrent import Recurrent
from attendo_model.transformer import Transformer
from attendo_model.vocabulary import Vocabulary

Network = Transformer | Recurrent


@dataclass(frozen=True)
class Marks:
    """The tokens by which a model is told of a language."""

    before_source: tuple[int, ...] = ()
    after_source: tuple[int, ...] = ()
    before_target: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    network: Network
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    sources: dict[str, Marks]
    """By the model's own tag for each language."""
    targets: dict[str, Marks]
    start_token: int
    end_token: int
    length_penalty: float
    early_stopping: bool

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        """By side. The target's is left out if it is the source's."""
        source, target = self.source_vocabulary, self.target_vocabulary
        return {"source": source} | ({} if target == source else {"target": target})

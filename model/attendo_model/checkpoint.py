"""A trained network, with all that is needed to talk to it."""

from dataclasses import dataclass, field

from attendo.core.arrays import Array
from attendo.core.framing import Frame, LanguageTokens
from attendo.core.tuning import Tuning
from attendo.core.vocabulary import Side, Vocabulary
from attendo_model.recurrent import Recurrent
from attendo_model.transformer import Transformer

Network = Transformer | Recurrent


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    network: Network
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    sources: dict[str, LanguageTokens]
    """By the model's own tag for each language."""
    targets: dict[str, LanguageTokens]
    start_token: int
    end_token: int
    length_penalty: float
    early_stopping: bool
    tuning: Tuning = field(default_factory=Tuning)
    alignment_head: tuple[int, int] | None = None
    """A layer and a head that were trained to align words. Otherwise export looks for some."""
    shortlist: Array | None = None
    """[source vocabulary, most candidates]: the target tokens that each source token may give."""

    def frame(self, source: str, target: str) -> Frame:
        return Frame.between(self.sources[source], self.targets[target], self.start_token)

    @property
    def vocabularies(self) -> dict[Side, Vocabulary]:
        """By side. The target's is left out if it is the source's."""
        source, target = self.source_vocabulary, self.target_vocabulary
        return {"source": source} if target == source else {"source": source, "target": target}

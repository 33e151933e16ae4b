"""A plain text, and its translation as it is put together from sentences."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from attendo.models.served import Leg
from attendo.pipeline.prompt import Candidate
from attendo.pipeline.sentences import Sentence
from attendo.text.checks import Problem
from attendo.text.protection import Span

UNSPACED = {"zh", "zh-Hant", "ja", "yue"}
"""Languages that put no space between sentences."""


@dataclass
class Passage:
    source: str
    leg: Leg | None = None
    earlier: "Passage | None" = None
    """The translation that gave `source`, on the way through a pivot language."""
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.joined([sentence.best for sentence in self.sentences])

    @property
    def stages(self) -> list["Passage"]:
        return [*self.earlier.stages, self] if self.earlier else [self]

    @property
    def chosen(self) -> list[Candidate]:
        """Every stage's."""
        return [sentence.best for stage in self.stages for sentence in stage.sentences]

    @property
    def problems(self) -> Iterator[tuple[Problem, str]]:
        """Each with the sentence that has it."""
        for stage in self.stages:
            for sentence in stage.sentences:
                yield from ((problem, sentence.segment.text) for problem in sentence.best.problems)

    def target_spans(self) -> Iterator[Span]:
        end = 0
        for index, sentence in enumerate(self.sentences):
            start = end + len(self.gap_before(index))
            end = start + len(sentence.best.text)
            yield Span(start, end)

    def joined(self, candidates: Sequence[Candidate]) -> str:
        """The text with one of its candidates in each sentence's place."""
        parts = (self.gap_before(i) + candidate.text for i, candidate in enumerate(candidates))
        return "".join(parts) + self.gap_before(len(candidates))

    def gap_before(self, index: int) -> str:
        """What the model was not shown. The last gap is the one after the last sentence."""
        first, last = index == 0, index == len(self.sentences)
        start = 0 if first else self.sentences[index - 1].segment.end
        gap = self.source[start : None if last else self.sentences[index].segment.start]
        if first or last or self.leg is None:
            return gap
        if self.leg.target in UNSPACED:
            return "" if gap == " " else gap
        return gap or " " * (self.leg.source in UNSPACED)

    def alternatives(self, count: int) -> Iterator[tuple[str, float]]:
        """Texts that differ from the translation in one sentence, and their confidence."""
        chosen = self.chosen
        earlier = len(chosen) - len(self.sentences)
        swaps = [
            (sentence.best.hypothesis.score - other.hypothesis.score, earlier + index, other)
            for index, sentence in enumerate(self.sentences)
            for other in sentence.candidates[1:]
        ]
        for _, place, other in sorted(swaps, key=lambda swap: swap[0])[:count]:
            swapped = [*chosen[:place], other, *chosen[place + 1 :]]
            yield self.joined(swapped[earlier:]), confidence(swapped)


def confidence(candidates: Iterable[Candidate]) -> float:
    hypotheses = [candidate.hypothesis for candidate in candidates]
    tokens = sum(len(hypothesis.tokens) for hypothesis in hypotheses)
    return math.exp(sum(hypothesis.log_probability for hypothesis in hypotheses) / max(1, tokens))

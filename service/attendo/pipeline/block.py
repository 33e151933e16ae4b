"""A block's text in one direction of its route, and its translation as it is put together."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from attendo.formats.document import Content
from attendo.pipeline.prompt import Candidate
from attendo.pipeline.sentences import Sentence
from attendo.pipeline.tags.flattening import FlattenedBlock
from attendo.pipeline.tags.placement import Placement
from attendo.pipeline.tags.regions import Region
from attendo.registry.served import ModelDirection
from attendo.text.checks import Fault
from attendo.text.segments import Segment
from attendo.text.spans import Span

UNSPACED = {"zh", "zh-Hant", "ja", "yue"}
"""Languages that put no space between sentences."""


@dataclass
class BlockTranslation:
    flat: FlattenedBlock
    direction: ModelDirection | None = None
    earlier: "BlockTranslation | None" = None
    """The translation that gave this one's source, on the way through a pivot language."""
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self._joined([sentence.best for sentence in self.sentences])

    @property
    def content(self) -> Content:
        """The translation, with the inline elements in their places."""
        if not self.flat.has_inlines:
            return [self.text]
        return Placement(self.flat, self.text, list(self._regions())).content()

    @property
    def stages(self) -> list["BlockTranslation"]:
        return [*self.earlier.stages, self] if self.earlier else [self]

    @property
    def chosen(self) -> list[Candidate]:
        """Every stage's."""
        return [sentence.best for stage in self.stages for sentence in stage.sentences]

    @property
    def faults(self) -> Iterator[tuple[Fault, str]]:
        """Each with the sentence that has it."""
        for stage in self.stages:
            for segment, (best, *_), *_ in stage.sentences:
                yield from ((fault, segment.text) for fault in sorted(best.faults))

    def has_edge_in(self, segment: Segment) -> bool:
        """Whether a tag stands among the sentence's words."""
        edges = self.flat.edges
        index = bisect_right(edges, segment.start)
        return index < len(edges) and edges[index] < segment.end

    def target_spans(self) -> Iterator[Span]:
        end = 0
        for index, sentence in enumerate(self.sentences):
            start = end + len(self.gap_before(index))
            end = start + len(sentence.best.text)
            yield Span(start, end)

    def gap_before(self, index: int) -> str:
        """What the model was not shown. The last gap is the one after the last sentence."""
        first, last = index == 0, index == len(self.sentences)
        start = 0 if first else self.sentences[index - 1].segment.end
        gap = self.flat.text[start : None if last else self.sentences[index].segment.start]
        if first or last or self.direction is None:
            return gap
        if self.direction.target in UNSPACED:
            return "" if gap == " " else gap
        return gap or " " * (self.direction.source in UNSPACED)

    def links(self) -> list[tuple[Span, Span]]:
        """Word pairs, from the first stage's source to this one's translation."""
        links = [
            (source, Span(span.start + target.start, span.start + target.end))
            for sentence, span in zip(self.sentences, self.target_spans(), strict=True)
            if sentence.words
            for source, target in sentence.words.links()
        ]
        if self.earlier is None:
            return links
        origins = {middle.start: source for source, middle in self.earlier.links()}
        return [(origins[middle.start], end) for middle, end in links if middle.start in origins]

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
            yield self._joined(swapped[earlier:]), confidence(swapped)

    def _joined(self, candidates: Sequence[Candidate]) -> str:
        """The text with one of its candidates in each sentence's place."""
        parts = (self.gap_before(i) + candidate.text for i, candidate in enumerate(candidates))
        return "".join(parts) + self.gap_before(len(candidates))

    def _regions(self) -> Iterator[Region]:
        source_end = target_end = 0
        for sentence, target in zip(self.sentences, self.target_spans(), strict=True):
            segment = sentence.segment
            yield Region(Span(source_end, segment.start), Span(target_end, target.start))
            yield Region(Span(segment.start, segment.end), target, sentence.words)
            source_end, target_end = segment.end, target.end
        rest = len(self.flat.text) - source_end
        yield Region(Span(source_end, source_end + rest), Span(target_end, target_end + rest))


def confidence(candidates: Iterable[Candidate]) -> float:
    hypotheses = [candidate.hypothesis for candidate in candidates]
    tokens = sum(len(hypothesis.tokens) for hypothesis in hypotheses)
    return math.exp(sum(hypothesis.log_probability for hypothesis in hypotheses) / max(1, tokens))

"""A block's translation, as it is put together from its sentences."""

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
from attendo.text.segments import Segment
from attendo.text.spans import Span

UNSPACED = {"zh", "zh-Hant", "ja", "yue"}
"""Languages that put no space between sentences."""


@dataclass
class BlockTranslation:
    flat: FlattenedBlock
    target: str
    """The language."""
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self._joined(self.chosen)

    @property
    def content(self) -> Content:
        """The translation, with the inline elements in their places."""
        if not self.flat.has_inlines:
            return [self.text]
        return Placement(self.flat, self.text, list(self._regions())).content()

    @property
    def chosen(self) -> list[Candidate]:
        return [sentence.best for sentence in self.sentences]

    def has_edge_in(self, segment: Segment) -> bool:
        """Whether a tag stands among the sentence's words."""
        edges = self.flat.edges
        index = bisect_right(edges, segment.start)
        return index < len(edges) and edges[index] < segment.end

    def placed(self) -> Iterator[tuple[Sentence, Span]]:
        """Each sentence, and where it is in the translation."""
        end = 0
        for index, sentence in enumerate(self.sentences):
            start = end + len(self.gap_before(index))
            end = start + len(sentence.best.text)
            yield sentence, Span(start, end)

    def gap_before(self, index: int) -> str:
        """What the model was not shown. The last gap is the one after the last sentence."""
        first, last = index == 0, index == len(self.sentences)
        start = 0 if first else self.sentences[index - 1].segment.end
        gap = self.flat.text[start : None if last else self.sentences[index].segment.start]
        if first or last:
            return gap
        if self.target in UNSPACED:
            return "" if gap == " " else gap
        return gap or " " * (self.sentences[index].source in UNSPACED)

    def links(self) -> Iterator[tuple[Span, Span]]:
        """Word pairs."""
        for sentence, span in self.placed():
            for source, target in sentence.words.links() if sentence.words else ():
                yield source, Span(span.start + target.start, span.start + target.end)

    def alternatives(self, count: int) -> Iterator[tuple[str, list[Candidate]]]:
        """Texts that differ from the translation in one sentence, and what each is made of."""
        chosen = self.chosen
        swaps = [
            (_per_token(sentence.best) - _per_token(other), index, other)
            for index, sentence in enumerate(self.sentences)
            for other in sentence.others
        ]
        for _, index, other in sorted(swaps, key=lambda swap: swap[0])[:count]:
            swapped = [*chosen[:index], other, *chosen[index + 1 :]]
            yield self._joined(swapped), swapped

    def _joined(self, candidates: Sequence[Candidate]) -> str:
        """The text with one of its candidates in each sentence's place."""
        parts = [self.gap_before(i) + candidate.text for i, candidate in enumerate(candidates)]
        return "".join(parts) + self.gap_before(len(candidates))

    def _regions(self) -> Iterator[Region]:
        source_end = target_end = 0
        for sentence, target in self.placed():
            segment = sentence.segment
            yield Region(Span(source_end, segment.start), Span(target_end, target.start))
            yield Region(Span(segment.start, segment.end), target, sentence.words)
            source_end, target_end = segment.end, target.end
        rest = len(self.flat.text) - source_end
        yield Region(Span(source_end, source_end + rest), Span(target_end, target_end + rest))


def confidence(candidates: Iterable[Candidate]) -> float | None:
    """None, if nothing was translated."""
    total, length = 0.0, 0
    for candidate in candidates:
        total, length = total + candidate.log_probability, length + candidate.length
    return math.exp(total / length) if length else None


def _per_token(candidate: Candidate) -> float:
    return candidate.log_probability / max(1, candidate.length)

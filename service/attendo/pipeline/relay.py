"""Sends documents along their routes, with all of their sentences side by side."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from attendo.engine.job import Job, Routine
from attendo.formats.document import Document
from attendo.formats.flat import Flat
from attendo.models.catalog import Route
from attendo.pipeline.alignment import align
from attendo.pipeline.passage import Passage
from attendo.pipeline.prompt import Prompt
from attendo.pipeline.sentences import Sentence, SentenceTranslator
from attendo.schema import TranslateRequest
from attendo.text.glossary import Glossary
from attendo.text.segments import Segment, split_sentences


@dataclass(eq=False)
class Journey:
    """A document on its route, with a passage for each of its blocks."""

    document: Document[Any]
    route: Route
    glossary: Glossary

    def __post_init__(self) -> None:
        leg = self.route.legs[0] if self.route.legs else None
        self.passages = [Passage(Flat(block.content), leg) for block in self.document.blocks]

    def change_legs(self) -> None:
        """The terms are in the text by now, and only have to stay there."""
        leg = self.route.legs[1]
        self.passages = [Passage(Flat(first.content), leg, first) for first in self.passages]
        self.glossary = Glossary({term: term for term in self.glossary.entries.values()})

    def render(self) -> Any:
        for block, passage in zip(self.document.blocks, self.passages, strict=True):
            if passage.chosen:
                block.content = passage.content
        return self.document.render()


class Piece(NamedTuple):
    """A sentence that is ready for its model."""

    journey: Journey
    passage: Passage
    translator: SentenceTranslator
    segment: Segment
    prompt: Prompt

    def translate(self) -> Routine[tuple["Piece", list[Sentence]]]:
        return self, (yield from self.translator.translate(self.segment, self.prompt))


@dataclass(frozen=True)
class Relay:
    journeys: Sequence[Journey]
    options: TranslateRequest

    def run(self, job: Job) -> Iterator[tuple[Journey, Passage]]:
        """Fill the passages, in order. Yield whenever one gains a sentence on its last leg."""
        pivoting = [journey for journey in self.journeys if len(journey.route.legs) > 1]
        for _ in self._fill(self.pieces(pivoting), job):
            pass
        for journey in pivoting:
            journey.change_legs()
        yield from self._fill(self.pieces(self.journeys, self.options.alternatives), job)

    def pieces(self, journeys: Iterable[Journey], alternatives: int = 0) -> Iterator[Piece]:
        options = self.options
        for journey in journeys:
            split = "none" if options.split == "none" else journey.document.split or options.split
            for passage in journey.passages:
                if (leg := passage.leg) is None:
                    continue
                search = options.beam_size, options.length_penalty, alternatives
                translator = SentenceTranslator(leg, *search)
                whole = Segment.whole(passage.flat.text, leg.model.reader, journey.glossary)
                for sentence in split_sentences(whole, split, leg.source):
                    for segment, prompt in translator.divide(sentence):
                        yield Piece(journey, passage, translator, segment, prompt)

    def _fill(self, pieces: Iterable[Piece], job: Job) -> Iterator[tuple[Journey, Passage]]:
        for (journey, passage, translator, *_), sentences in job.run(map(Piece.translate, pieces)):
            for sentence in sentences:
                segment, text = sentence.segment, sentence.best.text
                # Here, rather than afterwards, so that the workers go on decoding meanwhile.
                if self.options.alignment or (
                    passage.has_edge_in(segment) and text != segment.text
                ):
                    with job.core():
                        sentence = sentence._replace(words=align(translator.leg, segment, text))
                passage.sentences.append(sentence)
                yield journey, passage

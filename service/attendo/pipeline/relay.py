"""Sends documents along their routes, with all of their sentences side by side."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from attendo.engine.job import Job, Routine
from attendo.formats.document import Document
from attendo.formats.flat import Flat
from attendo.models.catalog import Route
from attendo.models.served import Leg
from attendo.pipeline import attention
from attendo.pipeline.alignment import align
from attendo.pipeline.passage import Passage
from attendo.pipeline.prompt import Prompt
from attendo.pipeline.sentences import Sentence, SentenceTranslator
from attendo.schema import TranslateRequest
from attendo.text.glossary import Glossary
from attendo.text.segments import Segment, split_blocks, split_sentences

Progress = Callable[[float], object]
"""Is told the share that is done."""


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


class Relay:
    def __init__(
        self, journeys: list[Journey], options: TranslateRequest, progress: Progress | None = None
    ) -> None:
        self.journeys = journeys
        self.options = options
        self._progress = progress
        self._characters_done = 0
        self._characters = sum(
            len(passage.flat.text) * len(journey.route.legs)
            for journey in journeys
            for passage in journey.passages
        )

    def run(self, job: Job) -> Iterator[tuple[Journey, Passage]]:
        """Fill the passages, in order. Yield whenever one gains a sentence on its last leg."""
        pivoting = [journey for journey in self.journeys if len(journey.route.legs) > 1]
        for _ in self._fill(self.pieces(pivoting), job):
            pass
        for journey in pivoting:
            journey.change_legs()
        yield from self._fill(self.pieces(self.journeys, self.options.alternatives), job)

    def pieces(self, journeys: Iterable[Journey], alternatives: int = 0) -> Iterator[Piece]:
        """Made as they are needed, so that decoding starts before a long text has been read."""
        search = self.options.beam_size, self.options.length_penalty, alternatives
        for journey in journeys:
            for passage in journey.passages:
                if (leg := passage.leg) is None:
                    continue
                translator = SentenceTranslator(leg, *search)
                for sentence in self._sentences(passage.flat.text, leg, journey):
                    for segment, prompt in translator.divide(sentence):
                        yield Piece(journey, passage, translator, segment, prompt)

    def _sentences(self, text: str, leg: Leg, journey: Journey) -> Iterator[Segment]:
        asked = self.options.split
        split = "none" if asked == "none" else journey.document.split or asked
        for span in split_blocks(text, split):
            block = Segment.scan(text, span, leg.model.reader, journey.glossary)
            yield from split_sentences(block, split, leg.source)

    def _fill(self, pieces: Iterable[Piece], job: Job) -> Iterator[tuple[Journey, Passage]]:
        for piece, sentences in job.run(self._translate(piece, job) for piece in pieces):
            for sentence in sentences:
                piece.passage.sentences.append(sentence)
                yield piece.journey, piece.passage

    def _translate(self, piece: Piece, job: Job) -> Routine[tuple[Piece, list[Sentence]]]:
        sentences = yield from piece.translator.translate(piece.segment, piece.prompt)
        self._characters_done += len(piece.segment.text) + 1
        if self._progress:
            self._progress(min(1, self._characters_done / self._characters))
        return piece, [self._read_back(sentence, piece, job) for sentence in sentences]

    def _read_back(self, sentence: Sentence, piece: Piece, job: Job) -> Sentence:
        """Adds what needs attention weights. The workers go on decoding meanwhile."""
        leg, segment, best = piece.translator.leg, sentence.segment, sentence.best
        has_tags = piece.passage.has_edge_in(segment) and best.text != segment.text
        if self.options.alignment or has_tags:
            with job.core():
                sentence = sentence._replace(words=align(leg, segment, best.text))
        if wanted := self.options.attention:
            with job.core():
                weights = attention.weigh(wanted, leg, best.source_tokens, best.hypothesis.tokens)
            sentence = sentence._replace(weights=weights)
        return sentence

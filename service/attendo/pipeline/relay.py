"""Sends plain texts along their routes, with all of their sentences side by side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attendo.engine.job import Job, Routine
from attendo.models.catalog import Route
from attendo.pipeline.passage import Passage
from attendo.pipeline.prompt import Prompt
from attendo.pipeline.sentences import Sentence, SentenceTranslator
from attendo.schema import TranslateRequest
from attendo.text.protection import find_protected
from attendo.text.segments import Segment, split_sentences


class Piece(NamedTuple):
    """A sentence that is ready for its model."""

    passage: int
    translator: SentenceTranslator
    segment: Segment
    prompt: Prompt

    def translate(self) -> Routine[tuple[int, list[Sentence]]]:
        return self.passage, (yield from self.translator.translate(self.segment, self.prompt))


class Relay:
    def __init__(
        self, texts: Sequence[str], routes: Sequence[Route], options: TranslateRequest
    ) -> None:
        self._routes = routes
        self._options = options
        self.passages = [
            Passage(text, route.legs[0] if route.legs else None)
            for text, route in zip(texts, routes, strict=True)
        ]

    def run(self, job: Job) -> Iterator[int]:
        """Fill `passages`, in order. Whenever one gains a sentence, yield its index."""
        pivoting = [i for i, route in enumerate(self._routes) if len(route.legs) > 1]
        for _ in self._fill(pivoting, job, alternatives=0):
            pass
        for index in pivoting:
            first = self.passages[index]
            self.passages[index] = Passage(first.text, self._routes[index].legs[1], first)
        yield from self._fill(range(len(self.passages)), job, self._options.alternatives)

    def pieces(self, indices: Sequence[int], alternatives: int = 0) -> Iterator[Piece]:
        options = self._options
        for index in indices:
            text, leg = self.passages[index].source, self.passages[index].leg
            if leg is None:
                continue
            translator = SentenceTranslator(
                leg, options.beam_size, options.length_penalty, alternatives
            )
            whole = Segment(text, find_protected(text, leg.model.reader), 0, len(text))
            for sentence in split_sentences(whole, options.split, leg.source):
                for segment, prompt in translator.divide(sentence):
                    yield Piece(index, translator, segment, prompt)

    def _fill(self, indices: Sequence[int], job: Job, alternatives: int) -> Iterator[int]:
        for index, sentences in job.run(map(Piece.translate, self.pieces(indices, alternatives))):
            for sentence in sentences:
                self.passages[index].sentences.append(sentence)
                yield index

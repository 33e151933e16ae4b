"""Translates a request's documents, with all of their sentences side by side."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from attendo.core.errors import InvalidRequest
from attendo.engine.job import Job, Routine
from attendo.formats.document import Document
from attendo.pipeline import attention, pivot
from attendo.pipeline.block import BlockTranslation
from attendo.pipeline.document import DocumentTranslation
from attendo.pipeline.glossaries import Glossaries, Memory
from attendo.pipeline.prompt import Candidate, Prompt
from attendo.pipeline.routing import Routing
from attendo.pipeline.sentences import Sentence, SentenceTranslator, divide
from attendo.pipeline.tags.alignment import align
from attendo.pipeline.tags.flattening import FlattenedBlock
from attendo.registry.router import ModelRoute, Router
from attendo.registry.served import ModelDirection, ServedModel
from attendo.schema import TranslateRequest
from attendo.text.checks import Fault
from attendo.text.glossary import Glossary
from attendo.text.layout import Layout, wrap_again
from attendo.text.protection import has_words
from attendo.text.segments import Segment, split_sentences
from attendo.text.spans import Span

Progress = Callable[[float], object]
"""Is told the share that is done."""


class PreparedSentence(NamedTuple):
    """A prompt for the model, or a sentence that needs none, and where it belongs."""

    document: DocumentTranslation
    block: BlockTranslation
    layout: Layout
    route: ModelRoute
    work: Prompt | Sentence


class TranslationPlan:
    """Whatever is wrong with a request is found while this is made, before a model runs."""

    def __init__(
        self,
        originals: Sequence[Document[Any]],
        request: TranslateRequest,
        router: Router,
        glossaries: Glossaries,
        progress: Progress | None = None,
    ) -> None:
        routing = Routing(request, router)
        self.documents = [
            DocumentTranslation(original, request, routing, index)
            for index, original in enumerate(originals)
        ]
        routes = [document.route for document in self.documents]
        self._glossaries = glossaries.on(routes, request.glossary)
        by_pair = {route[:2]: route for route in routes}
        self._memories = {pair: glossaries.memory(route) for pair, route in by_pair.items()}
        self.request = request
        self._progress = progress
        self._characters_done = 0
        self._characters = sum(len(b.flat.text) for each in self.documents for b in each.blocks)

    @property
    def models(self) -> set[ServedModel]:
        routes = (route for document in self.documents for route in document.routes)
        return {direction.model for route in routes for direction in route.directions}

    def check_attention_size(self, limit: int) -> None:
        if wanted := self.request.attention:
            if any(len(r.directions) > 1 for each in self.documents for r in each.routes):
                raise InvalidRequest("A translation through English has no single attention.")
            prompts = (each.work for each in self._prepare() if isinstance(each.work, Prompt))
            attention.check_size(wanted, ((p.direction, len(p.framed)) for p in prompts), limit)

    def run(self, job: Job) -> Iterator[tuple[DocumentTranslation, BlockTranslation]]:
        """Fill the blocks, in order. Yield whenever one gains a sentence."""
        for prepared, sentences in job.run(self._finish(each, job) for each in self._prepare()):
            for sentence in sentences:
                prepared.block.sentences.append(sentence)
                yield prepared.document, prepared.block

    def _prepare(self) -> Iterator[PreparedSentence]:
        """Made as they are needed, so that decoding starts before a long text has been read."""
        for document, glossary in zip(self.documents, self._glossaries, strict=True):
            for block, layout, span, route in document.stretches():
                memory = self._memories.get(route[:2])
                works: Iterator[Prompt | Sentence]
                if route.directions:
                    tokenizer = route.directions[0].model.source_tokenizer
                    whole = Segment.scan(layout.text, span, tokenizer, glossary)
                    works = _sentences(whole, document, block, route, memory)
                else:
                    works = _left_unchanged(block, span, route.source)
                for work in works:
                    yield PreparedSentence(document, block, layout, route, work)

    def _finish(
        self, prepared: PreparedSentence, job: Job
    ) -> Routine[tuple[PreparedSentence, list[Sentence]]]:
        _, block, layout, route, work = prepared
        if isinstance(work, Sentence):
            sentences = [work]
        else:
            aligned = self.request.alignment or block.has_edge_in(work.segment)
            sentences = yield from self._translate(work, route.directions, job, aligned=aligned)
        if layout.wraps:
            sentences = [_wrapped(sentence, block, layout) for sentence in sentences]
        if self._progress:
            self._characters_done += len(work.segment.text) + 1
            self._progress(min(1, self._characters_done / self._characters))
        return prepared, sentences

    def _translate(
        self, prompt: Prompt, directions: Sequence[ModelDirection], job: Job, *, aligned: bool
    ) -> Routine[list[Sentence]]:
        """In the first of the directions, and then through the rest."""
        direction, *later = directions
        translator = SentenceTranslator(direction, self.request, job)
        sentences = []
        for translated in (yield from translator.translate(prompt)):
            sentence = self._read_back(translated, job, aligned=aligned)
            if later and sentence.best.length:
                sentence = yield from self._translate_onward(sentence, later, job, aligned=aligned)
            elif count := self.request.alternatives:
                sentence = yield from translator.add_alternatives(sentence, count)
            sentences.append(sentence)
        return sentences

    def _translate_onward(
        self, first: Sentence, directions: Sequence[ModelDirection], job: Job, *, aligned: bool
    ) -> Routine[Sentence]:
        """The terms are in the English by now, and only have to stay."""
        direction, english = directions[0], first.best.text
        glossary = Glossary({term.target: term.target for term in first.segment.terms})
        tokenizer = direction.model.source_tokenizer
        whole = Segment.scan(english, Span(0, len(english)), tokenizer, glossary)
        onward = BlockTranslation(FlattenedBlock([english]), direction.target)
        for segment in split_sentences(whole, self.request.split, direction.source, tokenizer):
            for prompt in divide(segment, direction):
                onward.sentences += yield from self._translate(
                    prompt, directions, job, aligned=aligned
                )
        return pivot.join(first, onward, self.request.alternatives)

    def _read_back(self, sentence: Sentence, job: Job, *, aligned: bool) -> Sentence:
        """Adds what needs attention weights. The workers go on decoding meanwhile."""
        (direction,), segment, best = sentence.directions, sentence.segment, sentence.best
        if aligned and (self.request.alignment or best.text != segment.text):
            with job.core():
                sentence = sentence._replace(words=align(direction, segment, best))
        if (wanted := self.request.attention) and best.tokens:
            with job.core():
                weights = attention.weigh(wanted, direction, *best.tokens)
            sentence = sentence._replace(weights=weights)
        return sentence


def _sentences(
    whole: Segment,
    document: DocumentTranslation,
    block: BlockTranslation,
    route: ModelRoute,
    memory: Memory | None,
) -> Iterator[Prompt | Sentence]:
    """A memory is asked for the whole stretch first, since an entry may hold two sentences."""

    def recall(segment: Segment) -> Sentence | None:
        if memory is None or block.has_edge_in(segment) or (text := memory(segment.text)) is None:
            return None
        # It counts as certain, with the weight of a token for each word.
        best = Candidate(text, length=len(text.split()) + 1)
        return Sentence(segment, route.source, best, from_memory=True)

    if memory and (remembered := recall(whole.stripped())):
        yield remembered
        return
    direction = route.directions[0]
    for segment in split_sentences(
        whole, document.split, direction.source, direction.model.source_tokenizer
    ):
        yield from [remembered] if (remembered := recall(segment)) else divide(segment, direction)


def _left_unchanged(block: BlockTranslation, span: Span, source: str) -> Iterator[Sentence]:
    segment = Segment(block.flat.text, [], [], *span).stripped()
    if has_words(segment.text):
        yield Sentence(segment, source, Candidate(segment.text, frozenset({Fault.LEFT_UNCHANGED})))


def _wrapped(sentence: Sentence, block: BlockTranslation, layout: Layout) -> Sentence:
    """With the line breaks that its source had."""
    span, original = Span(sentence.segment.start, sentence.segment.end), block.flat.text
    first, last = (bisect_left(layout.wraps, (edge,)) for edge in span)
    if first == last:
        return sentence
    if not sentence.best.length:
        return sentence._replace(best=sentence.best._replace(text=original[span.start : span.end]))
    best, *others = (
        each._replace(text=wrap_again(each.text, original, span, layout.wraps[first:last]))
        for each in (sentence.best, *sentence.others)
    )
    words = sentence.words and sentence.words.moved_to(best.text, sentence.best.text)
    return sentence._replace(best=best, others=tuple(others), words=words)

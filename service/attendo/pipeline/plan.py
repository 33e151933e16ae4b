"""Translates a request's documents, with all of their sentences side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from attendo.core.errors import InvalidRequest
from attendo.engine.job import Job, Routine
from attendo.formats.document import Document
from attendo.pipeline import attention
from attendo.pipeline.block import BlockTranslation
from attendo.pipeline.document import DocumentTranslation
from attendo.pipeline.glossaries import Glossaries
from attendo.pipeline.prompt import Prompt
from attendo.pipeline.routing import choose_routes
from attendo.pipeline.sentences import Sentence, SentenceTranslator
from attendo.pipeline.tags.alignment import align
from attendo.registry.router import Router
from attendo.registry.served import ModelDirection, ServedModel
from attendo.schema import TranslateRequest
from attendo.text.segments import Segment, split_blocks, split_sentences

Progress = Callable[[float], object]
"""Is told the share that is done."""


class PreparedSentence(NamedTuple):
    """A prompt for the model, and where its translation belongs."""

    document: DocumentTranslation
    block: BlockTranslation
    prompt: Prompt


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
        texts = [" ".join(block.text for block in original.blocks) for original in originals]
        routes = choose_routes(texts, request, router)
        terms = glossaries.on(routes, request.glossary)
        self.documents = list(map(DocumentTranslation, originals, routes, terms))
        self.request = request
        self._progress = progress
        self._characters_done = 0
        self._characters = sum(
            len(block.flat.text) * len(document.route.directions)
            for document in self.documents
            for block in document.blocks
        )

    @property
    def models(self) -> set[ServedModel]:
        return {each.model for document in self.documents for each in document.route.directions}

    def check_attention_size(self, limit: int) -> None:
        if wanted := self.request.attention:
            if any(len(document.route.directions) > 1 for document in self.documents):
                raise InvalidRequest("A translation through English has no single attention.")
            prompts = (sentence.prompt for sentence in self._prepare(self.documents))
            attention.check_size(wanted, ((p.direction, len(p.framed)) for p in prompts), limit)

    def run(self, job: Job) -> Iterator[tuple[DocumentTranslation, BlockTranslation]]:
        """Fill the blocks, in order. Yield whenever one gains a sentence in the target language."""
        pivoting = [document for document in self.documents if len(document.route.directions) > 1]
        for _ in self._fill(pivoting, job):
            pass
        for document in pivoting:
            document.pivot()
        yield from self._fill(self.documents, job)

    def _prepare(self, documents: Iterable[DocumentTranslation]) -> Iterator[PreparedSentence]:
        """Made as they are needed, so that decoding starts before a long text has been read."""
        for document in documents:
            for block in document.blocks:
                if (direction := block.direction) is None:
                    continue
                for segment in self._segments(block.flat.text, direction, document):
                    for prompt in self._translator(document, direction).divide(segment):
                        yield PreparedSentence(document, block, prompt)

    def _translator(
        self, document: DocumentTranslation, direction: ModelDirection
    ) -> SentenceTranslator:
        final = direction is document.route.directions[-1]
        return SentenceTranslator(direction, self.request, final=final)

    def _segments(
        self, text: str, direction: ModelDirection, document: DocumentTranslation
    ) -> Iterator[Segment]:
        asked = self.request.split
        split = "none" if asked == "none" else document.original.split or asked
        for span in split_blocks(text, split):
            block = Segment.scan(text, span, direction.model.source_tokenizer, document.glossary)
            yield from split_sentences(block, split, direction.source)

    def _fill(
        self, documents: Iterable[DocumentTranslation], job: Job
    ) -> Iterator[tuple[DocumentTranslation, BlockTranslation]]:
        routines = (self._translate(prepared, job) for prepared in self._prepare(documents))
        for prepared, sentences in job.run(routines):
            for sentence in sentences:
                prepared.block.sentences.append(sentence)
                yield prepared.document, prepared.block

    def _translate(
        self, prepared: PreparedSentence, job: Job
    ) -> Routine[tuple[PreparedSentence, list[Sentence]]]:
        document, _, prompt = prepared
        sentences = yield from self._translator(document, prompt.direction).translate(prompt)
        self._characters_done += len(prompt.segment.text) + 1
        if self._progress:
            self._progress(min(1, self._characters_done / self._characters))
        return prepared, [self._read_back(sentence, prepared, job) for sentence in sentences]

    def _read_back(self, sentence: Sentence, prepared: PreparedSentence, job: Job) -> Sentence:
        """Adds what needs attention weights. The workers go on decoding meanwhile."""
        direction, segment, best = prepared.prompt.direction, sentence.segment, sentence.best
        has_tags = prepared.block.has_edge_in(segment) and best.text != segment.text
        if self.request.alignment or has_tags:
            with job.core():
                sentence = sentence._replace(words=align(direction, segment, best.text))
        if wanted := self.request.attention:
            with job.core():
                tokens = best.source_tokens, best.hypothesis.tokens
                sentence = sentence._replace(weights=attention.weigh(wanted, direction, *tokens))
        return sentence

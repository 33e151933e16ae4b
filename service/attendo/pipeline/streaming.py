"""Gives out a request's translations a sentence at a time."""

from collections.abc import Iterator

from attendo.engine.job import Job
from attendo.pipeline.document import DocumentTranslation
from attendo.pipeline.plan import TranslationPlan
from attendo.pipeline.results import present
from attendo.schema import SentenceEvent, TranslationEvent

Event = SentenceEvent | TranslationEvent


def stream(plan: TranslationPlan, job: Job) -> Iterator[Event]:
    """The texts of a text's sentence events add up to its translation."""
    indices = {document: index for index, document in enumerate(plan.documents)}
    current, sent = 0, 0

    def finish(document: DocumentTranslation, characters_sent: int) -> Iterator[Event]:
        translation, index = present(document, plan.request), indices[document]
        if rest := translation.text[characters_sent:]:
            yield SentenceEvent(index=index, text=rest)
        yield TranslationEvent(index=index, **dict(translation))

    job.keep_order()
    for document, block in plan.run(job):
        while current < indices[document]:
            yield from finish(plan.documents[current], sent)
            current, sent = current + 1, 0
        if plan.request.format == "text":  # markup is only well formed as a whole
            text = block.gap_before(len(block.sentences) - 1) + block.sentences[-1].best.text
            sent += len(text)
            yield SentenceEvent(index=current, text=text)
    for document in plan.documents[current:]:
        yield from finish(document, sent)
        sent = 0

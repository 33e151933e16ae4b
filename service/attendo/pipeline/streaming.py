"""Gives out a request's translations a sentence at a time."""

from collections.abc import Iterator

from attendo.engine.job import Job
from attendo.pipeline.relay import Journey, Relay
from attendo.pipeline.results import present
from attendo.schema import SentenceEvent, TranslationEvent

Event = SentenceEvent | TranslationEvent


def stream(relay: Relay, job: Job) -> Iterator[Event]:
    """The texts of a text's sentence events add up to its translation."""
    indices = {journey: index for index, journey in enumerate(relay.journeys)}
    current, sent = 0, 0

    def finish(journey: Journey, characters_sent: int) -> Iterator[Event]:
        translation, index = present(journey, relay.options), indices[journey]
        if rest := translation.text[characters_sent:]:
            yield SentenceEvent(index=index, text=rest)
        yield TranslationEvent(index=index, **dict(translation))

    job.keep_order()
    for journey, passage in relay.run(job):
        while current < indices[journey]:
            yield from finish(relay.journeys[current], sent)
            current, sent = current + 1, 0
        if relay.options.format == "text":  # markup is only well formed as a whole
            text = passage.gap_before(len(passage.sentences) - 1) + passage.sentences[-1].best.text
            sent += len(text)
            yield SentenceEvent(index=current, text=text)
    for journey in relay.journeys[current:]:
        yield from finish(journey, sent)
        sent = 0

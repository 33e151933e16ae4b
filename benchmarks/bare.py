"""The engine with no text pipeline: whole lines in, plain tokens out."""

from attendo.engine.interface import Task
from attendo.engine.search import SearchOptions

MAX_LENGTH = 300
"""As in T5's own translation presets."""


def tasks(translator, texts, target, beam_size, *, prune=False, source="en", max_length=MAX_LENGTH):
    (leg,) = translator.catalog.route(source, target).legs
    manifest = leg.model.manifest
    options = SearchOptions(
        prefix=leg.frame.before_target,
        end_token=manifest.end_token,
        max_length=max_length,
        beam_size=beam_size,
        length_penalty=manifest.length_penalty,
        early_stopping=manifest.early_stopping,
        prune=prune,
    )
    encode = leg.model.reader.encode
    return [Task(leg.model.network, leg.frame.around(encode(text)), options) for text in texts]


def decode(translator, tasks):
    with translator.engine.job() as job:
        return [hypotheses[0].tokens for hypotheses in job.decode(tasks)]


def translate(translator, texts, target, beam_size, *, prune=False):
    (leg,) = translator.catalog.route("en", target).legs
    found = decode(translator, tasks(translator, texts, target, beam_size, prune=prune))
    return [leg.model.writer.decode(tokens).replace("\ufffd", "") for tokens in found]

"""The engine with no text pipeline: whole lines in, plain tokens out."""

import math

from attendo.engine.interface import Task
from attendo.engine.search import SearchOptions

MAX_LENGTH = 300
"""As in T5's own translation presets."""


def tasks(translator, texts, target, beam_size, *, prune=False, source="en", max_length=MAX_LENGTH):
    (direction,) = translator.router.route(source, target).directions
    manifest = direction.model.manifest
    options = SearchOptions(
        prefix=direction.frame.before_target,
        end_token=manifest.end_token,
        max_length=max_length,
        beam_size=beam_size,
        length_penalty=manifest.length_penalty,
        early_stopping=manifest.early_stopping,
        margin=manifest.tuning.beam_margin if prune else math.inf,
    )
    encode = direction.model.source_tokenizer.encode
    return [
        Task(direction.model.runner, direction.frame.around(encode(text)), options)
        for text in texts
    ]


def decode(translator, tasks):
    with translator.engine.job() as job:
        return [hypotheses[0].tokens for hypotheses in job.decode(tasks)]


def translate(translator, texts, target, beam_size, *, prune=False):
    (direction,) = translator.router.route("en", target).directions
    found = decode(translator, tasks(translator, texts, target, beam_size, prune=prune))
    return [
        direction.model.target_tokenizer.decode(tokens).replace("\ufffd", "") for tokens in found
    ]

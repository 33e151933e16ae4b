"""Joins a sentence's two translations, into English and out of it, so that they read as one."""

from collections.abc import Sequence

import numpy as np

from attendo.pipeline.block import BlockTranslation
from attendo.pipeline.prompt import Candidate
from attendo.pipeline.sentences import Sentence
from attendo.pipeline.tags.alignment import WordAttention, overlaps
from attendo.text.spans import Span


def join(first: Sentence, onward: BlockTranslation, alternatives: int) -> Sentence:
    """`onward` is the translation of `first`'s, which may have become several sentences."""
    if not onward.sentences:
        return first

    def joined(text: str, parts: Sequence[Candidate]) -> Candidate:
        stages = [first.best, *parts]
        return Candidate(
            text,
            frozenset(fault for stage in stages for fault in stage.faults),
            sum(stage.log_probability for stage in stages),
            sum(stage.length for stage in stages),
        )

    return first._replace(
        best=joined(onward.text, onward.chosen),
        directions=(*first.directions, *onward.sentences[0].directions),
        others=tuple(joined(*other) for other in onward.alternatives(alternatives)),
        words=first.words and _chained(first.words, onward),
    )


def _chained(first: WordAttention, onward: BlockTranslation) -> WordAttention | None:
    """A word attends to the source words that its English words attended to."""
    target: list[Span] = []
    weights, copies = [], {}
    origins = {first.target[row]: column for row, column in first.copies.items()}
    for sentence, span in onward.placed():
        if words := sentence.words:
            for row, column in words.copies.items():
                if words.source[column] in origins:
                    copies[len(target) + row] = origins[words.source[column]]
            target += (Span(span.start + start, span.start + end) for start, end in words.target)
            weights.append(words.weights @ overlaps(words.source, first.target) @ first.weights)
    return WordAttention(first.source, target, np.vstack(weights), copies) if weights else None

"""Tells the language of each file of a project."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attendo.core.languages import parse_language
from attendo.formats.source import FileRequest
from attendo.schema import AUTO
from attendo.tracking.update import Update

if TYPE_CHECKING:
    from attendo.translator import Translator

SURE, TELLING = 0.99, 60
"""The confidence and the characters, about a sentence, from which a detection is believed."""
SAMPLE = 2000
"""Characters of each file from which its language is detected."""


def choose_sources(
    updates: list[Update], request: FileRequest, translator: "Translator"
) -> Iterator[tuple[Update, str]]:
    """A few words do not tell their language. They are in their file's, or else in most files'."""
    if request.source.lower() != AUTO:
        for update in updates:
            update.language = parse_language(request.source)
            yield update, request.source
        return
    texts = [" ".join(b.text for b in update.renewal.blocks)[:SAMPLE] for update in updates]
    found = [translator.detect(text).detections[0] for text in texts]
    votes: defaultdict[str, float] = defaultdict(float)
    for text, each in zip(texts, found, strict=True):
        votes[each.language] += each.confidence * len(text)
    usual = max(votes, key=votes.__getitem__)
    for update, text, each in zip(updates, texts, found, strict=True):
        sure = each.confidence >= SURE and len(text) >= TELLING
        update.language = update.language or (each.language if sure else usual)
        yield update, AUTO if sure else update.language

"""Turns finished documents into what the caller is given."""

import textwrap
from collections.abc import Iterable, Iterator

import regex

from attendo import schema
from attendo.pipeline import attention
from attendo.pipeline.block import BlockTranslation, confidence
from attendo.pipeline.document import DocumentTranslation
from attendo.text.checks import MESSAGES, Fault
from attendo.text.spans import Span

_OBJECT = regex.compile(r"\p{Co}")


def present(document: DocumentTranslation, request: schema.TranslateRequest) -> schema.Translation:
    translation = schema.Translation(text=document.render(), **dict(summarize(document)))
    if request.format == "text":
        (block,) = document.blocks
        if request.alternatives:
            translation.alternatives = [
                schema.Alternative(text=text, confidence=confidence)
                for text, confidence in block.alternatives(request.alternatives)
            ]
        if request.alignment:
            translation.alignment = word_pairs(block.links())
        if request.attention:
            translation.sentences = list(_attention(block))
    return translation


def summarize(document: DocumentTranslation) -> schema.Summary:
    chosen = [candidate for block in document.blocks for candidate in block.chosen]
    return schema.Summary(
        source=document.route.source,
        source_confidence=document.route.confidence,
        target=document.route.target,
        models=[direction.model.name for direction in document.route.directions] if chosen else [],
        confidence=confidence(chosen),
        warnings=warnings_for(fault for block in document.blocks for fault in block.faults),
    )


def word_pairs(links: Iterable[tuple[Span, Span]]) -> list[schema.WordPair]:
    return [schema.WordPair(source=source, target=target) for source, target in links]


def warnings_for(faults: Iterable[tuple[Fault, str]]) -> list[schema.TranslationWarning]:
    return [
        schema.TranslationWarning(code=fault, message=f"{MESSAGES[fault]}: “{_opening(sentence)}”")
        for fault, sentence in faults
    ]


def _opening(sentence: str) -> str:
    return textwrap.shorten(_OBJECT.sub("…", sentence[:200]), 80, placeholder=" …")


def _attention(block: BlockTranslation) -> Iterator[schema.SentenceAttention]:
    for sentence, target in zip(block.sentences, block.target_spans(), strict=True):
        assert sentence.weights
        yield attention.place(
            sentence.weights, Span(sentence.segment.start, sentence.segment.end), target
        )

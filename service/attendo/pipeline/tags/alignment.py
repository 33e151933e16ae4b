"""Says which words of a sentence and of its translation belong together.

It reads the two finished texts, so it serves a given translation as well as the model's own.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from attendo.core.tokenizer import WORD_START, Tokenizer
from attendo.engine.runtime import Array
from attendo.pipeline.passes import alignment_weights
from attendo.pipeline.prompt import Candidate
from attendo.registry.served import ModelDirection
from attendo.text.folding import fold
from attendo.text.glossary import WORD_OR_MARK
from attendo.text.masking import LETTERS
from attendo.text.segments import Segment
from attendo.text.spans import Span

SURE = 0.5
"""With this much of a target word's attention, a source word may have other partners too."""

NOWHERE = 0, 0

TokenAttention = tuple[Array, list[tuple[int, int]], list[tuple[int, int]]]
"""Weights [target tokens, source tokens], and the spans of the source's and the target's tokens."""


class WordAttention(NamedTuple):
    source: list[Span]
    """Into the segment's document."""
    target: list[Span]
    """Into the sentence's translation."""
    weights: Array  # [target words, source words]
    copies: dict[int, int]
    """The source word of each target word that is protected text."""

    def links(self) -> Iterator[tuple[Span, Span]]:
        """Each target word with its best source word, unless that one clearly prefers another."""
        if not self.weights.size:
            return
        strongest = self.weights.max(axis=0)
        for row, column in enumerate(self.weights.argmax(axis=1)):
            if 0 < self.weights[row, column] >= min(SURE, strongest[column]):
                yield self.source[column], self.target[row]

    def moved_to(self, text: str, translation: str) -> "WordAttention":
        """For a text that has the translation's words, with other margins between them."""
        moved, end = [], 0
        for start, stop in self.target:
            start_now = max(end, text.find(translation[start:stop], end))
            moved.append(Span(start_now, end := start_now + stop - start))
        return self._replace(target=moved)


def align(direction: ModelDirection, segment: Segment, written: Candidate) -> WordAttention:
    translation, protected = written.text, segment.protected
    copied = _find_copies(segment, translation)
    source = _words(segment.document, segment.start, segment.end, protected)
    target = _words(translation, 0, len(translation), sorted(copied))
    attention, source_spans, target_spans = _kept(direction, segment, written, copied) or _read(
        direction, segment, translation, (source, target), copied
    )
    in_source_word, in_target_word = map(overlaps, (source_spans, target_spans), (source, target))
    shares = in_target_word / np.maximum(1, in_target_word.sum(axis=0))
    weights = shares.T @ attention @ in_source_word

    copies = {target.index(place): source.index(span) for place, span in copied.items()}
    for row, column in copies.items():
        weights[row], weights[:, column] = 0, 0
        weights[row, column] = 1
    return WordAttention(source, target, weights, copies)


def _find_copies(segment: Segment, translation: str) -> dict[Span, Span]:
    """Where each protected span is in the translation. The longest look first."""
    copied = {}
    for span in sorted(segment.protected, key=lambda span: span.start - span.end):
        text = segment.document[span.start : span.end]
        if (start := translation.find(text)) >= 0:
            copied[Span(start, end := start + len(text))] = span
            translation = translation[:start] + "\n" * len(text) + translation[end:]
    return copied


def _words(text: str, start: int, end: int, whole: Sequence[Span]) -> list[Span]:
    edges = [start, *(edge for span in whole for edge in span), end]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    found = (Span(*match.span()) for gap in gaps for match in WORD_OR_MARK.finditer(text, *gap))
    return sorted([*whole, *found])


def _kept(
    direction: ModelDirection, segment: Segment, written: Candidate, copied: Mapping[Span, Span]
) -> TokenAttention | None:
    """From decoding, if it kept the weights and its tokens still spell the two texts."""
    if written.attention is None or written.tokens is None:
        return None
    model, (source, target) = direction.model, written.tokens
    whole = Span(segment.start, segment.end), Span(0, len(written.text))
    source_spans = _spell(
        model.source_tokenizer.pieces(source), segment.document, whole[0], segment.protected
    )
    target_spans = _spell(model.target_tokenizer.pieces(target), written.text, whole[1], copied)
    if source_spans is None or target_spans is None:
        return None
    return written.attention.astype(np.float32), source_spans, target_spans


def _spell(
    pieces: Sequence[str], text: str, within: Span, hidden: Iterable[Span]
) -> list[tuple[int, int]] | None:
    """Where each piece is in the text. A stand-in's, or the end token, is nowhere."""
    spans, place, skips = [], within.start, dict(hidden)
    for piece in [*pieces, ""]:
        while place in skips or (place < within.end and text[place].isspace()):
            place = skips.get(place, place + 1)
        letters = piece.lstrip(WORD_START)
        found = letters and text.startswith(letters, place, within.end)
        spans.append((place, place := place + len(letters)) if found else NOWHERE)
    return spans[:-1] if place == within.end else None


def _read(
    direction: ModelDirection,
    segment: Segment,
    translation: str,
    words: tuple[Sequence[Span], Sequence[Span]],
    copied: Mapping[Span, Span],
) -> TokenAttention:
    """By a pass of the model over the two texts."""
    model, manifest = direction.model, direction.model.manifest
    stand_ins = {span: f"{LETTERS[0]}{n % 9 + 1}" for n, span in enumerate(segment.protected)}
    in_target = {place: stand_ins[span] for place, span in copied.items()}
    source, source_spans = _tokens(segment.document, words[0], stand_ins, model.source_tokenizer)
    target, target_spans = _tokens(translation, words[1], in_target, model.target_tokenizer)
    # A translation that ran away may be too long to read back. Its tail then has no links.
    s = min(len(source), manifest.max_source_tokens - len(direction.frame.around([])))
    t = min(len(target), manifest.max_target_tokens - len(direction.frame.before_target))
    attention = alignment_weights(direction, direction.frame.around(source[:s]), target[:t])
    return attention[:, :s], source_spans[:s], target_spans[:t]


def _tokens(
    text: str, words: Sequence[Span], stand_ins: Mapping[Span, str], tokenizer: Tokenizer
) -> tuple[list[int], list[tuple[int, int]]]:
    """The words' tokens, as a model would see them, and the span of the words that each is in."""
    shown, spans, last = "", [], 0
    for word in words:
        form = stand_ins.get(word) or text[word.start : word.end]
        if word not in stand_ins and not form.isascii():
            form = fold(form, tokenizer)
        if len(form) > 3 and form.isupper():
            form = form.capitalize()
        touches = word.start == last and not (shown[-1:] + form[:1]).isalnum()
        shown += form if touches or (word.start == last and not form.isascii()) else f" {form}"
        spans.append((len(shown) - len(form), len(shown)))
        last = word.end
    tokens, offsets = tokenizer.locate(shown)
    inside = (np.flatnonzero(row) for row in overlaps(offsets, spans))
    return tokens, [(words[i[0]].start, words[i[-1]].end) if len(i) else NOWHERE for i in inside]


def overlaps(rows: Sequence[tuple[int, int]], columns: Sequence[tuple[int, int]]) -> Array:
    """1 where two spans share a character: [rows, columns]."""
    row = np.fromiter(chain.from_iterable(rows), np.intp).reshape(-1, 1, 2)
    column = np.fromiter(chain.from_iterable(columns), np.intp).reshape(1, -1, 2)
    overlap: Array = (row[..., 0] < column[..., 1]) & (column[..., 0] < row[..., 1])
    return overlap.astype(np.float32)

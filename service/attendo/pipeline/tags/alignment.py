"""Says which words of a sentence and of its translation belong together.

It reads the two finished texts, so it serves a given translation as well as the model's own.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from attendo.core.tokenizer import Tokenizer
from attendo.engine.runtime import Array
from attendo.pipeline.passes import alignment_weights
from attendo.registry.served import ModelDirection
from attendo.text.folding import fold
from attendo.text.glossary import WORD_OR_MARK
from attendo.text.masking import LETTERS
from attendo.text.segments import Segment
from attendo.text.spans import Span

SURE = 0.5
"""With this much of a target word's attention, a source word may have other partners too."""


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


def align(direction: ModelDirection, segment: Segment, translation: str) -> WordAttention:
    copied = _find_copies(segment, translation)
    source = _words(segment.document, segment.start, segment.end, segment.protected)
    target = _words(translation, 0, len(translation), sorted(copied))
    stand_ins = {span: f"{LETTERS[0]}{n % 9 + 1}" for n, span in enumerate(segment.protected)}
    in_target = {place: stand_ins[span] for place, span in copied.items()}

    manifest = direction.model.manifest
    source_tokens, in_source_word = _tokens(
        segment.document, source, stand_ins, direction.model.source_tokenizer
    )
    target_tokens, in_target_word = _tokens(
        translation, target, in_target, direction.model.target_tokenizer
    )
    # A translation that ran away may be too long to read back. Its tail then has no links.
    s = min(len(source_tokens), manifest.max_source_tokens - len(direction.frame.around([])))
    t = min(len(target_tokens), manifest.max_target_tokens - len(direction.frame.before_target))
    attention = alignment_weights(
        direction, direction.frame.around(source_tokens[:s]), target_tokens[:t]
    )[:, :s]
    shares = in_target_word[:t] / np.maximum(1, in_target_word[:t].sum(axis=0))
    weights = shares.T @ attention @ in_source_word[:s]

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


def _tokens(
    text: str, words: Sequence[Span], stand_ins: Mapping[Span, str], tokenizer: Tokenizer
) -> tuple[list[int], Array]:
    """The words' tokens, and whether each token is in each word: [tokens, words]."""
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
    return tokens, overlaps(offsets, spans)


def overlaps(rows: Sequence[tuple[int, int]], columns: Sequence[tuple[int, int]]) -> Array:
    """1 where two spans share a character: [rows, columns]."""
    row, column = np.reshape(rows, (-1, 1, 2)), np.reshape(columns, (1, -1, 2))
    overlap: Array = (row[..., 0] < column[..., 1]) & (column[..., 0] < row[..., 1])
    return overlap.astype(np.float32)

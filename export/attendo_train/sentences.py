"""Puts a memory's texts as the service will put them to the model.

    "Cannot open %s. Try again."   ->   "Cannot open X1."   "Try again."

A model that was trained on the placeholders themselves would get worse at their stand-ins.
"""

import logging
from collections.abc import Iterator

from attendo.text.layout import read_layout
from attendo.text.masking import MOST_STAND_INS, Mask
from attendo.text.protection import PROTECTED
from attendo.text.segments import Segment, split_sentences
from attendo.text.spans import Span
from attendo_model.training.pairs import Pairs, TrainingError

log = logging.getLogger(__name__)

LONGEST_NAME = 2
"""Words. A longer text that is the same on both sides would teach the model to copy."""


def as_served(pairs: Pairs, languages: tuple[str, str]) -> Pairs:
    """Each pair once. One whose sides have unlike numbers of sentences stays whole."""
    found: list[tuple[str, str] | None] = []
    for pair in pairs:
        sources, targets = map(list, map(_sentences, pair, languages))
        if len(sources) != len(targets):
            sources, targets = (list(_scan(" ".join(side.split())).cut([])) for side in pair)
        found += (_masked(*both) for both in zip(sources, targets, strict=False))
    if not (usable := [pair for pair in found if pair and not _is_untranslated(*pair)]):
        raise TrainingError("No pair has a sentence and its translation.")
    if skipped := len(found) - len(usable):
        log.warning("Skipped %d pairs that are untranslated, or differ in placeholders", skipped)
    return list(dict.fromkeys(usable))


def _is_untranslated(source: str, target: str) -> bool:
    return source == target and len(source.split()) > LONGEST_NAME


def _scan(text: str, within: Span | None = None) -> Segment:
    start, end = within or Span(0, len(text))
    matches = PROTECTED.finditer(text[start:end])
    spans = [Span(start + match.start(), start + match.end()) for match in matches]
    return Segment(text, spans, [], start, end)


def _sentences(text: str, language: str) -> Iterator[Segment]:
    layout = read_layout(text, "auto")
    for stretch in layout.stretches:
        yield from split_sentences(_scan(layout.text, stretch), "auto", language)


def _masked(source: Segment, target: Segment) -> tuple[str, str] | None:
    """None if the translation lacks something that the model must always copy."""
    mask, translation = _mask(source), _mask(target)
    unused = {stand_in: hidden.text for stand_in, hidden in mask.hidden.items()}
    for stand_in, hidden in translation.hidden.items():
        # What only the translation protects, such as a number in its own style, is to be learned.
        same = next((key for key, text in unused.items() if text == hidden.text), None)
        if same:
            del unused[same]
            translation.hidden[stand_in] = hidden._replace(
                text=same, joined_before=False, joined_after=False
            )
    if unused or len(mask.hidden) > MOST_STAND_INS:
        return None
    return mask.text, translation.restore(translation.text)


def _mask(sentence: Segment) -> Mask:
    start = sentence.start
    return Mask(sentence.text, [Span(a - start, b - start) for a, b in sentence.protected])

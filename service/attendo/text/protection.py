"""Finds what has to come back exactly as it went in."""

from collections.abc import Iterator
from unicodedata import normalize

import regex

from attendo.core.tokenizer import Tokenizer
from attendo.text.folding import fold, unreadable
from attendo.text.rules import PROSE, RULES
from attendo.text.scripts import IN_WORD, LINE_BREAKS
from attendo.text.spans import Span

PROTECTED = regex.compile("|".join(f"(?:{rule.pattern})" for rule in RULES), regex.V1 | regex.X)

_is_prose = regex.compile(PROSE, regex.V1 | regex.X).fullmatch

_EAST_ASIAN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_UNIT = regex.compile(rf"{IN_WORD}++(?:[\u00ad\u200b\u200c\u2060]{IN_WORD}++)*+|\X", regex.V1)
_OPENS_SENTENCE = regex.compile(rf"(?<=(?:^|[{LINE_BREAKS}]|[.!?] )[\"“]?)\w+ \p{{Ll}}")


def find_protected(text: str, tokenizer: Tokenizer) -> list[Span]:
    """In order, and none overlapping."""
    spans = [] if _is_prose(text) else [Span(*m.span()) for m in PROTECTED.finditer(text)]
    if strange := _strange_characters(text, tokenizer):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            spans += _unreadable_words(text, Span(start, end), strange, tokenizer)
    return sorted(spans)


def without_protected(text: str) -> str:
    return text if _is_prose(text) else PROTECTED.sub(" ", text)


def has_words(text: str) -> bool:
    return any(map(str.isalpha, without_protected(text)))


def _strange_characters(text: str, tokenizer: Tokenizer) -> set[str]:
    """No vocabulary has every East Asian character. In its own language, a rare one is part of an
    ordinary word, which a model guesses from the rest, as it did in training."""
    strange = {c for c in unreadable(text, tokenizer) if not c.isspace()}
    if strange and (east_asian := _EAST_ASIAN.findall(text)):
        known = sum(character not in strange for character in east_asian)
        if 2 * known > sum(map(str.isalpha, text)):
            return strange.difference(east_asian)
    return strange


def _unreadable_words(
    text: str, within: Span, strange: set[str], tokenizer: Tokenizer
) -> Iterator[Span]:
    """Words, or graphemes in a script without spaces, that the model could not give back."""
    for match in _UNIT.finditer(text, *within):
        word = match[0]
        if strange.isdisjoint(word):
            continue
        plain = fold(word, tokenizer)
        loses_accents = any(map(str.isalpha, unreadable(normalize("NFC", word), tokenizer)))
        if unreadable(plain, tokenizer) or (loses_accents and _is_name(match, plain, tokenizer)):
            yield Span(*match.span())


def _is_name(match: regex.Match[str], plain: str, tokenizer: Tokenizer) -> bool:
    """An ordinary word is translated without its accents (naïve). A name must keep them."""
    if len(plain) == 1:  # a symbol, such as ℓ
        return True
    if plain.islower():
        return False
    if not _OPENS_SENTENCE.match(match.string, match.start()):
        return True
    return tokenizer.commonness(plain.lower()) < tokenizer.commonness(plain) + 2

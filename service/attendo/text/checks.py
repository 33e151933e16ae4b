"""Tells a translation that has gone wrong from one that may be right, without knowing languages."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from enum import StrEnum

import regex

from attendo.core.tuning import Tuning
from attendo.text.scripts import SPACELESS


class Fault(StrEnum):
    """Each value is a warning's code. They are listed from the worst to the mildest."""

    LENGTH_LIMIT = "length_limit"
    REPETITION = "repetition"
    UNFINISHED = "unfinished"
    IMPLAUSIBLE_LENGTH = "implausible_length"
    NUMBER_CHANGED = "number_changed"
    TERM_MISSING = "term_missing"
    UNTRANSLATED = "untranslated"
    UNKNOWN_CHARACTER = "unknown_character"
    PLACEMENT_GUESSED = "placement_guessed"


def severity(faults: Collection[Fault]) -> list[bool]:
    """Sorts so that any fault outweighs all milder ones together."""
    return [fault in faults for fault in Fault]


MESSAGES = {
    Fault.LENGTH_LIMIT: "The translation reached the length limit",
    Fault.UNFINISHED: "The translation breaks off before its end",
    Fault.REPETITION: "The translation repeats itself, and the source does not",
    Fault.IMPLAUSIBLE_LENGTH: "The translation is much shorter or longer than the source",
    Fault.NUMBER_CHANGED: "A number in the source is not in the translation",
    Fault.TERM_MISSING: "A glossary term is not in the translation",
    Fault.UNTRANSLATED: "The model returned the source untranslated",
    Fault.UNKNOWN_CHARACTER: "The model has no token for a character, which is left out",
    Fault.PLACEMENT_GUESSED: "Protected text is all there, but its place had to be guessed",
}

NUMBER = regex.compile(r"\d++(?:[.,:]\d++)*+")
# These are rightly rewritten: 5 pm becomes 17 Uhr, and the 1980s may become die 80er.
REWRITTEN_NUMBER = regex.compile(
    r"(?<!\d)(?:\d\d?(?:[.:]\d\d)?(?: ?(?:-|–|to|and) ?\d\d?(?:[.:]\d\d)?)? ?[ap]\.?m\b"
    r"|\d\d?:\d\d(?!\d)|(?:\d\d)?\d0'?s\b)",
    regex.IGNORECASE,
)
# So are numbers that count in ten thousands, and the numbers of months.
_EAST_ASIAN_UNIT = regex.compile(r"\d ?[十百千万萬億亿兆月만억조월]")
_THOUSANDS = regex.compile(r"(?<=\d)[.,'](?=\d{3}(?!\d))")
_SPACED_THOUSANDS = regex.compile(r"(?<=\d)[.,']? ?(?=\d{3}(?!\d))|(?<=\d[.,]) (?=\d)")
LONG = 24
"""Tokens. A shorter sentence may lose its full stop and still be whole."""

_WORD = regex.compile(rf"{SPACELESS}|[[\p{{L}}\p{{M}}\p{{N}}]--{SPACELESS}]+", regex.V1)
_UNSTOPPED = regex.compile(r"[\p{Thai}\p{Lao}]")  # scripts with no full stop
_LOOP = regex.compile(r"(.{2,60}?)\1{2,}+")
_INNER_STOP = regex.compile(r"\p{Ll}{3}[.!?]+[\"”]? \W?\p{L}")


def find_faults(
    source: str, translation: str, token_ratio: float, tokens: int, tuning: Tuning
) -> set[Fault]:
    """Both texts are without stand-ins. The source has `tokens`; the translation, so many times."""
    source_words, words = _WORD.findall(source.casefold()), _WORD.findall(translation.casefold())
    failures = {
        Fault.REPETITION: _repeats(source_words, words),
        Fault.IMPLAUSIBLE_LENGTH: not words
        or _is_implausible(source, translation, token_ratio, tokens, tuning),
        Fault.UNFINISHED: tokens >= LONG and _breaks_off(source, translation),
        Fault.NUMBER_CHANGED: _loses_number(source, translation),
        Fault.UNTRANSLATED: _is_echo(source, source_words, words),
    }
    return {fault for fault, failed in failures.items() if failed}


def _repeats(source_words: list[str], words: list[str]) -> bool:
    if len(words) > len(source_words) <= 2 and _has_double(words):
        return len(set(source_words)) == len(source_words)  # one word, given twice
    if len(words) > 1.5 * len(source_words) and _repeated_triples(words) > 0.25:
        return _repeated_triples(source_words) == 0
    longest = _longest_loop(words)
    return longest > 0 and longest > _longest_loop(source_words) + 1


def _has_double(words: list[str]) -> bool:
    """Single characters do not count: 谢谢 is one word."""
    return any(len(word) > 1 and count > 1 for word, count in Counter(words).items())


def _repeated_triples(words: list[str]) -> float:
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return 1 - len(set(triples)) / len(triples) if triples else 0


def _longest_loop(words: list[str]) -> int:
    """How often in a row anything with letters is said, if that is three times or more."""
    loops = (m for m in _LOOP.finditer(" ".join(words) + " ") if not m[1].strip().isdigit())
    counts = ((len(m[0]) // len(m[1]), " " in m[1]) for m in loops)
    # A syllable may come three times in a real word, such as "erschienenen".
    return max((count for count, whole_words in counts if whole_words or count > 3), default=0)


def _is_implausible(
    source: str, translation: str, token_ratio: float, tokens: int, tuning: Tuning
) -> bool:
    # Short sentences vary more, which the allowance in tokens makes up for.
    loses_sentence = len(_INNER_STOP.findall(translation)) < len(_INNER_STOP.findall(source))
    shortest = tuning.shortest_ratio + (0.2 if loses_sentence else -2 / tokens)
    return not shortest <= token_ratio <= tuning.longest_ratio + 5 / tokens


def _breaks_off(source: str, translation: str) -> bool:
    unmarked = translation[-1:].isalpha() and not _UNSTOPPED.search(translation)
    return unmarked and source.rstrip('"”)').endswith(tuple(".!?,;:。！？"))


def _loses_number(source: str, translation: str) -> bool:
    if not NUMBER.search(source) or _EAST_ASIAN_UNIT.search(source + translation):
        return False
    wanted = REWRITTEN_NUMBER.sub(" ", source)
    found = _numbers(translation, _THOUSANDS) | _numbers(translation, _SPACED_THOUSANDS)
    return all(_numbers(wanted, marks) - found for marks in (_THOUSANDS, _SPACED_THOUSANDS))


def _numbers(text: str, thousands: regex.Pattern[str]) -> Counter[str]:
    """Without the marks that differ by language: 1,000.5 and 1.000,5 both give "1000.5"."""
    return Counter(
        "".join(str(unicodedata.digit(character, ".")) for character in number)
        for number in NUMBER.findall(thousands.sub("", text))
    )


def _is_echo(source: str, source_words: list[str], words: list[str]) -> bool:
    """Names and titles rightly stay as they are, so the source must have some ordinary words."""
    ordinary = [word for word in _WORD.findall(source) if word.isalpha() and not word[0].isupper()]
    copied = sum(word in words for word in ordinary)
    if len(ordinary) >= 6 and copied >= 0.85 * len(ordinary):
        return True
    return len(ordinary) >= 2 and words == source_words

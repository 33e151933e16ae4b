"""Finds a glossary's terms in a text: whole words, longest first, whatever their case."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

import regex

from attendo.text.scripts import SPACELESS

LONGEST_TERM = 200

_IN_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{SPACELESS}]"
WORD_OR_MARK = regex.compile(rf"{_IN_WORD}++|(?!\s)\X", regex.V1)
"""In a script without spaces, each grapheme counts as a word."""


class Term(NamedTuple):
    start: int
    end: int
    target: str


class Glossary:
    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = entries
        self._folded = {_fold(source): target for source, target in entries.items()}
        self._sorted = sorted(self._folded)

    def under(self, entries: Mapping[str, str]) -> "Glossary":
        """With other entries, which win whatever their case."""
        if not self.entries:
            return Glossary(entries)
        newer = set(map(_fold, entries))
        kept = {source: t for source, t in self.entries.items() if _fold(source) not in newer}
        return Glossary({**kept, **entries})

    def find(self, text: str) -> list[Term]:
        """In order, and none overlapping."""
        if not self.entries:
            return []
        words = [(*match.span(), _fold(match[0])) for match in WORD_OR_MARK.finditer(text)]
        found = []
        for first, (start, last_end, _) in enumerate(words):
            key = ""
            for index in range(first, len(words)):
                word_start, end, word = words[index]
                gap, last_end = text[last_end:word_start], end
                key += f" {word}" if gap else word
                if not self._begins_term(key) or "\t" in gap or end - start > LONGEST_TERM:
                    break
                if key in self._folded:
                    target = self.entries.get(text[start:end], self._folded[key])
                    found.append(Term(start, end, target))
        taken, terms = bytearray(len(text)), []
        for term in sorted(found, key=lambda term: term.start - term.end):
            if not any(taken[term.start : term.end]):
                taken[term.start : term.end] = b"\1" * (term.end - term.start)
                terms.append(term)
        return sorted(terms)

    def _begins_term(self, key: str) -> bool:
        index = bisect_left(self._sorted, key)
        return index < len(self._sorted) and self._sorted[index].startswith(key)


def count_uses(target: str, translation: str) -> int:
    """As whole words, and spelt as given, except for a capital that a sentence may give it."""
    words, found = WORD_OR_MARK.findall(target), WORD_OR_MARK.findall(translation)
    forms = words, [words[0][:1].upper() + words[0][1:], *words[1:]]
    return sum(found[i : i + len(words)] in forms for i in range(len(found)))


def _fold(term: str) -> str:
    return " ".join(term.casefold().replace("’", "'").split())

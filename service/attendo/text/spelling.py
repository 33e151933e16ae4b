"""Fills in letters that the model has no token for: "�sterreich" becomes "Österreich"."""

from functools import cached_property, lru_cache
from pathlib import Path

import regex

from attendo.core.tokenizer import UNKNOWN, Tokenizer

_SPOILT_WORD = regex.compile(rf"(?<![\p{{L}}{UNKNOWN}])\p{{L}}*+{UNKNOWN}[\p{{L}}{UNKNOWN}]*+")
_SENTENCE_START = regex.compile(r"(?<=^\W*|[.!?] )")

SHORTEST_CONTEXT = 2
"""A compound is matched by its part around the gap, which needs at least this many letters."""


class Speller:
    def __init__(self, path: Path, tokenizer: Tokenizer) -> None:
        """`path` lists words that have such letters, commonest first. It need not exist."""
        self._path = path
        self._tokenizer = tokenizer
        self._repair_word = lru_cache(maxsize=4096)(self._repair)

    def repair(self, text: str) -> str:
        """LanguageTokens that no known word explains are left in place."""

        def repair_match(match: regex.Match[str]) -> str:
            word = self._repair_word(match[0])
            opens = _SENTENCE_START.match(text, match.start()) and match[0][0] == UNKNOWN
            return word[0].upper() + word[1:] if opens else word

        return _SPOILT_WORD.sub(repair_match, text) if UNKNOWN in text else text

    @cached_property
    def _words(self) -> str:
        return f"\n{self._path.read_text(encoding='utf-8')}\n" if self._path.exists() else ""

    @cached_property
    def _letters(self) -> list[str]:
        small = sorted(set(self._words) - {"\n"})
        both = [*small, *(letter.upper() for letter in small if len(letter.upper()) == 1)]
        return [letter for letter in both if not self._tokenizer.reproduces(letter)]

    def _repair(self, word: str) -> str:
        parts = word.split(UNKNOWN)
        repaired = parts[0]
        for index, part in enumerate(parts[1:], start=2):
            after = part + ("\n" if index == len(parts) else "")
            repaired += self._letter_between(repaired, after, capitals=word[1:].isupper()) + part
        return repaired

    def _letter_between(self, before: str, after: str, *, capitals: bool) -> str:
        """The letter that makes the commonest word, or else the longest part of one."""
        if capitals:
            letters = [letter for letter in self._letters if letter.isupper()]
        else:
            letters = [letter for letter in self._letters if letter.islower() or not before]
        before, after = f"\n{before}".casefold(), after.casefold()
        while letters:
            places = {x: self._words.find(before + x.lower() + after) for x in letters}
            if found := [letter for letter in letters if places[letter] >= 0]:
                return min(found, key=places.__getitem__)
            if len((before + after).strip()) <= SHORTEST_CONTEXT:
                break
            before, after = (
                (before[1:], after) if len(before) > len(after) else (before, after[:-1])
            )
        return UNKNOWN

"""Lists the words of each target language that the model has no letters for.

`attendo.text.spelling` repairs translations with them, so the service needs no word lists.
"""

from itertools import islice

import wordfreq

from attendo.core.bundle import NOTICE, SPELLINGS, Bundle
from attendo_export.word_lists import CREDIT, word_lists

COMMON_WORDS = 300_000
ALPHABET_WORDS = 30_000
"""A letter is part of a language if one of its this many commonest words has it."""
LETTER_WORDS = 200
"""Word lists are full of stray single letters. Those that are words are among the commonest."""


def write_spellings(bundle: Bundle) -> None:
    _, tokenizer = bundle.tokenizers()
    for language in set(bundle.manifest.targets) & set(word_lists()):
        words = [
            word
            for rank, word in enumerate(
                islice(wordfreq.iter_wordlist(word_lists()[language]), COMMON_WORDS)
            )
            if word.isalpha() and (len(word) > 1 or rank < LETTER_WORDS)
        ]
        alphabet = set("".join(words[:ALPHABET_WORDS]))
        lacking = {letter for letter in alphabet if not tokenizer.reproduces(letter)}
        lacking_capital = {l for l in alphabet if not tokenizer.reproduces(l.upper())}  # noqa: E741
        needed = [
            word
            for word in words
            if (word[0] in lacking_capital or not lacking.isdisjoint(word))
            and alphabet.issuperset(word)
        ]
        if needed:
            path = bundle.folder / SPELLINGS.format(language=language)
            path.write_text("\n".join(needed), encoding="utf-8")
            (bundle.folder / NOTICE).write_text(CREDIT, encoding="utf-8")

"""Finds a word that a model wrote from habit, by the word lists that come with Firefox's models.

    The location was dreadful.   ->   A localização é excelente.

A distilled model is sure even of this, and most of it does come from the source, so neither its
confidence nor a stock source gives it away. But "excelente" looks at "dreadful", and is not among
that word's likely translations. That is no proof, since the lists are short. It is cause enough
to ask again in other words.
"""

import math
from itertools import accumulate

from attendo.core.tokenizer import WORD_START
from attendo.pipeline.prompt import Candidate, Prompt

LONGEST = 12
"""Tokens. Habits take over only in short sentences."""

SURE = 0.95
"""Confidence. Of 18 such inventions by the English-Portuguese model, the surest had 0.93."""

FUNCTION_WORDS, COMMON_WORDS = 250, 400
"""Token ids, which go by frequency. So common a word has no one translation."""


def find_stray(prompt: Prompt, candidate: Candidate) -> int | None:
    """The first token of a word that is no known translation of the word that it looks at."""
    source, model = prompt.tokens, prompt.direction.model
    if candidate.attention is None or not candidate.tokens or not 0 < len(source) <= LONGEST:
        return None
    if candidate.log_probability > math.log(SURE) * candidate.length:
        return None

    pieces = model.source_tokenizer.pieces(source)
    word_of = list(accumulate(not piece.isalpha() for piece in pieces))  # "▁un" begins one
    target, lists = candidate.tokens[1], model.runner.sessions.shortlist
    looks = candidate.attention[:, : len(source)].argmax(axis=1).tolist()
    strays: dict[int, int] = {}
    explained = set()
    for token, piece, look in zip(
        target, model.target_tokenizer.pieces(target), looks, strict=True
    ):
        if token < FUNCTION_WORDS:
            continue
        word = word_of[look]
        parts = [part for part, owner in zip(source, word_of, strict=True) if owner == word]
        is_common = len(parts) == 1 and parts[0] < COMMON_WORDS
        if is_common or any(token in lists[part].tolist() for part in parts):
            explained.add(word)
        elif piece[0] == WORD_START and len(piece) > 3 and piece[1:].isalpha():
            strays.setdefault(word, token)
    return next((token for word, token in strays.items() if word not in explained), None)

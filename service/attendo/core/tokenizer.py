"""Text to token ids and back."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from attendo.core.vocabulary import Vocabulary, open_splitter

UNKNOWN = "\ufffd"
"""Stands in decoded text where the model wrote its unknown token."""

WORD_START = "▁"


class Tokenizer:
    """Control tokens cannot be typed: `</s>` in a text is four characters."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._splitter = open_splitter(vocabulary.splitter)
        self.unknown_token = vocabulary.unknown
        self._pieces = vocabulary.pieces
        self._special = frozenset(vocabulary.special)
        own = self._splitter.id_to_piece(list(range(self._splitter.get_piece_size())))
        self._same_ids = own == self._pieces
        """The splitter's ids are the model's, so no piece has to be looked up."""
        self.reproduces = lru_cache(maxsize=8192)(self._reproduces)

    def encode(self, text: str) -> list[int]:
        if self._same_ids:
            tokens: list[int] = self._splitter.encode(text)
            return tokens
        return self._tokens(self._splitter.encode(text, out_type=str))

    def locate(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The tokens, and where in the text each begins and ends."""
        found = self._splitter.encode(text, out_type="offset_mapping")
        return self._tokens(found["pieces"]), found["offsets"]

    def decode(self, tokens: Sequence[int]) -> str:
        pieces = self.pieces([token for token in tokens if token not in self._special])
        text: str = self._splitter.decode_pieces([UNKNOWN if p == "<unk>" else p for p in pieces])
        # SentencePiece leaves the mark in pieces that only the other side's splitter has.
        return text.replace(WORD_START, " ").strip()

    def pieces(self, tokens: Sequence[int]) -> list[str]:
        # A model's matrix may have more rows than its vocabulary has pieces.
        known = self._pieces
        return [
            known[token] if token < len(known) and known[token] else "<unk>" for token in tokens
        ]

    def commonness(self, word: str) -> float:
        """The word's log-probability in the text that the tokenizer was trained on."""
        return float(sum(self._splitter.get_score(self._splitter.encode(word))))

    def commonest_first(self) -> list[int]:
        """The tokens that text can give."""
        splitter = self._splitter
        ranked = sorted(range(splitter.get_piece_size()), key=splitter.get_score, reverse=True)
        return [t for t in self._tokens(splitter.id_to_piece(ranked)) if t != self.unknown_token]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {p: i for i, p in enumerate(self._pieces) if p and i not in self._special}

    def _tokens(self, pieces: list[str]) -> list[int]:
        if self._same_ids:
            tokens: list[int] = self._splitter.piece_to_id(pieces)
            return tokens
        return [self._ids.get(piece, self.unknown_token) for piece in pieces]

    def _reproduces(self, character: str) -> bool:
        """Whether the character is neither unknown nor changed by normalization."""
        probe = f"{character} {character}"
        tokens = self.encode(probe)
        return self.unknown_token not in tokens and self.decode(tokens) == probe

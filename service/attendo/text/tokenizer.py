"""Text to token ids and back."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from attendo.bundle import damaged

UNKNOWN = "\ufffd"
"""Stands in decoded text where the model wrote its unknown token."""


class Tokenizer:
    """Control tokens cannot be typed: `</s>` in a text is four characters."""

    def __init__(self, path: Path) -> None:
        try:
            self._model = SentencePieceProcessor(str(path))
        except (OSError, RuntimeError) as error:
            raise damaged(path.parent, f"{path.name} does not load") from error
        self._size: int = self._model.get_piece_size()
        self.unknown_token: int = self._model.unk_id()
        self.reproduces = lru_cache(maxsize=8192)(self._reproduces)

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._model.encode(text)
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        text: str = self._model.decode(self._known(tokens))
        return text.replace(" ⁇ ", UNKNOWN).strip()

    def pieces(self, tokens: Sequence[int]) -> list[str]:
        pieces: list[str] = self._model.id_to_piece(self._known(tokens))
        return pieces

    def commonness(self, word: str) -> float:
        """The word's log-probability in the text that the tokenizer was trained on."""
        return float(sum(self._model.get_score(self.encode(word))))

    def _reproduces(self, character: str) -> bool:
        """Whether the character is neither unknown nor changed by normalization."""
        probe = f"{character}.{character}"
        tokens = self.encode(probe)
        return self.unknown_token not in tokens and self.decode(tokens) == probe

    def _known(self, tokens: Sequence[int]) -> list[int]:
        # A model's matrix may have more rows than its tokenizer has pieces.
        return [token if token < self._size else self.unknown_token for token in tokens]

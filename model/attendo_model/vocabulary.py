"""The pieces of text that a network's token ids stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from attendo.errors import ModelError


@dataclass(frozen=True)
class Vocabulary:
    splitter: Path
    """A SentencePiece model. Its own ids need not be the network's."""
    pieces: Sequence[str]
    """By token id. An id that stands for nothing has an empty piece."""
    unknown: int
    special: Sequence[int]
    """Ids that no text can give, and that give no text."""

    @classmethod
    def of_splitter(cls, path: Path) -> "Vocabulary":
        """For a network whose ids are SentencePiece's."""
        splitter = open_splitter(path)
        ids = range(splitter.get_piece_size())
        special = [token for token in ids if splitter.is_control(token)]
        return cls(path, splitter.id_to_piece(list(ids)), splitter.unk_id(), special)

    @classmethod
    def of_ids(cls, path: Path, ids: Mapping[str, int], special: Sequence[str]) -> "Vocabulary":
        open_splitter(path)
        pieces = [""] * (max(ids.values()) + 1)
        for piece, token in ids.items():
            pieces[token] = piece
        return cls(path, pieces, ids["<unk>"], [ids[piece] for piece in special if piece in ids])

    def commonest_first(self) -> list[int]:
        """The ids that text can give."""
        splitter = open_splitter(self.splitter)
        ranked = sorted(range(splitter.get_piece_size()), key=splitter.get_score, reverse=True)
        return [self._ids[piece] for piece in splitter.id_to_piece(ranked) if piece in self._ids]

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        split = open_splitter(self.splitter).encode(list(texts), out_type=str)
        return [[self._ids.get(piece, self.unknown) for piece in pieces] for pieces in split]

    def decode(self, tokens: Sequence[int]) -> str:
        pieces = (self.pieces[token] for token in tokens if token < len(self.pieces))
        return "".join(piece for piece in pieces if piece in self._ids).replace("▁", " ").strip()

    @cached_property
    def _ids(self) -> dict[str, int]:
        excluded = {self.unknown, *self.special}
        return {piece: i for i, piece in enumerate(self.pieces) if i not in excluded}


def open_splitter(path: Path) -> SentencePieceProcessor:
    try:
        return SentencePieceProcessor(str(path))
    except (OSError, RuntimeError) as error:
        raise ModelError(f"Cannot read the tokenizer {path}: {error}") from error

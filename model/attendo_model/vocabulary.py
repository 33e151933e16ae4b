"""The pieces of text that a network's token ids stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from attendo_model.files import CheckpointError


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
        ids = {piece: token for token, piece in enumerate(self.pieces)}
        ranked = sorted(range(splitter.get_piece_size()), key=splitter.get_score, reverse=True)
        excluded = {self.unknown, *self.special}
        tokens = (ids.get(piece, self.unknown) for piece in splitter.id_to_piece(ranked))
        return [token for token in tokens if token not in excluded]


def open_splitter(path: Path) -> SentencePieceProcessor:
    try:
        return SentencePieceProcessor(str(path))
    except (OSError, RuntimeError) as error:
        raise CheckpointError(f"Cannot read the tokenizer {path}: {error}") from error

"""The pieces of text that a network's token ids stand for."""

import gzip
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sentencepiece import SentencePieceProcessor

from attendo.core.errors import ModelError
from attendo.core.saving import replacing

Side = Literal["source", "target"]

SPLITTER = "{side}.spm"


@dataclass(frozen=True)
class Vocabulary:
    splitter: Path
    """A SentencePiece model, gzipped or not. Its own ids need not be the network's."""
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

    @classmethod
    def read(cls, path: Path) -> "Vocabulary":
        try:
            fields = json.loads(path.read_bytes())
            return cls(path.with_name(fields.pop("splitter")), **fields)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"Cannot read the vocabulary {path}: {error}") from error

    def write(self, path: Path, side: Side) -> None:
        """As JSON, with a copy of the SentencePiece model beside it."""
        splitter = SPLITTER.format(side=side)
        with replacing(path.with_name(splitter)) as draft:
            draft.write_bytes(read_unzipped(self.splitter))
        with replacing(path) as draft:
            fields = vars(self) | {"splitter": splitter}
            draft.write_text(json.dumps(fields, ensure_ascii=False), encoding="utf-8")


def open_splitter(path: Path) -> SentencePieceProcessor:
    try:
        return SentencePieceProcessor(model_proto=read_unzipped(path))
    except (OSError, EOFError, zlib.error, RuntimeError) as error:
        raise ModelError(f"Cannot read the tokenizer {path}: {error}") from error


def read_unzipped(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()

"""A bundle is a folder with an exported model. Its manifest is the contract with the exporter."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from attendo.errors import ModelError

FORMAT_VERSION = 1

MANIFEST = "manifest.json"
VOCABULARY = "{side}.vocabulary.json"
SPLITTER = "{side}.spm"
WEIGHTS = "weights.bin"
SPELLINGS = "spellings.{language}.txt"

Graph = Literal["encode", "step", "greedy", "output", "score", "read", "align"]
Side = Literal["source", "target"]
Precision = Literal["int8", "float16", "float32"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Marks(Record):
    """The tokens by which a model is told of a language."""

    before_source: tuple[int, ...] = ()
    after_source: tuple[int, ...] = ()
    before_target: tuple[int, ...] = ()

    def around(self, source: Sequence[int]) -> tuple[int, ...]:
        """What the encoder is given for a sentence's tokens."""
        return *self.before_source, *source, *self.after_source


class Vocabulary(Record):
    """The target has one only if it differs from the source's."""

    splitter: str
    """The name of a SentencePiece model's file."""
    pieces: list[str]
    """By token id."""
    unknown: int
    special: list[int]


class Network(Record):
    """The layers are those that have attention. With no heads, there is none."""

    kind: Literal["transformer", "recurrent"]
    encoder_layers: int
    decoder_layers: int
    heads: int
    head_size: int
    cache_type: Literal["int8", "float32"]
    fused: bool
    """Attention is ONNX Runtime's own operator, in a form that only its CPU provider has."""


class Alignment(Record):
    """The cross-attention heads whose mean aligns words best."""

    heads: list[tuple[int, int]]
    """Each is a layer and a head."""
    delay: Literal[0, 1]
    """With 1, a token's row is read at the step that is fed it, not at the one that gives it."""


class Manifest(Record):
    format_version: int = FORMAT_VERSION
    source: str
    """The hub id, or the folder's name."""
    revision: str | None
    licence: str | None
    precision: Precision
    network: Network
    alignment: Alignment

    sources: dict[str, Marks]
    targets: dict[str, Marks]
    start_token: int
    end_token: int

    max_source_tokens: int
    max_target_tokens: int
    length_penalty: float
    early_stopping: bool

    files: dict[str, int]
    """The size of each file, so that an incomplete copy is noticed."""

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(s, t) for s in self.sources for t in self.targets if s != t]

    def frame(self, source: str, target: str) -> Marks:
        """The tokens that ask for a translation from one language into the other."""
        marks = self.targets[target], self.sources[source]
        return Marks(
            before_source=marks[0].before_source + marks[1].before_source,
            after_source=marks[1].after_source + marks[0].after_source,
            before_target=(self.start_token, *marks[0].before_target),
        )


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if (version := fields["format_version"]) > FORMAT_VERSION:
                raise ModelError(
                    f"The bundle in {folder} has format {version}, and this release reads up to "
                    f"{FORMAT_VERSION}. Upgrade Attendo."
                )
            manifest = Manifest.model_validate(fields)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise damaged(folder, f"{MANIFEST} has no valid {field}") from error
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise damaged(folder, f"{MANIFEST} cannot be read: {error}") from error
        for name, size in manifest.files.items():
            if not (folder / name).is_file():
                raise damaged(folder, f"{name} is missing")
            if (found := (folder / name).stat().st_size) != size:
                raise damaged(folder, f"{name} has {found:,} bytes instead of {size:,}")
        return cls(folder, manifest)


def graph_path(folder: Path, graph: Graph) -> Path:
    return folder / f"{graph}.onnx"


def is_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).exists() or (folder / WEIGHTS).exists()


def is_bundle_file(path: Path) -> bool:
    graphs = (graph_path(path.parent, graph).name for graph in get_args(Graph))
    patterns = (name.format(side="*", language="*") for name in (VOCABULARY, SPLITTER, SPELLINGS))
    names = MANIFEST, WEIGHTS, *patterns, *graphs
    return is_bundle(path.parent) and any(map(path.match, names))


def damaged(folder: Path, cause: str) -> ModelError:
    return ModelError(
        f"The bundle in {folder} is damaged: {cause}. Delete it, and export the model again."
    )

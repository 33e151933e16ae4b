"""The models that Mozilla has released, by its `db/models.json`.

That file promises no schema, so it is read leniently, and an entry that makes no sense is skipped.
"""

import json
import logging
import math
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import AliasPath, BaseModel, Field, ValidationError, field_validator

from attendo.core import firefox
from attendo.core.errors import InvalidRequest
from attendo.core.languages import language_of
from attendo.registry.mirror import Mirror, MirrorError, Progress

log = logging.getLogger(__name__)

Pair = tuple[str, str]

INDEX = "db/models.json"
LARGEST_MODEL, LARGEST_OTHER = 256 * 2**20, 32 * 2**20
"""Bytes. The largest real ones have a quarter of that."""

FRESH_SECONDS, RETRY_SECONDS = 3600, 30

MERIT = "base-memory", "base", "tiny"
"""As Firefox chooses. `base` scores no higher than `base-memory`, and is larger."""


class _File(BaseModel):
    path: str
    size: int | None = Field(None, alias="uncompressedSize", gt=0, le=LARGEST_MODEL)
    sha256: str | None = Field(None, alias="uncompressedHash")


def _file(kind: str) -> Any:
    return Field(None, validation_alias=AliasPath("files", kind))


def _score(name: str) -> Any:
    return Field(None, validation_alias=AliasPath("metrics", "flores200-plus", name))


class Release(BaseModel):
    source: str = Field(alias="sourceLanguage", pattern=r"^[\w-]{2,20}$")
    target: str = Field(alias="targetLanguage", pattern=r"^[\w-]{2,20}$")
    architecture: str = ""
    status: str = Field(alias="releaseStatus", pattern="^Release")
    model: _File = Field(validation_alias=AliasPath("files", "model"))
    shortlist: _File | None = _file("lexicalShortlist")
    vocabulary: _File | None = _file("vocab")
    source_vocabulary: _File | None = _file("srcVocab")
    target_vocabulary: _File | None = _file("trgVocab")
    bleu: float | None = _score("bleu")
    comet: float | None = _score("comet22")

    @field_validator("bleu", "comet", mode="before")
    @classmethod
    def _only_numbers(cls, score: object) -> object:
        return score if isinstance(score, int | float) else None

    @property
    def name(self) -> str:
        return f"firefox/{self.source}-{self.target}"

    @property
    def pairs(self) -> list[Pair]:
        sources, targets = firefox.languages(self.source), firefox.languages(self.target)
        return [(language_of(s), v) for s in sources for t in targets for v in {t, language_of(t)}]

    def download(self, mirror: Mirror, folder: Path, progress: Progress | None = None) -> None:
        """Under the names that Mozilla gives them, whatever the catalogue's paths are."""
        pair = self.source + self.target
        split = {"srcvocab.spm": self.source_vocabulary, "trgvocab.spm": self.target_vocabulary}
        others = split if all(split.values()) else {"vocab.spm": self.vocabulary}
        for name, file in (others | {"lex.bin": self.shortlist}).items():
            if file:
                mirror.download(file.path, folder / name, LARGEST_OTHER, file.sha256, None)
        model, to = self.model, folder / f"model.{pair}.intgemm.alphas.bin"
        mirror.download(model.path, to, model.size or LARGEST_MODEL, model.sha256, progress)


def read_releases(index: bytes) -> dict[Pair, Release]:
    """The best for each pair."""
    try:
        entries = [
            e
            for each in json.loads(index)["models"].values()
            if isinstance(each, list)
            for e in each
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise MirrorError(f"{INDEX} is not a catalogue of models") from error
    releases = []
    for entry in entries:
        with suppress(ValidationError, InvalidRequest):
            release = Release.model_validate(entry)
            readable = release.vocabulary or (
                release.source_vocabulary and release.target_vocabulary
            )
            if readable and release.pairs and "en" in (release.source, release.target):
                releases.append(release)
    releases.sort(key=_merit, reverse=True)
    return {pair: release for release in releases for pair in release.pairs}


def _merit(release: Release) -> tuple[int, int]:
    """The least is the best. A model of one language goes before one of several."""
    return len(release.pairs), [*MERIT, release.architecture].index(release.architecture)


class Catalogue:
    """Only its first use waits for the mirror. Later it is read again in the background."""

    def __init__(self, mirror: Mirror | None) -> None:
        """With no mirror, it stays empty."""
        self.mirror = mirror
        self.failure: str | None = None if mirror else "--offline is set"
        """Why it is empty."""
        self._releases: dict[Pair, Release] = {}
        self._due = -math.inf if mirror else math.inf
        self._first_use = threading.Lock()
        self._used = False

    @property
    def releases(self) -> dict[Pair, Release]:
        with self._first_use:
            if time.monotonic() > self._due:
                self._due = math.inf
                if self._used:
                    threading.Thread(target=self._read, daemon=True).start()
                else:
                    self._used = True
                    self._read()
        return self._releases

    def doubt(self) -> None:
        """After a download has failed: the mirror may be gone."""
        self._due = -math.inf

    def _read(self) -> None:
        assert self.mirror
        try:
            self._releases = read_releases(self.mirror.read(INDEX, LARGEST_OTHER))
            self.failure = None
        except MirrorError as error:
            failure = f"{self.mirror} cannot be reached ({error})"
            if not self.failure:
                log.warning("Firefox's models are not on offer: %s", failure)
            self._releases, self.failure = {}, failure
        self._due = time.monotonic() + (RETRY_SECONDS if self.failure else FRESH_SECONDS)

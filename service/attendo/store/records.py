"""What goes into the store and comes out of it."""

import hashlib
import time
import unicodedata
from datetime import datetime
from typing import Literal, NamedTuple, Self

from attendo import schema
from attendo.core.errors import AttendoError

Kind = Literal["glossary", "memory"]
JobState = Literal["queued", "running", "done", "failed"]

ANY = ""
"""In place of a language: a glossary's term that holds for every pair."""


class NoStore(AttendoError):
    """The store is turned off, or cannot be opened as it is set."""


class Account(NamedTuple):
    """Whoever holds a key."""

    owner: str
    """Marks what it stores. A name may be used again after it is revoked, but this never is."""
    name: str
    quota: int | None = None
    """Characters in a month."""


class StoredKey(NamedTuple):
    account: Account
    digest: str
    created: float
    revoked: bool


class Entry(schema.Result):
    """A glossary's term, or a memory's text, and its translation."""

    source: str
    target: str
    text: str
    translation: str


Row = tuple[str, str, str, str]
"""An `Entry`'s fields, for when there are many."""


class PairCount(schema.Result):
    source: str
    target: str
    """Both are empty for terms that hold for every pair."""
    entries: int


class Collection(schema.Result):
    """A glossary or a translation memory."""

    id: str
    name: str
    created: datetime
    entries: int
    pairs: list[PairCount]


class Outcome(schema.Result):
    """What a job's end adds to its status."""

    source: str | None = None
    target: str | None = None
    media_type: str | None = None
    from_memory: int | None = None
    warnings: list[schema.TranslationWarning] = []  # noqa: RUF012
    error: str | None = None
    """Why it failed."""

    @classmethod
    def of(cls, result: schema.TranslatedFile) -> Self:
        return cls(**dict(result))


class _Progress(schema.Result):
    id: str
    state: JobState
    progress: float
    """From 0 to 1."""
    name: str
    """The uploaded file's."""
    characters: int
    """Of text in the file. They count as used once the job is done."""
    created: datetime
    expires: datetime
    """When the job and its file will be deleted."""


class JobStatus(Outcome, _Progress):  # in this order, the id comes first
    pass


class Claim(NamedTuple):
    """One replica's right to finish a job."""

    id: str
    token: str
    owner: str
    name: str
    request: str
    """In JSON."""


def this_month() -> str:
    """In UTC, like 2027-01."""
    return time.strftime("%Y-%m", time.gmtime())


def key_digest(key: str) -> str:
    """A made key has 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def entry_digest(source: str, target: str, text: str) -> int:
    """The same for texts that differ only in white space, or in how accents are encoded."""
    words = " ".join(unicodedata.normalize("NFC", text).split())
    digest = hashlib.blake2b(f"{source}\t{target}\t{words}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)

"""The file beside a project's translations that says what each was made from.

It holds digests and no text, a line for each paragraph or message: small, and easy to merge.
"""

import base64
import hashlib
import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from attendo.core.errors import InvalidRequest
from attendo.core.saving import saving

NAME = ".attendo.json"
FORMAT_VERSION = 1
DIGEST_LENGTH = 8
"""48 bits. Among a file's 10,000 parts, two are alike once in five million files."""


def digest(content: str | bytes) -> str:
    """Git may change line ends, which changes nothing."""
    data = content.encode() if isinstance(content, str) else content
    hashed = hashlib.sha256(data.replace(b"\r\n", b"\n")).digest()
    return base64.urlsafe_b64encode(hashed).decode()[:DIGEST_LENGTH]


class Entry(BaseModel):
    """For one output."""

    source: str
    """Its path from the record's folder."""
    languages: tuple[str, str]
    source_digest: str
    """With the options that it was read by."""
    output_digest: str
    corrected: bool = False
    """Whether a person's work was in it then."""
    parts: list[str] = []

    def is_untouched(self, output: bytes) -> bool:
        return not self.corrected and digest(output) == self.output_digest


class _Versioned(BaseModel):
    format_version: int


class _Contents(_Versioned):
    files: dict[str, Entry]


class Record:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / NAME
        self.entries = self._read() if self._path.exists() else {}
        self._saved = dict(self.entries)

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def save(self) -> None:
        if self.entries == self._saved:
            return
        # Another run may have written its own outputs to this folder meanwhile.
        files = self._read() if self._path.exists() else {}
        for name in self._saved.keys() - self.entries.keys():
            files.pop(name, None)
        files |= {name: e for name, e in self.entries.items() if e != self._saved.get(name)}
        contents = _Contents(format_version=FORMAT_VERSION, files=dict(sorted(files.items())))
        with saving(self._path) as sink:
            sink.write(f"{contents.model_dump_json(indent=1, exclude_defaults=True)}\n".encode())
        self._saved = dict(self.entries)

    def _read(self) -> dict[str, Entry]:
        stored = self._path.read_bytes()
        try:
            if _Versioned.model_validate_json(stored).format_version > FORMAT_VERSION:
                raise InvalidRequest(f"{self._path} is from a newer Attendo. Upgrade this one.")
            files = _Contents.model_validate_json(stored).files
        except ValidationError as error:
            raise InvalidRequest(
                f"{self._path} is damaged, perhaps by a merge conflict. Restore it, or delete it "
                "and run with --merge, which keeps the translations as they are."
            ) from error
        # It comes with the project, so it has no say over files outside its folder.
        inside = self.folder.resolve()
        return {n: e for n, e in files.items() if (inside / n).resolve().is_relative_to(inside)}

"""Reads files from Mozilla's store or a copy of it, which is a URL or a folder. Nothing else."""

import gzip
import hashlib
import http.client
import io
import time
import urllib.request
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

from attendo.core.errors import ModelError

SILENCE_SECONDS = 10.0
SLOWEST = 20_000
"""Bytes a second, after the first `SILENCE_SECONDS`. At this rate a model takes half an hour."""

PAUSES = 0.5, 2.0
"""Seconds before each further try."""

CHUNK = 2**16

Progress = Callable[[int], object]
"""Is told how many bytes have been written so far."""


class MirrorError(ModelError):
    """A file could not be had. The message is the cause alone."""


class Mirror:
    def __init__(self, location: str) -> None:
        parts = urlsplit(location)
        self._folder = None if parts.scheme in ("http", "https") else Path(location).expanduser()
        self._base = location.rstrip("/") + "/"
        self._opener = urllib.request.build_opener(_RedirectsWithin(self._base))

    def __str__(self) -> str:
        return self._base.removesuffix("/")

    def read(self, path: str, limit: int) -> bytes:
        """With one try, for a caller who is waiting to learn whether the mirror is there."""
        self._copy(path, content := io.BytesIO(), limit, None, None)
        return content.getvalue()

    def download(
        self, path: str, to: Path, limit: int, sha256: str | None, progress: Progress | None
    ) -> None:
        """A `.gz` file is unzipped. The limit and the hash are those of the result."""
        for pause in *PAUSES, None:
            try:
                with to.open("wb") as file:
                    self._copy(path, file, limit, sha256, progress)
                return
            except MirrorError:
                if pause is None or self._folder:
                    raise
                time.sleep(pause)

    def _copy(
        self, path: str, to: IO[bytes], limit: int, sha256: str | None, progress: Progress | None
    ) -> None:
        digest = hashlib.sha256()
        for chunk in self._chunks(path, limit):
            digest.update(chunk)
            to.write(chunk)
            if to.tell() > limit:
                raise MirrorError(f"{path} is larger than {limit:,} bytes")
            if progress:
                progress(to.tell())
        if sha256 and digest.hexdigest() != sha256.lower():
            raise MirrorError(f"{path} does not match its hash in the catalogue")

    def _chunks(self, path: str, limit: int) -> Iterator[bytes]:
        try:
            with self._open(path) as opened:
                source: io.BufferedIOBase = io.BufferedReader(_Watched(opened, limit), CHUNK)
                if path.endswith(".gz"):
                    source = gzip.GzipFile(fileobj=source)
                while chunk := source.read(CHUNK):
                    yield chunk
                if getattr(opened, "length", None):
                    raise EOFError
        except HTTPError as error:
            error.close()
            raise MirrorError(f"{path} was answered with HTTP {error.code}") from error
        except (EOFError, http.client.IncompleteRead) as error:
            raise MirrorError(f"{path} breaks off before its end") from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise MirrorError(f"{path} is corrupt ({error})") from error
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise MirrorError(f"{path}: {getattr(cause, 'strerror', None) or cause}") from error

    def _open(self, path: str) -> io.BufferedIOBase:
        if {"", ".", ".."} & set(path.split("/")) or "\\" in path:
            raise ValueError("it is not inside the mirror")
        if self._folder:
            return (self._folder / path).open("rb")
        url = self._base + quote(path)
        response: io.BufferedIOBase = self._opener.open(url, timeout=SILENCE_SECONDS)
        return response


class _Watched(io.RawIOBase):
    """A stream that may neither trickle nor go on for ever."""

    def __init__(self, stream: io.BufferedIOBase, limit: int) -> None:
        self._stream = stream
        self._room = 2 * limit + CHUNK  # zipped, even noise does not double
        self._deadline = time.monotonic() + SILENCE_SECONDS

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto1(buffer)
        self._room -= size
        self._deadline += size / SLOWEST
        if self._room < 0:
            raise ValueError("it is larger than it should be")
        if size and time.monotonic() > self._deadline:
            raise TimeoutError(f"it arrives at under {SLOWEST // 1000} kB a second")
        return size


class _RedirectsWithin(urllib.request.HTTPRedirectHandler):
    def __init__(self, base: str) -> None:
        self._base = base

    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        if not (url := arguments[-1]).startswith(self._base) or ".." in unquote(url):
            raise ValueError("it redirects out of the mirror")
        return super().redirect_request(*arguments)

"""Closes the connections of clients that are silent, or that send or read too slowly."""

import asyncio
import time
from collections.abc import Collection

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from attendo.api.settings import ServerSettings

SLOWEST = 8_000
"""Bytes in a second, which a 2G phone manages."""

LONGEST_HEAD = 2**17
"""Bytes before a request's body. uvicorn has no limit. Some clients put their text in the URL."""


class Connection(HttpToolsProtocol):
    """It only counts. `sweep` judges, so that a request needs no timer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.waiting_since: float | None = time.monotonic()
        """Since when the server has been waiting for the client, with too little to show."""
        self._head: int | None = 0
        """The bytes of a head that is awaited."""
        self._sending = False
        self._moved = 0
        self._unsent = 0

    def data_received(self, data: bytes) -> None:
        self._moved += len(data)
        if self._head is not None:
            self._head += len(data)
        elif not self._sending:
            self._head = len(data)
        super().data_received(data)
        if self._head is not None and self._head > LONGEST_HEAD:
            self.send_400_response(f"The URL and headers are over {LONGEST_HEAD:,} bytes.")

    def on_headers_complete(self) -> None:
        self._head, self._sending, self.waiting_since = None, True, None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._sending = False
        super().on_message_complete()

    @property
    def unsent(self) -> int:
        return self.transport.get_write_buffer_size()

    @property
    def is_at_work(self) -> bool:
        """Its request has come in full, and has not been answered yet."""
        return bool(self.cycle and not (self._sending or self.cycle.response_complete))

    def is_too_slow(self, now: float, seconds: float) -> bool:
        unsent = self.unsent
        self._moved += max(0, self._unsent - unsent)
        self._unsent = unsent
        waiting = unsent or self._sending or (self._head is not None and not self.is_at_work)
        if not waiting or self.waiting_since is None or self._moved >= SLOWEST * seconds:
            self.waiting_since, self._moved = now if waiting else None, 0
        return self.waiting_since is not None and now - self.waiting_since > seconds


def sweep(connections: Collection[Connection], settings: ServerSettings) -> None:
    """Past a limit on their number or their unread answers, the longest waits end early."""
    now = time.monotonic()
    surplus = len(connections) - settings.max_connections
    slow = {each for each in connections if each.is_too_slow(now, settings.client_seconds)}
    unread = sum(each.unsent for each in connections) - settings.max_upload_bytes
    if not (slow or surplus > 0 or unread > 0):
        return
    idle = [each for each in connections if each in slow or not each.is_at_work]
    for each in sorted(idle, key=lambda each: each.waiting_since or now):
        if each in slow or surplus > 0 or (unread > 0 and each.unsent):
            surplus, unread = surplus - 1, unread - each.unsent
            each.transport.abort()

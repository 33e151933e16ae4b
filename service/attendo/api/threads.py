"""Threads that work for the event loop."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Threads:
    """Unlike an executor's, these cannot hold up the exit, and a hand-over takes no lock."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._started = 0
        self._unfinished = 0
        self._queue = SimpleQueue[tuple[asyncio.Future[Any], Callable[[], object]]]()

    def run(self, work: Callable[[], T]) -> asyncio.Future[T]:
        if self._unfinished >= self._started < self._most:
            self._start_one()
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.put((future, work))
        self._unfinished += 1
        return future

    def _start_one(self) -> None:
        try:
            threading.Thread(target=self._serve, name="attendo-request", daemon=True).start()
            self._started += 1
        except (RuntimeError, MemoryError) as error:
            if not self._started:  # otherwise the work can wait for one that there is
                raise MemoryError from error

    def _serve(self) -> None:
        while True:
            self._do(*self._queue.get())

    def _do(self, future: asyncio.Future[Any], work: Callable[[], object]) -> None:
        answer: tuple[Callable[[Any], None], object]
        try:
            answer = future.set_result, None if future.cancelled() else work()
        except StopIteration as error:  # which a future cannot hold
            answer = future.set_exception, RuntimeError().with_traceback(error.__traceback__)
        except Exception as error:
            answer = future.set_exception, error
        with suppress(RuntimeError):  # the loop has closed
            future.get_loop().call_soon_threadsafe(self._deliver, future, *answer)

    def _deliver(self, future: asyncio.Future[Any], put: Callable[[Any], None], what: Any) -> None:
        self._unfinished -= 1
        if not future.cancelled():
            put(what)

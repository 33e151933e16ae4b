"""Lets a worker spread its steps over the cores of idle workers, for as long as that pays.

It does not while other programs want those cores: each matrix product then waits for a thread
that is not running. That shows as too little CPU time for the time that has passed.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

MOST_CORES = 4
"""A step's matrices are too small to keep more of them busy."""

LEAST_SHARE = 0.35
"""Of the borrowed cores' time. An idle machine gives about twice this."""

TRIAL_SECONDS = 0.2
PAUSE_SECONDS = 5.0


class IdleCorePolicy:
    def __init__(self, workers: int) -> None:
        self._cores = min(workers, MOST_CORES)
        self._paused_until = 0.0
        self._seconds = self._cpu_seconds = 0.0

    @contextmanager
    def cores(self, *, alone: bool) -> Iterator[int]:
        """How many to use for one step."""
        if not alone or time.monotonic() < self._paused_until:
            yield 1
            return
        start, cpu_start = time.monotonic(), time.process_time()
        yield self._cores
        self._seconds += time.monotonic() - start
        self._cpu_seconds += time.process_time() - cpu_start
        if self._seconds >= TRIAL_SECONDS:
            if self._cpu_seconds / self._seconds < 1 + LEAST_SHARE * (self._cores - 1):
                self._paused_until = time.monotonic() + PAUSE_SECONDS
            self._seconds = self._cpu_seconds = 0.0

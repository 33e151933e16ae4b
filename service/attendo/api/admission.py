"""Decides whether a request fits in the queue, before any work is spent on it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from attendo import metrics
from attendo.core.errors import Overloaded
from attendo.engine.scheduler import effort
from attendo.settings import WIDEST_BEAM

BYTES_PER_TOKEN = 3.5
TOKENS_PER_TEXT = 4

LARGEST_SHARE = 0.5
"""No request counts for more of the queue, so one huge job never shuts the others out."""


def estimate_effort(size: int, texts: int, beam_size: int) -> float:
    """`size` is in bytes, which say more about tokens than characters do."""
    return effort(size / BYTES_PER_TOKEN + TOKENS_PER_TEXT * texts, min(beam_size, WIDEST_BEAM))


class Admission:
    """For the event loop's thread only."""

    def __init__(self, queue_seconds: float) -> None:
        self.requests = 0
        self._queue_seconds = queue_seconds
        self._accepted = 0.0

    @contextmanager
    def place(self, cost: float, pace: float) -> Iterator[None]:
        """`cost` is an `effort`, and `pace` is how much of that gets done in a second."""
        capacity = self._queue_seconds * pace
        cost = min(cost, LARGEST_SHARE * capacity)
        if (excess := self._accepted + cost - capacity) > 0:
            seconds = math.ceil(excess / pace)
            raise Overloaded(f"The queue is full. Try again in {seconds} s.", seconds)
        self._count(1, cost, pace)
        try:
            yield
        finally:
            self._count(-1, -cost, pace)

    def _count(self, requests: int, cost: float, pace: float) -> None:
        self.requests += requests
        self._accepted = self._accepted + cost if self.requests else 0.0
        metrics.QUEUE_SECONDS.set(self._accepted / pace)

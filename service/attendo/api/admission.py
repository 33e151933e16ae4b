"""Decides whether there is room for a request, before memory or work is spent on it.

Short texts, long texts and files each have a lane of their own, so bulk work never locks short
requests out. Everything here is for the event loop's thread only.
"""

import asyncio
import math
from collections import Counter, defaultdict

from attendo import metrics
from attendo.api.threads import Threads
from attendo.core.errors import Overloaded
from attendo.engine.scheduler import effort
from attendo.settings import WIDEST_BEAM

BYTES_PER_TOKEN = 3.5
TOKENS_PER_TEXT = 4

SHORT_EFFORT = 1500
"""About a page of text."""

LARGEST_SHARE = 1 / 8
"""No request counts for more of its lane, so a few huge ones never shut the others out."""

FIRST_PACE = 2000
"""Assumed until a model has run. Two cores reach about this with t5-small."""


def estimate_effort(size: int, texts: int, beam_size: int) -> float:
    """`size` is in bytes, which say more about tokens than characters do."""
    return effort(size / BYTES_PER_TOKEN + TOKENS_PER_TEXT * texts, min(beam_size, WIDEST_BEAM))


class Pool:
    """Something scarce. One owner may fill it, but the others still get a share on top.

    The nth owner's share is 1/2n of the capacity, so even a hundred hold only about three times it.
    """

    def __init__(self) -> None:
        self._amounts: dict[str, float] = {}
        self._holds: Counter[str] = Counter()

    @property
    def total(self) -> float:
        return sum(self._amounts.values())

    @property
    def holds(self) -> int:
        return self._holds.total()

    def take(self, owner: str, amount: float, capacity: float) -> bool:
        own = self._amounts.get(owner, 0) + amount
        owners = len(self._amounts) + (owner not in self._amounts)
        if self._amounts and self.total + amount > capacity and own > capacity / (2 * owners):
            return False
        self._amounts[owner] = own
        self._holds[owner] += 1
        return True

    def give_back(self, owner: str, amount: float) -> None:
        self._amounts[owner] -= amount
        self._holds[owner] -= 1
        if not self._holds[owner]:
            del self._amounts[owner], self._holds[owner]


class Lane:
    """Of each owner's accepted requests, only so many run at once. The rest hold little memory."""

    def __init__(self, each_owner: int, threads: int) -> None:
        self.accepted = Pool()
        self.turns = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(each_owner))
        self.threads = Threads(threads)


class Admission:
    def __init__(self, queue_seconds: float) -> None:
        self._queue_seconds = queue_seconds
        self._pace: float = FIRST_PACE
        self.short = Lane(each_owner=128, threads=512)
        # Each of the following may have read 100 MB of structure: see formats/budget.py.
        self.long = Lane(each_owner=6, threads=24)
        self.files = Lane(each_owner=3, threads=8)
        self.storing = Lane(each_owner=1, threads=3)
        """For uploads that are only read and stored."""
        self.uploads, self.texts = Pool(), Pool()
        """The bytes of bodies in memory."""
        self._lanes = self.short, self.long, self.files, self.storing
        metrics.QUEUE_SECONDS.set_function(lambda: self.seconds)

    @property
    def requests(self) -> int:
        return sum(lane.accepted.holds for lane in self._lanes)

    @property
    def seconds(self) -> float:
        return sum(lane.accepted.total for lane in self._lanes) / self._pace

    def lane_for(self, cost: float) -> Lane:
        return self.short if cost <= SHORT_EFFORT else self.long

    def accept(self, lane: Lane, owner: str, cost: float, pace: float) -> float:
        """Gives the amount to give back. `pace` is how much `cost` gets done in a second."""
        self._pace = pace = pace if math.isfinite(pace) else FIRST_PACE
        capacity = self._queue_seconds * pace
        cost = min(cost, LARGEST_SHARE * capacity)
        if not lane.accepted.take(owner, cost, capacity):
            seconds = math.ceil(min(lane.accepted.total + cost - capacity, capacity) / pace)
            raise Overloaded(f"The queue is full. Try again in {seconds} s.", seconds)
        return cost

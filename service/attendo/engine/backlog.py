"""The sentences that jobs are waiting for, handed to workers a job at a time in turn."""

import threading
import time
from bisect import insort
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from queue import SimpleQueue

from cachetools import LRUCache

from attendo import metrics
from attendo.engine.interface import Task
from attendo.engine.search import Hypothesis

Outcome = list[Hypothesis] | Exception


@dataclass(eq=False)
class Client:
    """A job, as the backlog sees it."""

    size: int = 0
    """How many sentences it has asked for."""
    in_order: bool = False
    """Otherwise its sentences go by `_precedence`."""
    gone: bool = False
    inbox: SimpleQueue[tuple[Task | None, Outcome]] = field(default_factory=SimpleQueue)


@dataclass(eq=False)
class Ticket:
    """One task, decoded once for all the clients that want it."""

    task: Task
    clients: list[Client] = field(default_factory=list)
    issued: float = field(default_factory=time.monotonic)
    owner: Client | None = None
    """The client in whose turn a worker took it."""


class Backlog:
    """Safe to share between threads."""

    def __init__(self, cache_size: int) -> None:
        self.changed = threading.Condition()
        self.waiting = 0
        self.running = 0
        self._lanes: dict[Client, deque[Ticket]] = {}
        self._tickets: dict[Task, Ticket] = {}
        self._cache: LRUCache[Task, list[Hypothesis]] = LRUCache(cache_size)

    def add(self, client: Client, tasks: Sequence[Task]) -> None:
        """Each task's outcome will arrive in the client's inbox."""
        with self.changed:
            if client.gone:
                return
            client.size += len(tasks)
            for task in tasks:
                if (hypotheses := self._cache.get(task)) is not None:
                    metrics.SENTENCES.labels("cache_hit").inc()
                    client.inbox.put((task, hypotheses))
                    continue
                if (ticket := self._tickets.get(task)) is not None:
                    metrics.SENTENCES.labels("shared").inc()
                else:
                    ticket = self._tickets[task] = Ticket(task)
                    self.waiting += 1
                ticket.clients.append(client)
                # In every client's lane, so that nobody waits behind another's long job.
                lane = self._lanes.setdefault(client, deque())
                if client.in_order:
                    lane.append(ticket)
                else:
                    insort(lane, ticket, key=_precedence)
            self.changed.notify_all()

    def withdraw(self, client: Client) -> None:
        """Forget what only this client waits for. Workers drop what they have begun."""
        with self.changed:
            client.gone = True
            for ticket in self._lanes.pop(client, ()):
                ticket.clients.remove(client)
                if ticket.owner is None and not ticket.clients:
                    del self._tickets[ticket.task]
                    self.waiting -= 1

    def take(self, most: int, place: Callable[[Ticket, Client], bool]) -> None:
        """Offer waiting tickets to `place`, until it has accepted `most` or refuses every lane."""
        with self.changed:
            turns = deque(self._lanes)
            while turns and most > 0:
                client = turns.popleft()
                lane = self._lanes[client]
                if (ticket := lane[0]).owner is None:
                    if not place(ticket, client):
                        continue
                    ticket.owner = client
                    self.waiting -= 1
                    self.running += 1
                    most -= 1
                    metrics.QUEUE_WAIT_SECONDS.observe(time.monotonic() - ticket.issued)
                lane.popleft()
                del self._lanes[client]
                if lane:
                    self._lanes[client] = lane  # at the back of the line
                    turns.append(client)

    def drop_if_unwanted(self, ticket: Ticket) -> bool:
        with self.changed:
            if any(not client.gone for client in ticket.clients):
                return False
            self._close(ticket)
            return True

    def finish(self, ticket: Ticket, outcome: Outcome) -> None:
        with self.changed:
            self._close(ticket)
            if not isinstance(outcome, Exception):
                metrics.SENTENCES.labels("decoded").inc()
                metrics.TOKENS.labels("source").inc(len(ticket.task.source))
                metrics.TOKENS.labels("target").inc(len(outcome[0].tokens))
                if self._cache.maxsize:
                    self._cache[ticket.task] = outcome
            for client in ticket.clients:
                client.inbox.put((ticket.task, outcome))

    def _close(self, ticket: Ticket) -> None:
        del self._tickets[ticket.task]
        self.running -= 1


def _precedence(ticket: Ticket) -> tuple[int, int]:
    """The longest go first, so that none is left to end alone.

    Second tries with a wider beam need a batch of their own, so they wait to go together.
    """
    return ticket.task.options.beam_size, -len(ticket.task.source)

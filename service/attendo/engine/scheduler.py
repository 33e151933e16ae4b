"""Decides which sentences a worker takes, and which advance. It has no tensor and no thread."""

from collections import Counter

from attendo.engine.backlog import Backlog, Client, Outcome, Ticket
from attendo.engine.borrowing import Borrower
from attendo.engine.interface import Model, Task
from attendo.engine.pool import Pool

MAX_SLOTS = 64
MAX_BEAMS = 160
"""In one pool. A wider batch is no faster, and takes more memory."""

ENCODER_BATCH = 4
"""A large job's sentences join a busy pool this many at a time, for the encoder's sake."""

ENCODER_TOKENS = 200
"""In one step. The encoder gains nothing from more, and its memory grows with them."""

SMALL_JOB = 4
SPARE_SLOTS = 2
"""Kept for small jobs, so that they never wait for a large one's sentence to end."""

SHARE = 3
"""In a step, no job advances more than this many times as many sentences as the smallest has."""


def effort(tokens: float, beam_size: int) -> float:
    """A rough measure of work, in which a greedily decoded token counts one."""
    return tokens * (2 + beam_size) / 3


class Scheduler:
    def __init__(self, backlog: Backlog, *, workers: int, breadth: int = 1) -> None:
        """`breadth` multiplies the limits on a batch."""
        self._breadth = breadth
        self._backlog = backlog
        self._workers = workers
        self._borrower = Borrower(workers)
        self._pools: dict[tuple[Model, int], Pool] = {}

    @property
    def load(self) -> int:
        return sum(len(pool.tickets) for pool in self._pools.values())

    def step(self) -> float:
        """Drop what nobody wants, take in what fits, advance by a token, and return the effort."""
        self._drop_unwanted()
        if self._backlog.waiting:
            fair_load = -(-(self._backlog.waiting + self._backlog.running) // self._workers)
            self._backlog.take(fair_load - self.load, self._place)
        if self.load:
            self.free_memory()
        chosen = self._choose()
        alone = self._backlog.waiting + self._backlog.running == self.load <= SMALL_JOB
        for key, slots in chosen.items():
            pool = self._pools[key]
            try:
                with self._borrower.cores(alone=alone) as cores:
                    finished: list[tuple[Ticket, Outcome]] = [*pool.step(slots, cores)]
            except Exception:
                # Any one sentence may be the cause, and the others must not pay for it.
                del self._pools[key]
                finished = [(ticket, _decode_alone(ticket)) for ticket in pool.tickets.values()]
            for ticket, outcome in finished:
                self._backlog.finish(ticket, outcome)
        return sum(effort(len(slots), beam_size) for (_, beam_size), slots in chosen.items())

    def free_memory(self) -> None:
        """Give back the caches of empty pools."""
        self._pools = {key: pool for key, pool in self._pools.items() if pool.tickets}

    def _drop_unwanted(self) -> None:
        for pool in self._pools.values():
            for slot, ticket in list(pool.tickets.items()):
                if ticket.clients[0].gone and self._backlog.drop_if_unwanted(ticket):
                    pool.remove(slot)

    def _place(self, ticket: Ticket, client: Client) -> bool:
        pool = self._pool_for(ticket.task)
        needed, arriving = 1, pool.arriving_tokens
        if client.size > SMALL_JOB:
            needed = SPARE_SLOTS + (1 if arriving else ENCODER_BATCH)
        if pool.free < needed or arriving >= ENCODER_TOKENS * self._breadth:
            return False
        pool.add(ticket)
        return True

    def _pool_for(self, task: Task) -> Pool:
        beam_size = task.options.beam_size
        key = task.model, beam_size
        if key not in self._pools:
            self.free_memory()
            slots = self._breadth * min(MAX_SLOTS, MAX_BEAMS // beam_size)
            self._pools[key] = Pool(*key, max(slots, SPARE_SLOTS + ENCODER_BATCH))
        return self._pools[key]

    def _choose(self) -> dict[tuple[Model, int], list[int]]:
        """The slots of each pool that advance. Short steps are what keeps a small job quick."""
        running = [
            (key, slot, ticket.owner)
            for key, pool in self._pools.items()
            for slot, ticket in pool.tickets.items()
            if ticket.owner
        ]
        share = SHARE * min((owner.size for _, _, owner in running), default=0)
        advancing: Counter[Client] = Counter()
        chosen: dict[tuple[Model, int], list[int]] = {}
        for key, slot, owner in running:
            if advancing[owner] < share:
                advancing[owner] += 1
                chosen.setdefault(key, []).append(slot)
        return chosen


def _decode_alone(ticket: Ticket) -> Outcome:
    try:
        pool = Pool(ticket.task.model, ticket.task.options.beam_size, slots=1)
        pool.add(ticket)
        while not (finished := pool.step([0])):
            pass
    except Exception as error:
        return error
    return finished[0][1]

"""A running batch, which sentences of one model and beam size join and leave at any step."""

from collections.abc import Iterable

from attendo import metrics
from attendo.engine.backlog import Ticket
from attendo.engine.interface import Model
from attendo.engine.search import Hypothesis, Search


class Pool:
    def __init__(self, model: Model, beam_size: int, slots: int) -> None:
        self.tickets: dict[int, Ticket] = {}
        """By slot."""
        self._slots = slots
        self._searches: dict[int, Search] = {}
        self._batch = model.new_batch(slots=slots, beam_size=beam_size)

    @property
    def free(self) -> int:
        return self._slots - len(self.tickets)

    @property
    def arriving_tokens(self) -> int:
        """Of the sentences that have a slot, and will be encoded at the next step."""
        arrivals = self.tickets.keys() - self._searches.keys()
        return sum(len(self.tickets[slot].task.source) for slot in arrivals)

    def add(self, ticket: Ticket) -> None:
        # The lowest slot, because a step's cost grows with the highest.
        slot = next(slot for slot in range(self._slots) if slot not in self.tickets)
        self.tickets[slot] = ticket

    def remove(self, slot: int) -> Ticket:
        self._searches.pop(slot, None)
        self._batch.release(slot)
        return self.tickets.pop(slot)

    def step(self, slots: Iterable[int], cores: int = 1) -> list[tuple[Ticket, list[Hypothesis]]]:
        """Advance the sentences in `slots` by a token. Those that end leave the pool."""
        tasks = {slot: self.tickets[slot].task for slot in slots}
        if new := {slot: task for slot, task in tasks.items() if slot not in self._searches}:
            self._batch.admit({slot: task.source for slot, task in new.items()})
            self._searches.update((slot, Search(task.options)) for slot, task in new.items())

        searches = {slot: self._searches[slot] for slot in tasks}
        tokens, scores = self._batch.step({slot: s.beams for slot, s in searches.items()}, cores)
        metrics.BATCH_SENTENCES.observe(len(searches))

        end = 0
        for search in searches.values():
            start, end = end, end + len(search.beams)
            search.advance(tokens[start:end], scores[start:end])
        return [(self.remove(slot), s.hypotheses) for slot, s in searches.items() if not s.beams]

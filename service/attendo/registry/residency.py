"""Keeps the models that are in memory within a budget."""

import threading
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from attendo.engine.job import POLL_SECONDS, Job
from attendo.registry.served import ServedModel


class Residency:
    """A model in use is never unloaded. A request that finds no room waits its turn for it."""

    def __init__(self, megabytes: int) -> None:
        self._budget = megabytes * 1e6
        self._resident: dict[ServedModel, None] = {}  # least recently used first
        self._users: Counter[ServedModel] = Counter()
        self._line: deque[Job] = deque()
        self._changed = threading.Condition()

    @contextmanager
    def using(self, models: Collection[ServedModel], job: Job) -> Iterator[None]:
        self._enter(models, job)
        try:
            for model in models:
                model.load()
            yield
        finally:
            with self._changed:
                self._users -= Counter(models)
                self._changed.notify_all()

    def _enter(self, models: Collection[ServedModel], job: Job) -> None:
        with self._changed:
            self._line.append(job)
            try:
                while not (self._line[0] is job and self._make_room(models)):
                    job.raise_if_cancelled()
                    self._changed.wait(POLL_SECONDS)
            finally:
                self._line.remove(job)
                self._changed.notify_all()
            self._users.update(models)
            for model in models:
                self._resident[model] = self._resident.pop(model, None)

    def _make_room(self, models: Collection[ServedModel]) -> bool:
        """A request whose own models are over the budget gets the memory to itself."""
        others = [model for model in self._resident if model not in models]
        for model in others.copy():
            if not (self._fits([*models, *others]) or self._users[model]):
                model.unload()
                others.remove(model)
                del self._resident[model]
        loaded = all(model in self._resident for model in models)
        return loaded or not others or self._fits([*models, *others])

    def _fits(self, models: Collection[ServedModel]) -> bool:
        return sum(model.size for model in models) <= self._budget

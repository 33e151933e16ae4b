from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from attendo.core.errors import Cancelled
from attendo.engine.workers import Engine
from attendo.registry.residency import Residency


class Model:
    size = 1e6

    def __init__(self):
        self.loaded = False

    def load(self):
        self.loaded = True

    def unload(self):
        self.loaded = False


@pytest.fixture
def engine():
    with Engine(workers=0) as engine:
        yield engine


def test_the_least_recently_used_model_makes_room(engine):
    residency, (a, b, c) = Residency(2), (Model() for _ in range(3))
    for model in a, b, a, c:
        with residency.using([model], engine.job()):
            pass
    assert [model.loaded for model in (a, b, c)] == [True, False, True]


def test_a_request_over_the_budget_gets_the_memory_to_itself(engine):
    models = [Model(), Model()]
    with Residency(1).using(models, engine.job()):
        assert all(model.loaded for model in models)


def test_a_model_in_use_stays_and_the_waiting_request_can_be_cancelled(engine):
    residency, first, job, entered = Residency(1), Model(), engine.job(), Event()

    def wait_for_room():
        with residency.using([Model()], job):
            entered.set()

    with residency.using([first], engine.job()), ThreadPoolExecutor() as threads:
        waiting = threads.submit(wait_for_room)
        job.cancel()
        with pytest.raises(Cancelled):
            waiting.result()
    assert first.loaded
    assert not entered.is_set()

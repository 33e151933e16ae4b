import math

import pytest

from attendo.engine.interface import Task
from attendo.engine.search import SearchOptions
from attendo.engine.workers import Engine
from tests.support.scripted import ScriptedModel

END = 1

# The likelier first token leads to the less likely sentence.
GARDEN_PATH = {
    (): {2: 0.6, 3: 0.4},
    (2,): {4: 0.4, 5: 0.35, 6: 0.25},
    (3,): {7: 1.0},
}


def search(tree, **options):
    model = ScriptedModel(lambda _, written: tree.get(written, {END: 1.0}))
    options = SearchOptions(**{"prefix": (0,), "end_token": END, "max_length": 9} | options)
    with Engine(workers=1) as engine, engine.job() as job:
        return job.decode([Task(model, (9,), options)])[0]


def test_greedy_follows_the_garden_path():
    (only,) = search(GARDEN_PATH)
    assert only.tokens == (2, 4, END)
    assert only.log_probability == pytest.approx(math.log(0.24))


def test_beam_search_does_not_and_lists_the_rest():
    found = [hypothesis.tokens for hypothesis in search(GARDEN_PATH, beam_size=3)]
    assert found == [(3, 7, END), (2, 4, END), (2, 5, END)]


@pytest.mark.parametrize(("penalty", "best"), [(0, (END,)), (1, (2, 3, END))])
def test_length_penalty(penalty, best):
    tree = {(): {END: 0.6, 2: 0.4}, (2,): {3: 1.0}}
    assert search(tree, beam_size=2, length_penalty=penalty)[0].tokens == best


def test_pruning_drops_only_beams_far_behind():
    tree = {(): {2: 0.55, 3: 0.4, 4: 0.05}}
    assert [h.tokens[0] for h in search(tree, beam_size=3, margin=0.8)] == [2, 3]


def test_a_prefix_is_forced_and_costs_nothing():
    assert search(GARDEN_PATH, prefix=(0, 3))[0][:2] == ((7, END), 0)


def test_the_length_limit_leaves_no_end_token():
    assert search(GARDEN_PATH, max_length=2)[0].tokens == (2, 4)

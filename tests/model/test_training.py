import json
from copy import deepcopy
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from attendo import Translator
from attendo.core.errors import InvalidRequest, ModelError
from attendo_export.exporter import export
from attendo_model.families import load_checkpoint
from attendo_model.sources import find_source
from attendo_model.training import run, validation
from attendo_model.training.adapting import prepare_network
from attendo_model.training.batches import Direction, Example, collate
from attendo_model.training.decoding import start_decoding
from attendo_model.training.fresh import fresh_network
from attendo_model.training.learner import Learner
from attendo_model.training.options import TUNED, Options
from attendo_model.training.pairs import TrainingError
from attendo_model.training.shortlist import extend
from attendo_model.training.state import STATE, State, restore
from attendo_model.transformer import Transformer
from attendo_train.cli import verdict
from tests.support.toy import WORDS, toy_pairs, train_toy

pytestmark = pytest.mark.slow

CPU = torch.device("cpu")
EXAMPLES = [Example([5, 6, 7, 2], [1, 8, 9, 4, 2], ""), Example([9, 2], [1, 3, 5, 6, 2], "")]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """More would wait for each other on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    assert train_toy(folder, positions="learned").best > 90
    return find_source(str(folder))


def small_network(architecture="transformer", **changes):
    torch.manual_seed(0)
    network = fresh_network(16, Options(architecture=architecture, width=16, layers=2, dropout=0))
    return Transformer(replace(network.config, **changes)) if changes else network


@pytest.mark.parametrize(
    "kind",
    [
        {"architecture": "rnn", "attention": "none", "layers": 2},
        {"architecture": "rnn", "attention": "additive"},
    ],
    ids=str,
)
def test_learns_and_is_served(kind, tmp_path):
    train_toy(tmp_path / "toy", **kind)
    bundle = export(str(tmp_path / "toy"), tmp_path / "bundle")
    sources, references = map(list, zip(*toy_pairs(30, 2), strict=True))
    with Translator(bundle.folder) as translator:
        found = translator.translate(sources, source="en", target="de").translations
        assert sum(t.text == r for t, r in zip(found, references, strict=True)) >= 27

        def attend():
            return translator.translate(sources[0], source="en", target="de", attention=True)

        if kind.get("attention") == "none":
            with pytest.raises(InvalidRequest, match="without attention"):
                attend()
        else:
            (sentence,) = attend().translations[0].sentences
            rows = sentence.attention["cross"][0][0]
            assert len(rows) == len(sentence.target_tokens)
            assert [sum(row) for row in rows] == pytest.approx([1] * len(rows), abs=1e-4)


@pytest.mark.parametrize("attention", ["dot", "scaled-dot", "bilinear"])
def test_each_scoring_learns(attention, tmp_path):
    assert train_toy(tmp_path, architecture="rnn", attention=attention, epochs=8).best > 90


def test_an_ssru_learns(tmp_path):
    assert train_toy(tmp_path, architecture="ssru").best > 90
    assert load_checkpoint(tmp_path).network.config.kind == "ssru"


def test_fine_tuning_learns_new_terms(base, tmp_path):
    swapped = WORDS | {"red": "alt", "old": "rot"}
    state = train_toy(tmp_path, base, swapped, epochs=6)
    assert state.before < 50 < 90 < state.best
    assert f"{state.before:.1f} before, {state.best:.1f} after. Kept" in verdict(state, tmp_path)
    tuned = Direction.of(load_checkpoint(tmp_path), "en", "de")
    assert validation.bleu(tuned, tuned.examples(toy_pairs(20, 2, swapped))) > 90


def test_a_worse_result_is_not_kept(base, tmp_path, caplog):
    caplog.set_level("INFO")
    state = train_toy(tmp_path, base, epochs=0.3, learning_rate=1)
    assert state.best < state.before
    assert "kept" not in (caplog.text + verdict(state, "out")).lower().replace(tmp_path.name, "")
    weights = (load_checkpoint(each).network.state_dict() for each in (tmp_path, base.folder))
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_a_given_option_goes_before_fine_tunings_default():
    assert Options().for_tuning(distilled=True).dropout == 0
    assert Options(dropout=0.15).for_tuning(distilled=True).dropout == 0.15
    options = Options(epochs=40).for_tuning(distilled=False)
    assert (options.epochs, options.learning_rate) == (40, TUNED["learning_rate"])


@pytest.mark.parametrize(("dropout", "alike"), [(0, True), (0.3, False)])
def test_a_network_without_dropout_can_be_given_some(dropout, alike):
    network, batch = small_network().train(), collate(EXAMPLES, CPU)
    prepare_network(network, Options(dropout=dropout))
    assert torch.equal(*(network(batch.source, batch.inputs).states for _ in range(2))) == alike


def test_smoothing_leaves_out_a_banned_token():
    network = small_network("ssru")
    network.output.bias.data[15] = -1e9
    loss, _ = Learner(network, CPU, Options(label_smoothing=0.1)).step(EXAMPLES, 0.5)
    assert loss < 10


def test_retention_bounds_how_far_weights_move_even_across_a_pause(tmp_path):
    options, network = Options(learning_rate=0.01, retention=50), small_network()
    prepare_network(network, options)
    start = deepcopy(network)
    for pause in range(4):
        learner = Learner(network, CPU, options)
        if pause:
            restore(tmp_path, learner)
        for _ in range(5):
            learner.step(EXAMPLES, 0.1)
        (tmp_path / STATE).parent.mkdir(exist_ok=True)
        State("job").save(tmp_path, learner)
    both = zip(network.parameters(), start.parameters(), strict=True)
    assert 0 < max((now - then).abs().max() for now, then in both) < 1 / 50
    assert torch.equal(network.embedding.weight, start.embedding.weight)


def test_a_shortlist_gains_the_words_that_it_lacks():
    shortlist = np.array([[0, 10], [0, 11], [0, 12], [0, 13]], np.uint16)
    examples = [Example([1, 2], [11, 20], ""), Example([1, 3], [11, 13], "")]
    rows = list(map(set, extend(shortlist, examples).tolist()))
    assert rows == [{0, 10}, {0, 11}, {0, 12, 20}, {0, 13}]


@pytest.mark.parametrize(
    "kind", [{}, {"positions": "relative"}, {"architecture": "ssru"}, {"architecture": "rnn"}]
)
def test_decoding_by_steps_agrees_with_a_whole_pass(kind):
    network, (source, mask, inputs, _) = small_network(**kind).eval(), collate(EXAMPLES, CPU)
    expected, decoding = network(source, inputs, mask).states, start_decoding(network, source, mask)
    for position in 0, 1:
        found = decoding.step(inputs[:, position], position)
        torch.testing.assert_close(found, expected[:, position])
    decoding.keep(torch.tensor([False, True]))
    torch.testing.assert_close(decoding.step(inputs[1:, 2], 2), expected[1:, 2])


def test_slow_validations_are_cut_short_and_all_alike(base, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "VALIDATION_SHARE", 0)
    monkeypatch.setattr(validation, "PORTION", 5)
    assert train_toy(tmp_path, base, epochs=0.3, max_minutes=10).valid_sentences == 5


@pytest.mark.parametrize(("seconds", "due"), [(250, False), (400, True)])
def test_a_slow_validation_is_followed_by_as_much_training(seconds, due):
    state = SimpleNamespace(seconds=seconds, validation_seconds=150, curve=[{"minutes": 1}])
    running = SimpleNamespace(state=state, options=SimpleNamespace(max_minutes=10))
    assert run.Run._is_validation_due(running, done=0.9) == due


def test_a_run_of_the_first_release_is_told_how_to_go_on(tmp_path):
    (tmp_path / STATE).parent.mkdir()
    state = {"job": "0" * 64, "steps": 9, "seconds": 30.0, "curve": []}
    save_file({}, tmp_path / STATE, {"state": json.dumps(state)})
    with pytest.raises(TrainingError, match=r"cannot be resumed.*--from"):
        train_toy(tmp_path)


def test_leaves_other_work_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(TrainingError, match="not empty"):
        train_toy(tmp_path)
    train_toy(tmp_path / "run", epochs=0.1)
    before = (tmp_path / "run" / STATE).read_bytes()
    with pytest.raises(TrainingError, match="other text or options"):
        train_toy(tmp_path / "run", width=16)
    assert (tmp_path / "run" / STATE).read_bytes() == before


def test_a_newer_checkpoint_asks_for_an_upgrade(tmp_path):
    (tmp_path / "config.json").write_text(
        json.dumps({"model_type": "attendo", "format_version": 99})
    )
    with pytest.raises(ModelError, match="Upgrade"):
        load_checkpoint(tmp_path)

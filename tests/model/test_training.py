import csv
import json
import random
import subprocess
import time
from types import SimpleNamespace

import pytest

from attendo import Translator
from attendo.core.errors import InvalidRequest, ModelError
from attendo_export.exporter import export
from attendo_model.families import load_checkpoint
from attendo_model.training.corpus import TrainingError, read_pairs
from attendo_model.training.options import Options
from attendo_model.training.run import Run
from attendo_model.training.setup import train
from attendo_model.training.state import CURVE, STATE, State
from tests.support.process import BIN

pytestmark = pytest.mark.slow

WORDS = {"red": "rot", "dog": "hund", "sky": "himmel", "old": "alt", "tree": "baum", "way": "weg"}
TINY = {"width": 48, "layers": 1, "dropout": 0, "batch_tokens": 300, "valid_sentences": 20}


def toy_pairs(count, seed):
    """Word for word, in reverse."""
    chance = random.Random(seed)
    sources = [chance.sample(list(WORDS), 4) for _ in range(count)]
    return [(" ".join(words), " ".join(WORDS[w] for w in reversed(words))) for words in sources]


def train_toy(folder, base=None, **options):
    options = Options(**TINY | {"epochs": 20, "learning_rate": 0.008} | options)
    return train(toy_pairs(1200, 0), toy_pairs(20, 1), ("en", "de"), folder, options, base)


@pytest.mark.parametrize(
    "kind",
    [
        {"positions": "learned"},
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
    state = train_toy(tmp_path, architecture="rnn", attention=attention)
    assert state.curve[-1]["bleu"] > 90


def test_fine_tuning_starts_from_what_was_learned(tmp_path):
    train_toy(tmp_path / "base")
    state = train_toy(tmp_path / "tuned", tmp_path / "base", epochs=0.1, learning_rate=1e-4)
    assert state.curve[0]["bleu"] > 90


def test_resumes_after_being_killed(tmp_path):
    files = tmp_path / "en", tmp_path / "de"
    for file, lines in zip(files, zip(*toy_pairs(500, 0), strict=True), strict=True):
        file.write_text("\n".join(lines))
    folder = tmp_path / "out"
    command = [BIN / "attendo-train", "--train", *files, "--valid", *files, "--output", folder]
    command += ["--source", "en", "--target", "de", "--epochs", "12"]
    command += [f"--{name.replace('_', '-')}={value}" for name, value in TINY.items()]
    with subprocess.Popen(command) as first:
        while not (folder / CURVE).exists() and first.poll() is None:
            time.sleep(0.01)
        first.kill()
    steps = State.read(folder).steps
    second = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"Resuming after {steps} steps" in second.stderr
    assert State.read(folder).steps > steps > 0
    assert (
        float(list(csv.DictReader((folder / CURVE).read_text().splitlines()))[-1]["epochs"]) == 12
    )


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


def test_a_corpus_is_never_shifted(tmp_path, caplog):
    source, target = tmp_path / "en", tmp_path / "de"
    source.write_bytes("one\u2028two\r\n\r\nthree\r\n\r\n\r\n".encode("utf-16"))
    target.write_bytes("eins\nleer\ndrei ä".encode("utf-16"))
    assert read_pairs(source, target) == [("one\u2028two", "eins"), ("three", "drei ä")]
    assert "skipped 1 pairs" in caplog.text
    target.write_text("eins\nzwei\n")
    with pytest.raises(TrainingError, match=r"has 3 lines and .* has 2"):
        read_pairs(source, target)


@pytest.mark.parametrize(("seconds", "due"), [(250, False), (400, True)])
def test_a_slow_validation_is_followed_by_as_much_training(seconds, due):
    state = SimpleNamespace(seconds=seconds, curve=[{"minutes": 1, "validation_seconds": 150}])
    run = SimpleNamespace(state=state, options=SimpleNamespace(max_minutes=10))
    assert Run._is_validation_due(run, done=0.9) == due

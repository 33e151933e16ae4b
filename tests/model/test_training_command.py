import csv
import subprocess
import time

import pytest

from attendo.core.errors import AttendoError
from attendo.core.firefox import Shape
from attendo.formats.pairs import write_tmx
from attendo.settings import CacheSettings
from attendo_model.families import load_checkpoint
from attendo_model.sources import find_source
from attendo_model.training.pairs import TrainingError, hold_out
from attendo_model.training.state import CURVE, State
from attendo_train.bases import choose_languages, opened
from attendo_train.corpus import read_corpus
from attendo_train.sentences import as_served
from tests.support.mozilla import write_mirror
from tests.support.process import BIN
from tests.support.toy import TINY, toy_pairs


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture
def mirror(tmp_path):
    return write_mirror(tmp_path / "mirror", Shape(32, 64, 1, 1, heads=2), ["en-de"])


def write_memory(path, pairs):
    path.write_bytes(b"".join(write_tmx(("en-US", "de-DE", *pair) for pair in pairs)))
    return path


@pytest.mark.slow
def test_a_pair_of_the_catalogue_is_tuned_on_a_memory(mirror, tmp_path):
    memory, folder = write_memory(tmp_path / "memory.tmx", toy_pairs(100, 0)), tmp_path / "out"
    command = [BIN / "attendo-train", "--from", "en-de", "--train", memory, "--output", folder]
    command += ["--mirror", mirror, "--epochs", "2"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " before, " in log.splitlines()[-1]
    assert find_source(str(folder)).card("license") == ["mpl-2.0"]
    checkpoint = load_checkpoint(folder)
    assert checkpoint.alignment_head == (0, 0)
    assert max(len(set(row)) for row in checkpoint.shortlist) > 2


@pytest.mark.slow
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


@pytest.mark.parametrize(("pair", "cause"), [("en-fi", "models list"), ("en-de", "downloaded")])
def test_a_pair_that_cannot_be_had_is_named(pair, cause, mirror):
    (mirror / "models/model.gz").unlink()
    with pytest.raises(AttendoError, match=f"{pair}.*{cause}"):
        opened(pair, CacheSettings(mirror=str(mirror))).__enter__()


def test_only_a_pair_implies_its_languages():
    assert choose_languages("zh-Hant-en", None, None) == ("zh-Hant", "en")
    with pytest.raises(TrainingError, match="--source"):
        choose_languages("google-t5/t5-small", None, "de")
    with pytest.raises(TrainingError, match="same language"):
        choose_languages(None, "de", "de-AT")


def test_files_of_several_formats_are_joined(tmp_path):
    files = {
        "a.po": 'msgid "red"\nmsgstr "rot"\n\n#, fuzzy\nmsgid "old"\nmsgstr "neu"\n',
        "b.tsv": "dog\tHund\n",
        "c.xlf": '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
        '<trans-unit id="1"><source>sky</source><target>Himmel</target></trans-unit>'
        "</body></file></xliff>",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    write_memory(tmp_path / "d.tmx", [("way", "Weg")])
    paths = sorted(tmp_path.iterdir())
    expected = [("red", "rot"), ("dog", "Hund"), ("sky", "Himmel"), ("way", "Weg")]
    assert read_corpus(paths, "en", "de") == expected
    assert read_corpus(paths[:2], "en", "de") == expected[:2]
    with pytest.raises(TrainingError, match=r"d\.tmx has no .* from en into fr"):
        read_corpus(paths[3:], "en", "fr")


def test_a_corpus_is_never_shifted(tmp_path, caplog):
    source, target = tmp_path / "en", tmp_path / "de"
    source.write_bytes("one\u2028two\r\n\r\nthree\r\n\r\n\r\n".encode("utf-16"))
    target.write_bytes("eins\nleer\ndrei ä".encode("utf-16"))
    assert read_corpus([source, target], "en", "de") == [
        ("one\u2028two", "eins"),
        ("three", "drei ä"),
    ]
    assert "skipped 1 pairs" in caplog.text
    target.write_text("eins\nzwei\n")
    with pytest.raises(TrainingError, match=r"has 3 lines and .* has 2"):
        read_corpus([source, target], "en", "de")


def test_texts_are_put_as_the_service_puts_them():
    pairs = [
        ("Cannot open %s. Try again.\n", "Kann %s nicht öffnen. Bitte wiederholen.\n"),
        ("Copy {a} to {b}", "Nach {b} soll {a}"),
        ("Stop. Look.", "Halt, schau."),
        ("Hello {name}", "Hallo"),
        ("Nobody translated this", "Nobody translated this"),
        ("Try again.", "Bitte wiederholen."),
    ]
    assert as_served(pairs, ("en", "de")) == [
        ("Cannot open X1.", "Kann X1 nicht öffnen."),
        ("Try again.", "Bitte wiederholen."),
        ("Copy X1 to X2", "Nach X2 soll X1"),
        ("Stop. Look.", "Halt, schau."),
    ]


def test_what_is_held_out_is_not_trained_on():
    training, validation = hold_out(toy_pairs(1000, 0), 20)
    assert len(validation) == 20
    assert dict(training).keys().isdisjoint(dict(validation))
    with pytest.raises(TrainingError, match="too few"):
        hold_out(toy_pairs(5, 0), 20)

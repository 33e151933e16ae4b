"""What each release stored still opens. An archive is never made again, only added.

`format-1.tar.xz` is from commit 246fea0: a Transformer and an RNN, each as a checkpoint and as an
int8 bundle. They were trained to translate four words in reverse, from "en" into "af".
"""

import shutil
from pathlib import Path

import pytest

from attendo import Translator
from attendo_export.exporter import export
from attendo_model.families import load_checkpoint
from attendo_model.training.batches import Direction
from attendo_model.training.validation import bleu

PAIRS = [("red dog old tree", "baum alt hund rot"), ("sky way tree red", "rot baum weg himmel")]


@pytest.fixture(scope="module", params=["transformer", "recurrent"])
def released(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(Path(__file__).with_name("format-1.tar.xz"), folder, filter="data")
    return folder / request.param


def assert_translates(bundle):
    with Translator(bundle) as translator:
        for source, expected in PAIRS:
            (found,) = translator.translate(
                source, source="en", target="af", alignment=True
            ).translations
            (scored,) = translator.score(source, expected, source="en", target="af").translations
            assert found.text == expected
            assert found.alignment
            assert scored.confidence == pytest.approx(found.confidence, abs=0.05)


def test_a_bundle_translates(released):
    assert_translates(released / "bundle")


def test_a_checkpoint_translates(released):
    direction = Direction.of(load_checkpoint(released / "checkpoint"), "en", "af")
    assert bleu(direction, direction.examples(PAIRS)) == pytest.approx(100)


@pytest.mark.slow
def test_a_checkpoint_exports(released, tmp_path):
    assert_translates(export(str(released / "checkpoint"), tmp_path / "bundle").folder)

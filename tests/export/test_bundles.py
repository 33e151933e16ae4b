import json
import shutil
from functools import partial

import pytest
from transformers import AutoModelForSeq2SeqLM

from attendo import Translator
from attendo.core.bundle import MANIFEST, WEIGHTS, Bundle
from attendo.core.errors import ModelError
from attendo.core.publishing import publishing
from attendo.settings import T5_MODEL
from attendo_export.verification import verify
from attendo_model.families import load_checkpoint
from attendo_model.sources import find_source
from tests.support import bare, oracle, sentences


@pytest.mark.parametrize("beam_size", [1, 4])
def test_float32_matches_transformers(exact, beam_size):
    model = AutoModelForSeq2SeqLM.from_pretrained(T5_MODEL, attn_implementation="eager")
    tasks = bare.tasks(exact, sentences.some(8), "de", beam_size)
    for task, tokens in zip(tasks, bare.decode(exact, tasks), strict=True):
        assert tokens == oracle.generate(model, task)
        assert oracle.attention_error(model, task, tokens) < 1e-4


def test_int8_is_close_to_float32(translator, exact):
    texts = sentences.some(60)
    found, expected = (bare.translate(each, texts, "fr", 1) for each in (translator, exact))
    assert sum(a == b for a, b in zip(found, expected, strict=True)) >= 45


def test_manifest_records_the_origin(bundle):
    manifest = Bundle.open(bundle).manifest
    assert (manifest.source, manifest.licence) == (T5_MODEL, "apache-2.0")
    assert len(manifest.revision) == 40
    assert manifest.files[WEIGHTS] < 110e6


def test_verification_notices_other_weights(bundle):
    checkpoint = load_checkpoint(find_source(T5_MODEL).folder)
    checkpoint.network.requires_grad_(False).decoder.norm.weight.neg_()
    with pytest.raises(ModelError, match="differ from PyTorch"):
        verify(Bundle.open(bundle), checkpoint)


def rewrite(folder, **changes):
    fields = json.loads((folder / MANIFEST).read_text())
    (folder / MANIFEST).write_text(json.dumps(fields | changes))


def scramble(path):
    path.write_bytes(bytes(path.stat().st_size))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "step.onnx").unlink(), "step.onnx is missing"),
        (lambda folder: (folder / WEIGHTS).write_bytes(b"x"), "weights.bin has 1 bytes"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "manifest.json cannot be read"),
        (lambda folder: scramble(folder / "encode.onnx"), "encode.onnx does not match"),
        (lambda folder: scramble(folder / "source.spm"), "source.spm does not match"),
        (lambda folder: scramble(folder / WEIGHTS), "weights.bin does not match its checksum"),
        (partial(rewrite, probe=[-9, -9, -9, -9]), "does not give the results that it was made"),
        (partial(rewrite, format_version=99), "Upgrade Attendo"),
    ],
)
def test_damage_is_named(bundle, tmp_path, damage, message):
    damage(shutil.copytree(bundle, tmp_path / "copy"))
    with pytest.raises(ModelError, match=message), Translator(tmp_path / "copy") as translator:
        translator.warm_up()


def test_an_interrupted_export_leaves_the_old_bundle(tmp_path):
    def write(content, error=None):
        with publishing(tmp_path / "bundle") as draft:
            (draft / MANIFEST).write_text(content)
            if error:
                raise error

    write("old")
    with pytest.raises(KeyboardInterrupt):
        write("new", KeyboardInterrupt)
    assert (tmp_path / "bundle" / MANIFEST).read_text() == "old"
    (tmp_path / "bundle" / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="more than a bundle"):
        write("new")

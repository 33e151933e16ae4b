"""The half-precision bundle on the CPU, and with `pytest -m gpu` on a GPU. Nothing is downloaded.

ATTENDO_TEST_DEVICE names the GPU, which is `cuda` by default.
"""

import os

import pytest

from attendo import Translator
from attendo.engine.devices import DeviceError
from attendo_export.exporter import export
from benchmarks import bare, oracle
from tests.support import families, sentences

GPU = os.environ.get("ATTENDO_TEST_DEVICE", "cuda")


@pytest.fixture(scope="module")
def halved(tmp_path_factory):
    """A T5 whose feed-forward output is far past float16's range, as the large ones' is."""
    folder = tmp_path_factory.mktemp("half")
    model = families.flan(folder)
    model.encoder.block[1].layer[1].DenseReluDense.wo.weight.data *= 3e4
    model.save_pretrained(folder)
    return model, export(str(folder), folder / "bundle", "float16").folder


@pytest.mark.parametrize("device", ["cpu", pytest.param(GPU, marks=pytest.mark.gpu)])
@pytest.mark.parametrize("beam_size", [1, 4])
def test_half_precision_follows_transformers(halved, device, beam_size):
    model, bundle = halved
    texts = [*sentences.some(9), " ".join(sentences.some(4))]
    with Translator(bundle, device=device) as translator:
        assert translator.models().models[0].device.startswith(device)
        tasks = bare.tasks(translator, texts, "de", beam_size, max_length=30)
        found = list(zip(tasks, bare.decode(translator, tasks), strict=True))
        assert sum(tokens == oracle.generate(model, task) for task, tokens in found) >= 8
        assert oracle.attention_error(model, *found[0]) < 0.05


def test_a_missing_device_is_never_replaced_by_the_cpu(halved):
    with pytest.raises(DeviceError, match="cuda"):
        Translator(halved[1], device="cuda:63")

"""The bundle for a GPU: on the CPU, and with `pytest -m gpu` on a GPU. Nothing is downloaded.

ATTENDO_TEST_DEVICE (`cuda`) names the GPU, and ATTENDO_TEST_PRECISION (`float16`) the bundle.
"""

import os

import pytest

from attendo import Translator
from attendo.engine.devices import DeviceError, find_device, onnxruntime
from attendo_export.exporter import export
from tests.support import bare, families, kernels, oracle, sentences

pytestmark = pytest.mark.slow

GPU = os.environ.get("ATTENDO_TEST_DEVICE", "cuda")
PRECISION = os.environ.get("ATTENDO_TEST_PRECISION", "float16")

HEAVY = {"MatMul", "Gemm", "Softmax", "LogSoftmax", "ScatterND", "RMSNormalization", "Gelu"}


@pytest.fixture(scope="module")
def halved(tmp_path_factory):
    """A T5 whose feed-forward output is far past float16's range, as the large ones' is."""
    folder = tmp_path_factory.mktemp("half")
    model = families.flan(folder)
    model.encoder.block[1].layer[1].DenseReluDense.wo.weight.data *= 3e4
    model.save_pretrained(folder)
    return model, export(str(folder), folder / "bundle", PRECISION, "standard").folder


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
        assert oracle.attention_error(model, *found[0]) < 0.1


@pytest.mark.parametrize("graph", ["encode", "step", "output", "score", "states", "read", "align"])
def test_cuda_has_a_kernel_for_every_operator_and_type(halved, graph):
    assert not kernels.without_kernel(halved[1] / f"{graph}.onnx")


@pytest.mark.gpu
@pytest.mark.parametrize("graph", ["encode", "step", "output"])
def test_no_heavy_node_falls_back_to_the_cpu(halved, graph):
    """Arithmetic on shapes rightly stays there."""
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    session = find_device(GPU).open(str(halved[1] / f"{graph}.onnx"), options)
    placed = {
        (part.ep_name == "CPUExecutionProvider", node.op_type)
        for part in session.get_provider_graph_assignment_info()
        for node in part.get_nodes()
    }
    assert placed & {(False, "MatMul"), (False, "Gemm")}
    assert not {operator for on_cpu, operator in placed if on_cpu} & HEAVY


def test_a_missing_device_is_never_replaced_by_the_cpu(halved):
    with pytest.raises(DeviceError, match="cuda"):
        Translator(halved[1], device="cuda:63")

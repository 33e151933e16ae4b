import json
from functools import partial

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from attendo.core.errors import ModelError
from attendo_model.families import bart, load_checkpoint
from attendo_model.families.torch_nn import from_torch
from attendo_model.files import read_json
from tests.support import families, oracle

pytestmark = pytest.mark.slow

BUILDERS = [
    families.flan,
    families.marian,
    partial(families.marian, separate=True),
    families.m2m100,
    families.nllb,
]


def assert_same_logits(network, model):
    """On long inputs, where two sinusoids that nearly agree have drifted apart."""
    source, target = torch.randint(4, 40, (2, 200), generator=torch.Generator().manual_seed(1))
    expected, _ = oracle.read(model, source.tolist(), target.tolist())
    found = network.output(network(source, target).states)
    allowed = found[0] > -1e8
    torch.testing.assert_close(found[:, allowed], expected[:, allowed], atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("build", BUILDERS)
def test_logits_match_transformers(build, tmp_path):
    model = build(tmp_path)
    assert_same_logits(load_checkpoint(tmp_path).network, model)


def test_bart_logits_match_transformers(tmp_path):
    model = families.bart(tmp_path)
    assert_same_logits(bart.load_network(tmp_path, read_json(tmp_path / "config.json")), model)


@pytest.mark.parametrize("name", ["pytorch_model.bin", "model.safetensors"])
def test_reads_shards(name, tmp_path):
    model = families.marian(tmp_path)
    tensors = list(load_file(tmp_path / "model.safetensors").items())
    (tmp_path / "model.safetensors").rename(tmp_path / "unused")
    shards = {f"{half}-{name}": dict(tensors[half::2]) for half in (0, 1)}
    for file, shard in shards.items():
        (torch.save if name.endswith("bin") else save_file)(shard, tmp_path / file)
    places = {key: file for file, shard in shards.items() for key in shard}
    (tmp_path / f"{name}.index.json").write_text(json.dumps({"weight_map": places}))
    assert_same_logits(load_checkpoint(tmp_path).network, model)


def test_a_pickle_that_holds_code_is_refused(tmp_path):
    families.marian(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save({"weight": partial(print, "ran")}, tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelError, match="more than weights"):
        load_checkpoint(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tensors: tensors.pop("model.encoder.layers.1.fc1.bias"), "lacks.*fc1.bias"),
        (lambda tensors: tensors.update(stray=torch.ones(1)), "stray"),
    ],
)
def test_every_tensor_is_accounted_for(change, message, tmp_path):
    families.marian(tmp_path)
    tensors = {k: v.clone() for k, v in load_file(tmp_path / "model.safetensors").items()}
    change(tensors)
    save_file(tensors, tmp_path / "model.safetensors")
    with pytest.raises(ModelError, match=message):
        load_checkpoint(tmp_path)


def test_an_unknown_architecture_is_named(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match=r"'gpt2'.*not supported"):
        load_checkpoint(tmp_path)


@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
@pytest.mark.parametrize(
    "options", [{}, {"norm_first": True, "activation": "gelu"}, {"bias": False}]
)
def test_imports_torch_transformer(options):
    torch.manual_seed(0)
    stock = nn.Transformer(16, 2, 2, 3, 24, batch_first=True, **options).eval()
    for parameter in stock.parameters():
        nn.init.normal_(parameter, std=0.3)
    read, write, output = nn.Embedding(11, 16), nn.Embedding(13, 16), nn.Linear(16, 13)
    positions = torch.randn(20, 16)
    source, target = torch.randint(11, (2, 7)), torch.randint(13, (2, 5))
    causal = nn.Transformer.generate_square_subsequent_mask(5)
    sides = read(source) * 4 + positions[:7], write(target) * 4 + positions[:5]
    expected = output(stock(*sides, tgt_mask=causal))

    embeddings = {"source_embedding": read, "target_embedding": write}
    ours = from_torch(
        stock.encoder, stock.decoder, **embeddings, positions=positions, output=output
    )
    found = ours.output(ours(source, target).states)
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)

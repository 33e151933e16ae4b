"""Makes the graphs without weights that the service ships, so that it needs no torch for
Firefox's models. `python -m attendo_export.templates` renews them.
"""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

import onnx_ir as ir
import torch
from torch import nn

from attendo.core.bundle import GRAPH
from attendo.core.firefox import FirefoxModel, Shape
from attendo.core.vocabulary import Vocabulary
from attendo.registry import assembly
from attendo_export.decoders import convert
from attendo_export.fixed_scales import measure
from attendo_export.passes import Align
from attendo_export.tracing import Tracer
from attendo_model.families.firefox import configure
from attendo_model.transformer import Transformer

SHAPES = {
    "tiny": Shape(256, 1536, encoder_layers=6, decoder_layers=2, heads=8),
    "base-memory": Shape(384, 1536, encoder_layers=6, decoder_layers=4, heads=8),
    "base": Shape(512, 2048, encoder_layers=6, decoder_layers=2, heads=8),
}

VOCABULARY_SIZE = 8256
"""Any will do, since the graphs come to depend on none."""


@torch.no_grad()
def make_template(shape: Shape) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    network = Transformer(configure(shape, VOCABULARY_SIZE, VOCABULARY_SIZE)).eval()
    inputs = {
        name: torch.ones(1) for name, m in network.named_modules() if isinstance(m, nn.Linear)
    }
    no_vocabulary = Vocabulary(Path(), [], 0, [])
    model = FirefoxModel(shape, measure(network, inputs), no_vocabulary, no_vocabulary)
    manifest = assembly.describe(model, ("en", "de"), "", None)
    names = {assembly.PREFIX + name for name, _ in model.tensors()}

    converted, modules = convert(network, manifest, inputs)
    modules["align"] = Align(converted, manifest.alignment.heads)
    tracer, needs = Tracer(manifest.network, network.config, left_out=names), {}
    for graph, module in modules.items():
        traced = tracer.trace(graph, module)
        nodes = list(traced.graph.all_nodes())
        used = {value.name for node in nodes for value in node.inputs if value}
        needs[GRAPH.format(graph=graph)] = sorted(names & used)
        _forget_details(traced, nodes)
        yield GRAPH.format(graph=graph), ir.to_proto(traced).SerializeToString()
    yield assembly.NEEDS, json.dumps(needs).encode()


def _forget_details(model: ir.Model, nodes: list[ir.Node]) -> None:
    """ONNX Runtime infers the shapes again, from the weights that it is given."""
    model.producer_version = None
    for graph in model.graphs():
        graph.metadata_props.clear()
    for node in nodes:
        for value in node.outputs:
            value.metadata_props.clear()
            value.shape = None
            if not value.is_graph_output():
                value.type = None


def main() -> None:
    for shape in SHAPES.values():
        with zipfile.ZipFile(assembly.template_path(shape), "w") as archive:
            for name, content in make_template(shape):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()

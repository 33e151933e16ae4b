"""The steps from a checkpoint to a verified bundle."""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Literal

import onnx_ir as ir
import torch

from attendo.bundle import MANIFEST, Bundle, Graph, Manifest, Precision
from attendo_export.calibration import cache_scales, sample_inputs
from attendo_export.halving import halve
from attendo_export.heads import choose_heads
from attendo_export.kernels import FusedKernel, StandardKernel
from attendo_export.manifest import describe
from attendo_export.publishing import publishing
from attendo_export.quantization import quantize, quantize_output
from attendo_export.recurrent import traceable
from attendo_export.screening import add_screen
from attendo_export.spellings import write_spellings
from attendo_export.storage import GraphWriter
from attendo_export.tracing import trace_align, trace_recurrent, trace_shared, trace_transformer
from attendo_export.verification import verify
from attendo_export.vocabularies import write_vocabularies
from attendo_model.checkpoint import Checkpoint
from attendo_model.families import load_checkpoint
from attendo_model.recurrent import Recurrent
from attendo_model.sources import Source, find_source
from attendo_model.transformer import Transformer

log = logging.getLogger(__name__)

Attention = Literal["fused", "standard"]


def export(
    model: str, output: Path, precision: Precision = "int8", attention: Attention = "fused"
) -> Bundle:
    """Export a hub id or a checkpoint folder."""
    source = find_source(model)
    checkpoint = load_checkpoint(source.folder)
    return export_checkpoint(checkpoint, source, output, precision, attention)


@torch.no_grad()
def export_checkpoint(
    checkpoint: Checkpoint, source: Source, output: Path, precision: Precision, attention: Attention
) -> Bundle:
    manifest = describe(checkpoint, source, precision, fuse=attention == "fused")
    with publishing(output) as folder:
        log.info("Exporting %s in %s", source.name, precision)
        network, decoding = _convert(checkpoint, manifest)
        writer = GraphWriter(folder)
        for name, graph in chain(decoding, trace_shared(network)):
            log.info("Traced the %s graph", name)
            writer.save(name, graph)
        write_vocabularies(folder, checkpoint)
        write_spellings(folder, manifest.targets)

        draft = Bundle(folder, manifest)
        error = verify(draft, checkpoint)
        log.info("Verified against PyTorch: mean error in log-probability %.2g", error)
        alignment = manifest.alignment
        if manifest.network.heads:
            alignment = choose_heads(draft)
            writer.save("align", trace_align(network, alignment.heads))
        if precision == "int8":
            add_screen(draft, checkpoint.network, writer)
        files = {path.name: path.stat().st_size for path in sorted(folder.iterdir())}
        manifest = manifest.model_copy(update={"files": files, "alignment": alignment})
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
    return Bundle.open(output)


def _convert(
    checkpoint: Checkpoint, manifest: Manifest
) -> tuple[Transformer | Recurrent, Iterator[tuple[Graph, ir.Model]]]:
    """The network in the form that is traced, and its graphs for encoding and for a step."""
    network, precision = checkpoint.network, manifest.precision
    inputs = sample_inputs(checkpoint) if precision != "float32" else {}
    if isinstance(network, Recurrent):
        network = traceable(network)
        if precision == "int8":
            quantize_output(network, inputs["output"])
        return network, trace_recurrent(network)
    kernel = (FusedKernel if manifest.network.fused else StandardKernel)(network.config)
    scales = None
    if precision == "int8":
        scales, network = cache_scales(network, inputs), quantize(network, inputs)
    elif precision == "float16":
        network = halve(network, inputs)
    return network, trace_transformer(network, kernel, scales)

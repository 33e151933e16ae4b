"""The steps from a checkpoint to a verified bundle."""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Literal

import onnx_ir as ir
import torch

from attendo.bundle import MANIFEST, Alignment, Bundle, Graph, Manifest, Network, Precision
from attendo_export.calibration import cache_scales, sample_inputs
from attendo_export.halving import halve
from attendo_export.heads import choose_heads
from attendo_export.kernels import FusedKernel, StandardKernel
from attendo_export.publishing import publishing
from attendo_export.quantization import quantize, quantize_output
from attendo_export.recurrent import traceable
from attendo_export.screening import add_screen
from attendo_export.spellings import write_spellings
from attendo_export.storage import GraphWriter
from attendo_export.tracing import trace_align, trace_recurrent, trace_shared, trace_transformer
from attendo_export.verification import verify
from attendo_export.vocabularies import name_languages, write_vocabularies
from attendo_model.checkpoint import Checkpoint
from attendo_model.config import TransformerConfig
from attendo_model.families import load_checkpoint
from attendo_model.recurrent import Recurrent, RecurrentConfig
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
    manifest = _describe(checkpoint, source, precision)
    with publishing(output) as folder:
        log.info("Exporting %s in %s", source.name, precision)
        network, decoding = _convert(checkpoint, precision, attention)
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
    checkpoint: Checkpoint, precision: Precision, attention: Attention
) -> tuple[Transformer | Recurrent, Iterator[tuple[Graph, ir.Model]]]:
    """The network in the form that is traced, and its graphs for encoding and for a step."""
    network = checkpoint.network
    inputs = sample_inputs(checkpoint) if precision != "float32" else {}
    if isinstance(network, Recurrent):
        network = traceable(network)
        if precision == "int8":
            quantize_output(network, inputs["output"])
        return network, trace_recurrent(network)
    config, scales = network.config, None
    # The fused operator needs such heads, and GPU providers lack some of its inputs.
    fused = attention == "fused" and config.head_size % 8 == 0 and precision != "float16"
    kernel = FusedKernel(config) if fused else StandardKernel(config)
    if precision == "int8":
        scales, network = cache_scales(network, inputs), quantize(network, inputs)
    elif precision == "float16":
        network = halve(network, inputs)
    return network, trace_transformer(network, kernel, scales)


def _describe_network(config: TransformerConfig | RecurrentConfig, precision: Precision) -> Network:
    if isinstance(config, RecurrentConfig):
        heads = int(config.scoring is not None)
        shape = {
            "encoder_layers": 0,
            "decoder_layers": heads,
            "heads": heads,
            "head_size": config.width,
        }
        return Network(kind="recurrent", cache_type="float32", **shape)
    shape = {name: getattr(config, name) for name in Network.model_fields if hasattr(config, name)}
    return Network(
        kind="transformer", cache_type="int8" if precision == "int8" else "float32", **shape
    )


def _describe(checkpoint: Checkpoint, source: Source, precision: Precision) -> Manifest:
    sources, targets = name_languages(checkpoint, source.card("language"))
    config = checkpoint.network.config
    return Manifest(
        source=source.name,
        revision=source.revision,
        licence=", ".join(source.card("license")) or None,
        precision=precision,
        network=_describe_network(config, precision),
        alignment=Alignment(heads=[], delay=0),
        sources=sources,
        targets=targets,
        start_token=checkpoint.start_token,
        end_token=checkpoint.end_token,
        max_source_tokens=config.max_positions,
        max_target_tokens=config.max_positions,
        length_penalty=checkpoint.length_penalty,
        early_stopping=checkpoint.early_stopping,
        files={},
    )

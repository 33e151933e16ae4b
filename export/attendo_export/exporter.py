"""The steps from a checkpoint to a verified bundle."""

import logging
from pathlib import Path
from typing import Literal

import torch

from attendo.bundle import MANIFEST, Alignment, Bundle, Manifest, Network, Precision
from attendo.errors import ModelError
from attendo_export.calibration import calibrate
from attendo_export.heads import choose_heads
from attendo_export.kernels import FusedKernel, StandardKernel
from attendo_export.publishing import publishing
from attendo_export.quantization import quantize
from attendo_export.screening import add_screen
from attendo_export.sources import Source, find_source
from attendo_export.spellings import write_spellings
from attendo_export.storage import GraphWriter
from attendo_export.tracing import trace_align, trace_graphs
from attendo_export.verification import verify
from attendo_export.vocabularies import name_languages, write_vocabularies
from attendo_model.checkpoint import Checkpoint
from attendo_model.families import load_checkpoint
from attendo_model.files import CheckpointError

log = logging.getLogger(__name__)

Attention = Literal["fused", "standard"]


def export(
    model: str, output: Path, precision: Precision = "int8", attention: Attention = "fused"
) -> Bundle:
    """Export a hub id or a checkpoint folder."""
    source = find_source(model)
    try:
        checkpoint = load_checkpoint(source.folder)
    except CheckpointError as error:
        raise ModelError(str(error)) from error
    return export_checkpoint(checkpoint, source, output, precision, attention)


@torch.no_grad()
def export_checkpoint(
    checkpoint: Checkpoint, source: Source, output: Path, precision: Precision, attention: Attention
) -> Bundle:
    network, config = checkpoint.network, checkpoint.network.config
    fused = attention == "fused" and config.head_size % 8 == 0  # the operator's own limit
    kernel = FusedKernel(config) if fused else StandardKernel(config)
    manifest = _describe(checkpoint, source, precision)
    with publishing(output) as folder:
        scales = None
        if precision == "int8":
            log.info("Quantizing %s", source.name)
            scales, inputs = calibrate(checkpoint)
            network = quantize(network, inputs)
        writer = GraphWriter(folder)
        for name, graph in trace_graphs(network, kernel, scales):
            log.info("Traced the %s graph", name)
            writer.save(name, graph)
        write_vocabularies(folder, checkpoint)
        write_spellings(folder, manifest.targets)

        draft = Bundle(folder, manifest)
        error = verify(draft, checkpoint)
        log.info("Verified against PyTorch: mean error in log-probability %.2g", error)
        alignment = choose_heads(draft)
        writer.save("align", trace_align(network, alignment.heads))
        if precision == "int8":
            add_screen(draft, checkpoint.network, writer)
        files = {path.name: path.stat().st_size for path in sorted(folder.iterdir())}
        manifest = manifest.model_copy(update={"files": files, "alignment": alignment})
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
    return Bundle.open(output)


def _describe(checkpoint: Checkpoint, source: Source, precision: Precision) -> Manifest:
    sources, targets = name_languages(checkpoint, source.card("language"))
    config = checkpoint.network.config
    return Manifest(
        source=source.name,
        revision=source.revision,
        licence=", ".join(source.card("license")) or None,
        precision=precision,
        network=Network(
            encoder_layers=config.encoder_layers,
            decoder_layers=config.decoder_layers,
            heads=config.heads,
            head_size=config.head_size,
            cache_type=precision,
        ),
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

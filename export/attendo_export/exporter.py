"""The steps from a checkpoint to a verified bundle."""

import logging
from pathlib import Path
from typing import Literal

import numpy as np
import torch

from attendo.core.bundle import SHORTLIST, VOCABULARY, Bundle, Precision
from attendo.core.publishing import publishing
from attendo.engine.probe import probe
from attendo.engine.runner import ModelRunner
from attendo_export.calibration import sample_inputs
from attendo_export.decoders import convert
from attendo_export.heads import choose_heads
from attendo_export.manifest import describe
from attendo_export.passes import Align
from attendo_export.screening import add_screen
from attendo_export.spellings import write_spellings
from attendo_export.storage import GraphWriter
from attendo_export.tracing import Tracer
from attendo_export.verification import verify
from attendo_model.checkpoint import Checkpoint
from attendo_model.families import load_checkpoint
from attendo_model.sources import Source, find_source

log = logging.getLogger(__name__)

Attention = Literal["fused", "standard"]


def export(
    model: str,
    output: Path,
    precision: Precision = "int8",
    attention: Attention = "fused",
    name: str | None = None,
) -> Bundle:
    """Export a hub id or a checkpoint folder."""
    source = find_source(model)
    source = source._replace(name=name or source.name)
    checkpoint = load_checkpoint(source.folder)
    return export_checkpoint(checkpoint, source, output, precision, attention)


@torch.no_grad()
def export_checkpoint(
    checkpoint: Checkpoint, source: Source, output: Path, precision: Precision, attention: Attention
) -> Bundle:
    manifest = describe(checkpoint, source, precision, fuse=attention == "fused")
    with publishing(output) as folder:
        log.info("Exporting %s in %s", source.name, precision)
        inputs = sample_inputs(checkpoint) if precision != "float32" else {}
        network, modules = convert(checkpoint.network, manifest, inputs)
        writer = GraphWriter(folder, Tracer(manifest.network, network.config))
        for graph, module in modules.items():
            writer.save(graph, module)
        for side, vocabulary in checkpoint.vocabularies.items():
            vocabulary.write(folder / VOCABULARY.format(side=side), side)
        if "shortlist" in modules and checkpoint.shortlist is not None:
            np.save(folder / SHORTLIST, checkpoint.shortlist)
        draft = Bundle.draft(folder, manifest)
        write_spellings(draft)

        error = verify(draft, checkpoint)
        log.info("Verified against PyTorch: mean error in log-probability %.2g", error)
        alignment = manifest.alignment
        if manifest.network.heads:
            alignment = alignment if alignment.heads else choose_heads(draft)
            writer.save("align", Align(network, alignment.heads))
        if precision == "int8" and manifest.network.kind != "ssru":
            add_screen(draft, checkpoint.network, writer)
        draft = Bundle.draft(folder, manifest.model_copy(update={"alignment": alignment}))
        draft.seal(probe(ModelRunner(draft)))
    return Bundle.open(output)

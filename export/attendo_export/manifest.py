"""A checkpoint's manifest, as far as it is known before the graphs exist."""

from attendo.core.bundle import Alignment, Manifest, Precision
from attendo_export.decoders import DECODERS
from attendo_export.languages import name_languages
from attendo_model.checkpoint import Checkpoint
from attendo_model.sources import Source


def describe(
    checkpoint: Checkpoint, source: Source, precision: Precision, *, fuse: bool
) -> Manifest:
    sources, targets = name_languages(checkpoint, source.card("language"))
    config = checkpoint.network.config
    return Manifest(
        source=source.name,
        revision=source.revision,
        licence=", ".join(source.card("license")) or None,
        precision=precision,
        network=DECODERS[config.kind].describe(config, precision, fuse),
        alignment=Alignment(heads=[head] if (head := checkpoint.alignment_head) else [], delay=0),
        sources=sources,
        targets=targets,
        start_token=checkpoint.start_token,
        end_token=checkpoint.end_token,
        max_source_tokens=config.max_positions,
        max_target_tokens=config.max_positions,
        length_penalty=checkpoint.length_penalty,
        early_stopping=checkpoint.early_stopping,
        tuning=checkpoint.tuning,
        files={},
    )

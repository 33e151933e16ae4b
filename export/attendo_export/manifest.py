"""A checkpoint's manifest, as far as it is known before the graphs exist."""

from attendo.bundle import Alignment, Manifest, Network, Precision
from attendo_export.vocabularies import name_languages
from attendo_model.checkpoint import Checkpoint
from attendo_model.config import TransformerConfig
from attendo_model.recurrent import RecurrentConfig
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
        network=_recurrent(config)
        if isinstance(config, RecurrentConfig)
        else _transformer(config, precision, fuse=fuse),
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


def _transformer(config: TransformerConfig, precision: Precision, *, fuse: bool) -> Network:
    return Network(
        kind="transformer",
        encoder_layers=config.encoder_layers,
        decoder_layers=config.decoder_layers,
        heads=config.heads,
        head_size=config.head_size,
        cache_type="int8" if precision == "int8" else "float32",
        # The operator needs heads of such a size, and float16 is for a GPU.
        fused=fuse and config.head_size % 8 == 0 and precision != "float16",
    )


def _recurrent(config: RecurrentConfig) -> Network:
    heads = int(config.scoring is not None)
    return Network(
        kind="recurrent",
        encoder_layers=0,
        decoder_layers=heads,
        heads=heads,
        head_size=config.width,
        cache_type="float32",
        fused=False,
    )

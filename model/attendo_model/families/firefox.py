"""Mozilla's Firefox Translations models: a Transformer whose decoder has an SSRU."""

from pathlib import Path

import torch

from attendo.core import firefox
from attendo.core.framing import LanguageTokens
from attendo_model.checkpoint import Checkpoint
from attendo_model.config import TransformerConfig
from attendo_model.transformer import Transformer


def configure(
    shape: firefox.Shape, vocabulary: int, source_vocabulary: int | None
) -> TransformerConfig:
    return TransformerConfig(
        **shape._asdict(),
        vocabulary_size=vocabulary,
        source_vocabulary_size=source_vocabulary,
        head_size=shape.width // shape.heads,
        decoder="ssru",
        max_positions=firefox.MAX_POSITIONS,
        sinusoid_endpoint=True,
        norm_epsilon=1e-6,
        output_bias=True,
    )


def load(folder: Path) -> Checkpoint:
    files = firefox.FirefoxFiles.in_folder(folder)
    model, (source, target) = files.read_model(), files.pair
    matrices, vectors, _ = model.weights
    sizes = [len(matrices[name].values) for name in ("embedding", "source_embedding")]
    network = Transformer(configure(model.shape, sizes[0], sizes[1] if model.split else None))
    state = vectors | {f"{name}.weight": matrix.real() for name, matrix in matrices.items()}
    network.load_state_dict({name: torch.tensor(state[name]) for name in network.state_dict()})
    return Checkpoint(
        network=network.eval(),
        source_vocabulary=model.source_vocabulary,
        target_vocabulary=model.target_vocabulary,
        sources=dict.fromkeys(firefox.languages(source), firefox.SOURCE_TOKENS),
        targets=dict.fromkeys(firefox.languages(target), LanguageTokens()),
        start_token=firefox.END_TOKEN,
        end_token=firefox.END_TOKEN,
        length_penalty=1.0,
        early_stopping=True,
        tuning=firefox.TUNING,
        alignment_head=model.alignment_head,
        shortlist=model.shortlist,
    )

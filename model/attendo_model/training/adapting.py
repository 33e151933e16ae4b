"""What fine-tuning does that training from scratch does not."""

import shutil
from pathlib import Path

from huggingface_hub import metadata_save
from torch import nn

from attendo_model.checkpoint import Network
from attendo_model.layers import Dropout
from attendo_model.sources import Source
from attendo_model.training.options import Options


def prepare_network(network: Network, options: Options) -> None:
    """With retention, words keep their vectors, so that none is forgotten for being absent."""
    for module in network.modules():
        if isinstance(module, Dropout):
            module.rate = options.dropout
        elif options.retention and (isinstance(module, nn.Embedding) or module is network.output):
            module.requires_grad_(False)


def write_card(base: Source, folder: Path) -> None:
    """The base's licence carries over, and export reads it there."""
    card = folder / "README.md"
    if (base.folder / card.name).exists():
        shutil.copyfile(base.folder / card.name, card)
    elif licence := base.card("license"):
        metadata_save(card, {"license": licence, "base_model": base.name})

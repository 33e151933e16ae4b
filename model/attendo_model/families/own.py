"""Attendo's own checkpoints: safetensors, a versioned config, and the vocabularies."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import save_model

from attendo.core.bundle import SHORTLIST
from attendo.core.errors import ModelError
from attendo.core.framing import LanguageTokens
from attendo.core.saving import replacing
from attendo.core.tuning import Tuning
from attendo.core.vocabulary import Vocabulary
from attendo_model.checkpoint import Checkpoint, Network
from attendo_model.config import TransformerConfig
from attendo_model.recurrent import Recurrent, RecurrentConfig
from attendo_model.transformer import Transformer
from attendo_model.weights import StoredTensors

MODEL_TYPE = "attendo"
FORMAT_VERSION = 2
"""Each format only adds to the last, with defaults that are right for older checkpoints."""

_SEARCH = "start_token", "end_token", "length_penalty", "early_stopping"
_TIED = "embedding.weight", "output.weight"


def save(checkpoint: Checkpoint, folder: Path) -> None:
    """The config comes last, so that a folder with one is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    for side, vocabulary in checkpoint.vocabularies.items():
        vocabulary.write(folder / f"{side}.json", side)
    with replacing(folder / "model.safetensors") as draft:
        save_model(checkpoint.network, str(draft))
    if checkpoint.shortlist is not None:
        with replacing(folder / SHORTLIST) as draft, draft.open("wb") as file:
            np.save(file, checkpoint.shortlist)
    settings = {
        "model_type": MODEL_TYPE,
        "format_version": FORMAT_VERSION,
        "architecture": "recurrent" if isinstance(checkpoint.network, Recurrent) else "transformer",
        "network": asdict(checkpoint.network.config),
        "sources": {tag: asdict(tokens) for tag, tokens in checkpoint.sources.items()},
        "targets": {tag: asdict(tokens) for tag, tokens in checkpoint.targets.items()},
        "tuning": asdict(checkpoint.tuning),
        "alignment_head": checkpoint.alignment_head,
        **{name: getattr(checkpoint, name) for name in _SEARCH},
    }
    _write_json(folder / "config.json", settings)


def load(folder: Path, settings: dict[str, Any]) -> Checkpoint:
    if (version := settings["format_version"]) > FORMAT_VERSION:
        raise ModelError(
            f"The checkpoint in {folder} has format {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade Attendo."
        )
    source = Vocabulary.read(folder / "source.json")
    has_target = (folder / "target.json").exists()
    return Checkpoint(
        network=_read_network(folder, settings),
        source_vocabulary=source,
        target_vocabulary=Vocabulary.read(folder / "target.json") if has_target else source,
        sources=_read_languages(settings["sources"]),
        targets=_read_languages(settings["targets"]),
        tuning=Tuning(**settings.get("tuning", {})),
        alignment_head=tuple(head) if (head := settings.get("alignment_head")) else None,
        shortlist=np.load(folder / SHORTLIST) if (folder / SHORTLIST).exists() else None,
        **{name: settings[name] for name in _SEARCH},
    )


def _read_network(folder: Path, settings: dict[str, Any]) -> Network:
    network: Network
    if settings["architecture"] == "recurrent":
        network = Recurrent(RecurrentConfig(**settings["network"]))
    else:
        network = Transformer(TransformerConfig(**settings["network"]))
    weights = StoredTensors(folder)
    tied = network.output.weight is network.embedding.weight
    state = dict.fromkeys(_TIED, weights.take_tied(*_TIED)) if tied else {}
    state |= {name: weights.take(name) for name in network.state_dict() if name not in state}
    weights.fill(network, state)
    return network.eval()


def _read_languages(tokens: dict[str, dict[str, list[int]]]) -> dict[str, LanguageTokens]:
    return {
        tag: LanguageTokens(**{k: tuple(v) for k, v in each.items()})
        for tag, each in tokens.items()
    }


def _write_json(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=2, ensure_ascii=False), encoding="utf-8")

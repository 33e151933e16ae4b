"""Marian, the family of the OPUS-MT models."""

import re
from pathlib import Path
from typing import Any

from attendo.core.errors import ModelError
from attendo.core.framing import LanguageTokens
from attendo.core.vocabulary import Vocabulary
from attendo_model.checkpoint import Checkpoint
from attendo_model.families.bart import load_network, search_settings
from attendo_model.files import read_json

_TARGET_MARK = re.compile(r">>(\w+)<<")

LEAST_COVERAGE = 0.8
"""Of a splitter's pieces that have an id. Sound models have over 0.99, and broken ones 0.2."""


def load(folder: Path, settings: dict[str, Any]) -> Checkpoint:
    tokenizer = read_json(folder / "tokenizer_config.json")
    source_ids = target_ids = read_json(folder / "vocab.json")
    if tokenizer.get("separate_vocabs"):
        target_ids = read_json(folder / "target_vocab.json")
    marks = [piece for piece in source_ids if _TARGET_MARK.fullmatch(piece)]
    targets = {mark[2:-2]: LanguageTokens(before_source=(source_ids[mark],)) for mark in marks}
    special = ["</s>", "<s>", "<pad>", *marks]
    return Checkpoint(
        source_vocabulary=_vocabulary(folder / "source.spm", source_ids, special),
        target_vocabulary=_vocabulary(folder / "target.spm", target_ids, special),
        network=load_network(folder, settings),
        sources=dict.fromkeys(
            tokenizer["source_lang"].split("+"), LanguageTokens(after_source=(source_ids["</s>"],))
        ),
        targets=targets or {tokenizer["target_lang"]: LanguageTokens()},
        **search_settings(folder, settings),
    )


def _vocabulary(splitter: Path, ids: dict[str, int], special: list[str]) -> Vocabulary:
    """Models with two vocabularies were once converted with only one, and write nonsense."""
    pieces = Vocabulary.of_splitter(splitter).pieces
    if (coverage := sum(piece in ids for piece in pieces) / len(pieces)) < LEAST_COVERAGE:
        raise ModelError(
            f"The vocabulary in {splitter.parent} has only {coverage:.0%} of the pieces in "
            f"{splitter.name}, so this copy of the model cannot translate. Choose another."
        )
    return Vocabulary.of_ids(splitter, ids, special)

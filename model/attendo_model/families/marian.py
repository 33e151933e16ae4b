"""Marian, the family of the OPUS-MT models."""

import re
from pathlib import Path
from typing import Any

from attendo.core.framing import LanguageTokens
from attendo.core.vocabulary import Vocabulary
from attendo_model.checkpoint import Checkpoint
from attendo_model.families.bart import load_network, search_settings
from attendo_model.files import read_json

_TARGET_MARK = re.compile(r">>(\w+)<<")


def load(folder: Path, settings: dict[str, Any]) -> Checkpoint:
    tokenizer = read_json(folder / "tokenizer_config.json")
    source_ids = target_ids = read_json(folder / "vocab.json")
    if tokenizer.get("separate_vocabs"):
        target_ids = read_json(folder / "target_vocab.json")
    marks = [piece for piece in source_ids if _TARGET_MARK.fullmatch(piece)]
    targets = {mark[2:-2]: LanguageTokens(before_source=(source_ids[mark],)) for mark in marks}
    special = ["</s>", "<s>", "<pad>", *marks]
    return Checkpoint(
        network=load_network(folder, settings),
        source_vocabulary=Vocabulary.of_ids(folder / "source.spm", source_ids, special),
        target_vocabulary=Vocabulary.of_ids(folder / "target.spm", target_ids, special),
        sources=dict.fromkeys(
            tokenizer["source_lang"].split("+"), LanguageTokens(after_source=(source_ids["</s>"],))
        ),
        targets=targets or {tokenizer["target_lang"]: LanguageTokens()},
        **search_settings(folder, settings),
    )

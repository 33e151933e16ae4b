"""M2M100 and NLLB: one architecture, with two ways of numbering tokens."""

from pathlib import Path
from typing import Any

from attendo.core.errors import ModelError
from attendo.core.framing import LanguageTokens
from attendo.core.vocabulary import Vocabulary
from attendo_model.checkpoint import Checkpoint
from attendo_model.families.bart import load_network, search_settings
from attendo_model.files import read_json

SPLITTER = "sentencepiece.bpe.model"


def load(folder: Path, settings: dict[str, Any]) -> Checkpoint:
    tokenizer = read_json(folder / "tokenizer_config.json")
    if (folder / "vocab.json").exists():
        ids, languages = _m2m100_ids(folder, tokenizer)
    else:
        ids, languages = _nllb_ids(folder)
    if not languages:
        raise ModelError(f"The tokenizer in {folder} names no languages.")
    special = ["<s>", "</s>", "<pad>", "<mask>", *languages]
    vocabulary = Vocabulary.of_ids(folder / SPLITTER, ids, special)
    tokens, end = {mark.strip("_"): ids[mark] for mark in languages}, ids["</s>"]
    return Checkpoint(
        network=load_network(folder, settings),
        source_vocabulary=vocabulary,
        target_vocabulary=vocabulary,
        sources={
            language: LanguageTokens(after_source=(end, token))
            if tokenizer.get("legacy_behaviour")
            else LanguageTokens(before_source=(token,), after_source=(end,))
            for language, token in tokens.items()
        },
        targets={
            language: LanguageTokens(before_target=(token,)) for language, token in tokens.items()
        },
        **search_settings(folder, settings),
    )


def _m2m100_ids(folder: Path, tokenizer: dict[str, Any]) -> tuple[dict[str, int], list[str]]:
    """The languages follow the vocabulary, in the order of their list."""
    ids = read_json(folder / "vocab.json")
    listed = tokenizer | read_json(folder / "special_tokens_map.json", optional=True)
    languages = listed.get("additional_special_tokens") or listed.get("extra_special_tokens", [])
    return {mark: len(ids) + index for index, mark in enumerate(languages)} | ids, languages


def _nllb_ids(folder: Path) -> tuple[dict[str, int], list[str]]:
    tokenizer = read_json(folder / "tokenizer.json")
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    return tokenizer["model"]["vocab"] | added, [mark for mark in added if mark[0] != "<"]

"""Writes a checkpoint's vocabularies, and names its languages as the service does."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from attendo import bundle
from attendo.errors import InvalidRequest, ModelError
from attendo.text.languages import is_group, parse_language
from attendo_model.checkpoint import Checkpoint, Marks


def write_vocabularies(folder: Path, checkpoint: Checkpoint) -> None:
    for side, vocabulary in checkpoint.vocabularies.items():
        splitter = bundle.SPLITTER.format(side=side)
        shutil.copyfile(vocabulary.splitter, folder / splitter)
        record = bundle.Vocabulary.model_validate(asdict(vocabulary) | {"splitter": splitter})
        path = folder / bundle.VOCABULARY.format(side=side)
        path.write_text(record.model_dump_json(), encoding="utf-8")


def name_languages(
    checkpoint: Checkpoint, listed: Sequence[str]
) -> tuple[dict[str, bundle.Marks], dict[str, bundle.Marks]]:
    """Sources and targets. A source such as "Romance" means those `listed` on the model's card."""
    sources, targets = _by_language(checkpoint.sources), _by_language(checkpoint.targets)
    if not sources:
        sources = _by_language(dict.fromkeys(listed, next(iter(checkpoint.sources.values()))))
        if len(targets) == 1:
            sources.pop(next(iter(targets)), None)
    for tags, found in (checkpoint.sources, sources), (checkpoint.targets, targets):
        if not found:
            raise ModelError(
                f"The model's languages are not known: {', '.join(tags)} names no single language. "
                "List them under 'language' in the front matter of its README.md."
            )
    return sources, targets


def _by_language(marks: Mapping[str, Marks]) -> dict[str, bundle.Marks]:
    """Of several tags for one language (`pt`, `pt_BR`), the shortest is taken."""
    named: dict[str, bundle.Marks] = {}
    for tag in sorted(marks, key=len):
        with suppress(InvalidRequest):
            if not is_group(language := parse_language(tag)):
                named.setdefault(language, bundle.Marks(**asdict(marks[tag])))
    return named

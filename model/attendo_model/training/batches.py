"""Sentence pairs as token ids, in batches of about the same number of tokens."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from attendo.text.languages import parse_language
from attendo_model.checkpoint import Checkpoint, Marks
from attendo_model.training.corpus import Pairs, TrainingError

log = logging.getLogger(__name__)

LONGEST = 200
"""Tokens, on either side."""

IGNORED = -100


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    """From the start token to the end token."""
    reference: str


class Batch(NamedTuple):
    source: Tensor  # [sentences, source]
    source_mask: Tensor  # [sentences, source], False at padding
    inputs: Tensor  # [sentences, target]
    labels: Tensor  # [sentences, target], IGNORED at padding


@dataclass(frozen=True)
class Direction:
    """A checkpoint, as it translates one pair of languages."""

    checkpoint: Checkpoint
    source: Marks
    target: Marks

    @classmethod
    def of(cls, checkpoint: Checkpoint, source: str, target: str) -> "Direction":
        return cls(checkpoint, _find(source, checkpoint.sources), _find(target, checkpoint.targets))

    @property
    def prefix(self) -> list[int]:
        return [self.checkpoint.start_token, *self.target.before_target]

    def examples(self, pairs: Pairs) -> list[Example]:
        checkpoint, (texts, references) = self.checkpoint, zip(*pairs, strict=True)
        before = *self.target.before_source, *self.source.before_source
        sources = checkpoint.source_vocabulary.encode(texts)
        targets = checkpoint.target_vocabulary.encode(references)
        examples = [
            Example(
                [*before, *s, *self.source.after_source],
                [*self.prefix, *t, checkpoint.end_token],
                r,
            )
            for s, t, r in zip(sources, targets, references, strict=True)
        ]
        limit = min(LONGEST, checkpoint.network.config.max_positions)
        kept = [example for example in examples if _length(example) <= limit]
        if not kept:
            raise TrainingError(
                f"Every pair has over {limit} tokens. Put one sentence on each line."
            )
        if skipped := len(examples) - len(kept):
            log.warning("Skipped %d pairs that have over %d tokens", skipped, limit)
        return kept


def _find(language: str, marks: dict[str, Marks]) -> Marks:
    for tag in sorted(marks, key=len):
        if parse_language(tag) == parse_language(language):
            return marks[tag]
    raise TrainingError(f"The model has no language {language!r} on that side: {', '.join(marks)}.")


def _length(example: Example) -> int:
    return max(len(example.source), len(example.target))


def group(examples: Sequence[Example], tokens: int, seed: int) -> list[list[Example]]:
    """Sentences of like length share a batch, so that little of it is padding."""
    chance = random.Random(seed)
    ordered = sorted(examples, key=lambda e: (len(e.target), len(e.source) + 2 * chance.random()))
    groups = list(_fill(ordered, tokens))
    chance.shuffle(groups)
    return groups


def _fill(examples: list[Example], tokens: int) -> Iterator[list[Example]]:
    current: list[Example] = []
    longest = 0
    for example in examples:
        if current and max(longest, _length(example)) * (len(current) + 1) > tokens:
            yield current
            current, longest = [], 0
        current.append(example)
        longest = max(longest, _length(example))
    yield current


def collate(examples: Sequence[Example], device: torch.device) -> Batch:
    source = pad_sequence([torch.tensor(e.source) for e in examples], True, IGNORED).to(device)
    target = pad_sequence([torch.tensor(e.target) for e in examples], True, IGNORED).to(device)
    return Batch(source.clamp(min=0), source != IGNORED, target[:, :-1].clamp(min=0), target[:, 1:])

"""Sentence pairs as token ids, in batches of about the same number of tokens."""

import logging
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from attendo.core.framing import Frame
from attendo.core.languages import parse_language
from attendo.core.tokenizer import Tokenizer
from attendo_model.checkpoint import Checkpoint
from attendo_model.training.pairs import Pairs, TrainingError

log = logging.getLogger(__name__)

LONGEST = 200
"""Tokens, on either side."""

IGNORED = -100


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    """From the start token to the end token."""
    reference: str


class TrainingBatch(NamedTuple):
    source: Tensor  # [sentences, source]
    source_mask: Tensor  # [sentences, source], False at padding
    inputs: Tensor  # [sentences, target]
    labels: Tensor  # [sentences, target], IGNORED at padding


@dataclass(frozen=True)
class Direction:
    """A checkpoint, as it translates one pair of languages."""

    checkpoint: Checkpoint
    frame: Frame

    @classmethod
    def of(cls, checkpoint: Checkpoint, source: str, target: str) -> "Direction":
        tags = _find(source, checkpoint.sources), _find(target, checkpoint.targets)
        return cls(checkpoint, checkpoint.frame(*tags))

    def examples(self, pairs: Pairs) -> list[Example]:
        checkpoint, frame = self.checkpoint, self.frame
        source = Tokenizer(checkpoint.source_vocabulary)
        target = Tokenizer(checkpoint.target_vocabulary)
        examples = [
            Example(
                [*frame.around(source.encode(text))],
                [*frame.before_target, *target.encode(reference), checkpoint.end_token],
                reference,
            )
            for text, reference in pairs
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


def _find(language: str, tags: Collection[str]) -> str:
    for tag in sorted(tags, key=len):
        if parse_language(tag) == parse_language(language):
            return tag
    raise TrainingError(f"The model has no language {language!r} on that side: {', '.join(tags)}.")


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


def collate(examples: Sequence[Example], device: torch.device) -> TrainingBatch:
    source = pad_sequence([torch.tensor(e.source) for e in examples], True, IGNORED).to(device)
    target = pad_sequence([torch.tensor(e.target) for e in examples], True, IGNORED).to(device)
    return TrainingBatch(
        source.clamp(min=0), source != IGNORED, target[:, :-1].clamp(min=0), target[:, 1:]
    )

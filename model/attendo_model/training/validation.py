"""BLEU during training, by greedy search in PyTorch."""

import math
import time
from collections.abc import Sequence

import sacrebleu
import torch

from attendo.core.tokenizer import Tokenizer
from attendo_model.training.batches import Direction, Example, collate, group
from attendo_model.training.decoding import start_decoding

PORTION = 50
"""Sentences, between looks at the clock."""

BATCH_TOKENS = 1000


def bleu(direction: Direction, examples: Sequence[Example]) -> float:
    return bleu_within(math.inf, direction, examples)[0]


def bleu_within(
    seconds: float, direction: Direction, examples: Sequence[Example]
) -> tuple[float, int]:
    """Of as many of the first examples as there is time for, and how many those are."""
    deadline = time.monotonic() + seconds
    decode = Tokenizer(direction.checkpoint.target_vocabulary).decode
    translations: list[str] = []
    references: list[str] = []
    for start in range(0, len(examples), PORTION):
        for batch in group(examples[start : start + PORTION], BATCH_TOKENS, seed=0):
            translations += map(decode, translate(direction, batch))
            references += (example.reference for example in batch)
        if time.monotonic() > deadline:
            break
    score = sacrebleu.corpus_bleu(translations, [references], force=True).score
    return float(score), len(references)


@torch.no_grad()
def translate(direction: Direction, examples: Sequence[Example]) -> list[list[int]]:
    network, prefix = direction.checkpoint.network.eval(), direction.frame.before_target
    source, mask, inputs, _ = collate(examples, network.output.weight.device)
    decoding = start_decoding(network, source, mask)
    for position in range(len(prefix) - 1):
        decoding.step(inputs[:, position], position)
    tokens, live = inputs[:, len(prefix) - 1], torch.arange(len(examples), device=source.device)
    results: list[list[int]] = [[] for _ in examples]
    longest = min(2 * source.shape[1] + 4, network.config.max_positions)
    for position in range(len(prefix) - 1, longest - 1):
        tokens = network.output(decoding.step(tokens, position)).argmax(-1)
        for row, token in zip(live.tolist(), tokens.tolist(), strict=True):
            results[row].append(token)
        going = tokens != direction.checkpoint.end_token
        if not going.any():
            break
        if not going.all():
            live, tokens = live[going], tokens[going]
            decoding.keep(going)
    return results

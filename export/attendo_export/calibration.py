"""Measures the ranges that quantization has to cover.

The input is tokens drawn at random, so no text in the model's languages is needed.
"""

from typing import NamedTuple

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor, nn

from attendo_model.checkpoint import Checkpoint

SAMPLES = 48
HEADROOM = 2.0
"""Real text reaches further than random tokens do. At twice, almost nothing is clipped."""


class CacheScales(NamedTuple):
    """Each is [layers, 2 (keys, values), 1, heads, 1, head_size]."""

    self_attention: Tensor
    cross_attention: Tensor


def random_pairs(checkpoint: Checkpoint, count: int) -> list[tuple[list[int], list[int]]]:
    """Sources and decoder inputs, with tokens as common as in the tokenizer's training text."""
    tokenizer = SentencePieceProcessor(str(checkpoint.tokenizer))
    tokens = [
        token
        for token in range(tokenizer.get_piece_size())
        if not (tokenizer.is_control(token) or tokenizer.is_unknown(token))
    ]
    odds = np.exp(tokenizer.get_score(tokens))
    random = np.random.default_rng(0)
    sources, targets = list(checkpoint.sources.values()), list(checkpoint.targets.values())
    pairs = []
    for index in range(count):
        text = random.choice(tokens, random.integers(3, 40), p=odds / odds.sum()).tolist()
        source, target = sources[index % len(sources)], targets[index % len(targets)]
        pairs.append((
            [*target.before_source, *source.before_source, *text, *source.after_source],
            [checkpoint.start_token, *target.before_target, *text],
        ))  # fmt: skip
    return pairs


def calibrate(checkpoint: Checkpoint) -> tuple[CacheScales, Tensor]:
    """The scales of an int8 cache, and a sample of the decoder's states [samples, width]."""
    network, config = checkpoint.network, checkpoint.network.config
    projections = [
        *(layer.get_submodule("self_attention.project") for layer in network.decoder.layers),
        *network.memory,
    ]
    peaks = {module: torch.full((2 * config.attention_width,), 1e-6) for module in projections}

    def record(module: nn.Module, _: object, projected: Tensor) -> None:
        keys_and_values = projected[:, -2 * config.attention_width :]
        peaks[module] = peaks[module].maximum(keys_and_values.abs().amax(dim=0))

    hooks = [module.register_forward_hook(record) for module in projections]
    states = [
        network(torch.tensor(source), torch.tensor(target)).states
        for source, target in random_pairs(checkpoint, SAMPLES)
    ]
    for hook in hooks:
        hook.remove()
    scales = torch.stack(list(peaks.values())) * HEADROOM / 127
    scales = scales.view(2, -1, 2, 1, config.heads, 1, config.head_size)
    return CacheScales(*scales), torch.cat(states)

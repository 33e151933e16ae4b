"""Measures the ranges that quantization has to cover.

The input is tokens drawn at random, so no text in the model's languages is needed.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from attendo.core.tokenizer import Tokenizer
from attendo_model.checkpoint import Checkpoint
from attendo_model.transformer import Transformer

SAMPLES = 48
HEADROOM = 2.0
"""Real text reaches further than random tokens do. At twice, almost nothing is clipped."""


class CacheScales(NamedTuple):
    """Each is [layers, 2 (keys, values), 1, heads, 1, head_size]."""

    self_attention: Tensor
    cross_attention: Tensor


def random_pairs(checkpoint: Checkpoint, count: int) -> list[tuple[list[int], list[int]]]:
    """Sources and decoder inputs, with tokens as common as Zipf's law has them."""
    vocabularies = checkpoint.source_vocabulary, checkpoint.target_vocabulary
    ranked = [np.array(Tokenizer(vocabulary).commonest_first()) for vocabulary in vocabularies]
    odds = 1 / (np.arange(min(map(len, ranked))) + 3)
    longest = min(40, checkpoint.network.config.max_positions // 2)
    random = np.random.default_rng(0)
    sources, targets = list(checkpoint.sources), list(checkpoint.targets)
    pairs = []
    for index in range(count):
        ranks = random.choice(len(odds), random.integers(3, longest), p=odds / odds.sum())
        text, translation = (tokens[ranks].tolist() for tokens in ranked)
        frame = checkpoint.frame(sources[index % len(sources)], targets[index % len(targets)])
        pairs.append(([*frame.around(text)], [*frame.before_target, *translation]))
    return pairs


def sample_inputs(checkpoint: Checkpoint) -> dict[str, Tensor]:
    """Typical inputs [samples, channels] of each linear layer, by its name."""
    network = checkpoint.network
    linears = {name: m for name, m in network.named_modules() if isinstance(m, nn.Linear)}
    seen: dict[nn.Module, list[Tensor]] = {module: [] for module in linears.values()}
    hooks = [m.register_forward_pre_hook(lambda m, given: seen[m].append(given[0])) for m in seen]
    for source, target in random_pairs(checkpoint, SAMPLES):
        seen[network.output].append(network(torch.tensor(source), torch.tensor(target)).states)
    for hook in hooks:
        hook.remove()
    return {name: torch.cat([x.flatten(0, -2) for x in seen[m]]) for name, m in linears.items()}


def cache_scales(network: Transformer, inputs: dict[str, Tensor]) -> CacheScales:
    config, linears = network.config, dict(network.named_modules())
    peaks = torch.stack([  # of the keys and values, which come last in a projection
        linears[name](inputs[name])[:, -2 * config.attention_width :].abs().amax(dim=0)
        for pattern in ("decoder.layers.{}.self_attention.project", "memory.{}")
        for name in map(pattern.format, range(config.decoder_layers))
    ])  # fmt: skip
    scales = peaks.clamp(min=1e-6) * HEADROOM / 127
    return CacheScales(*scales.view(2, -1, 2, 1, config.heads, 1, config.head_size))

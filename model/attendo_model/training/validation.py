"""BLEU during training, by greedy search in PyTorch."""

from collections.abc import Sequence

import sacrebleu
import torch

from attendo.core.tokenizer import Tokenizer
from attendo_model.training.batches import Direction, Example, collate, group

BATCH_TOKENS = 2000


@torch.no_grad()
def bleu(direction: Direction, examples: Sequence[Example]) -> float:
    groups = group(examples, BATCH_TOKENS, seed=0)
    tokens = [translation for each in groups for translation in _translate(direction, each)]
    translations = list(map(Tokenizer(direction.checkpoint.target_vocabulary).decode, tokens))
    references = [example.reference for each in groups for example in each]
    return float(sacrebleu.corpus_bleu(translations, [references], force=True).score)


def _translate(direction: Direction, examples: Sequence[Example]) -> list[list[int]]:
    network = direction.checkpoint.network.eval()
    device = network.output.weight.device
    source, mask, _, _ = collate(examples, device)
    written = torch.tensor(
        [direction.frame.before_target] * len(examples), device=device
    )  # [live, length]
    live = torch.arange(len(examples), device=device)
    results: list[list[int]] = [[] for _ in examples]
    longest = min(2 * source.shape[1] + 4, network.config.max_positions)
    while len(live) and written.shape[1] < longest:
        tokens = network.output(network(source[live], written, mask[live]).states[:, -1]).argmax(-1)
        for row, token in zip(live.tolist(), tokens.tolist(), strict=True):
            results[row].append(token)
        going = tokens != direction.checkpoint.end_token
        live, written = live[going], torch.cat([written, tokens[:, None]], dim=1)[going]
    return results

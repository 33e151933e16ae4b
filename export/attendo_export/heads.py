"""Finds the cross-attention heads that align words, with no gold alignments.

The model supplies its own. Where a piece of a sentence's translation also comes up when just one
of the source words is translated alone, that piece belongs to that word.
"""

import logging
from collections.abc import Iterator
from itertools import product

import numpy as np

from attendo.core.bundle import Alignment, Bundle
from attendo.core.tokenizer import WORD_START
from attendo.engine.runner import ModelRunner
from attendo.engine.runtime import Array
from attendo_export.samples import draw_samples, translate

log = logging.getLogger(__name__)

SENTENCES = 120
FEWEST_LINKS = 100
MOST_HEADS = 4
NEARLY_BEST = 0.9


def choose_heads(bundle: Bundle) -> Alignment:
    """All of them, if the model gives too few links to judge by."""
    hits = list(_hits(bundle))
    if len(hits) < FEWEST_LINKS:
        network = bundle.manifest.network
        heads = product(range(network.decoder_layers), range(network.heads))
        return Alignment(heads=list(heads), delay=0)
    accuracy = np.mean(hits, axis=0)  # [delays, layers, heads]
    delay = int(accuracy.max(axis=(1, 2)).argmax())
    ranked = sorted(np.ndindex(accuracy[delay].shape), key=lambda head: -accuracy[delay][head])
    best = accuracy[delay].max()
    chosen = [head for head in ranked[:MOST_HEADS] if accuracy[delay][head] >= NEARLY_BEST * best]
    log.info("Chose the alignment heads %s; the best finds %.0f%% of links", chosen, 100 * best)
    return Alignment.model_validate({"heads": chosen, "delay": delay})


def _hits(bundle: Bundle) -> Iterator[Array]:
    """For each link, whether each head looks most at the right word: [delays, layers, heads]."""
    model, (source_tokenizer, target_tokenizer) = ModelRunner(bundle), bundle.tokenizers()
    samples = draw_samples(bundle.manifest, SENTENCES, commonest=3000)

    def stems(tokens: list[int]) -> list[str]:
        return [piece.strip(WORD_START).lower() for piece in target_tokenizer.pieces(tokens)]

    alone = list(dict.fromkeys((frame, word) for frame, words in samples for word in words))
    found = translate(model, ((frame, source_tokenizer.encode(word)) for frame, word in alone))
    meanings = {key: set(stems(tokens)) for key, tokens in zip(alone, found, strict=True)}

    sources = [(frame, source_tokenizer.encode(" ".join(words))) for frame, words in samples]
    for (frame, words), (_, source), target in zip(
        samples, sources, translate(model, sources), strict=True
    ):
        owners = np.repeat(
            np.arange(len(words)), [len(source_tokenizer.encode(word)) for word in words]
        )
        if len(owners) != len(source) or len(source) > bundle.manifest.max_source_tokens // 2:
            continue
        cross = model.read(frame.around(source), [*frame.before_target, *target]).cross_attention
        first = len(frame.before_source)
        looks_at = owners[cross[..., first : first + len(source)].argmax(axis=-1)]
        for row, stem in enumerate(stems(target[:-1]), start=len(frame.before_target) - 1):
            givers = [i for i, word in enumerate(words) if stem in meanings[frame, word]]
            if len(givers) == 1 and stem.isalpha() and (len(stem) > 2 or not stem.isascii()):
                yield np.stack([looks_at[..., row], looks_at[..., row + 1]]) == givers[0]

"""Fits the screen of `ScreenedOutput` to the states that a model has while it translates.

It translates strings of words drawn by their frequency. They serve as well as real sentences
do, and can be had in any of some forty languages.
"""

import logging

import numpy as np
import torch
import wordfreq
from torch import Tensor, nn

from attendo.bundle import Bundle, graph_path
from attendo.engine.interface import Continuations, Task
from attendo.engine.model import OnnxModel
from attendo.engine.runtime import Array
from attendo.engine.search import SearchOptions
from attendo.engine.workers import Engine
from attendo.text.tokenizer import open_tokenizers
from attendo_export.output_layer import BLOCK, ScreenedOutput
from attendo_export.quantization import centred, find_balance
from attendo_export.storage import GraphWriter
from attendo_export.tracing import trace_output
from attendo_model.transformer import Transformer

log = logging.getLogger(__name__)

SMALLEST_VOCABULARY = 12_000
SENTENCES = 900
HELD_OUT = 3000
ALLOWED_MISSES = 0.004
"""The share of held-out states for which the screened graph may overlook the best token."""


class RecordingModel(OnnxModel):
    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.states: list[Array] = []

    def continuations(self, states: Array, count: int) -> Continuations:
        self.states.append(states)
        return super().continuations(states, count)


def add_screen(bundle: Bundle, network: Transformer, writer: GraphWriter) -> None:
    """Replace the bundle's output graph with a screened one, if that proves good enough."""
    output = network.output
    pairs = [pair for pair in bundle.manifest.pairs if pair[0] in wordfreq.available_languages()]
    if output.out_features < SMALLEST_VOCABULARY or not pairs:
        return
    log.info("Fitting a screen for the output layer")
    states = _translate_random_words(bundle, pairs)
    fitting, held_out = states[:-HELD_OUT], states[-HELD_OUT:]
    if len(fitting) < HELD_OUT:
        return

    path = graph_path(bundle.folder, "output")
    exact = path.read_bytes()
    writer.save("output", trace_output(_fit(output, fitting), network.config.width))
    found = np.array(OnnxModel(bundle).continuations(held_out.numpy(), 4).tokens)
    best = output(held_out).argmax(dim=1, keepdim=True).numpy()
    misses = 1 - (found == best).any(axis=1).mean()
    log.info("The screen overlooks %.2f%% of best tokens", 100 * misses)
    if misses > ALLOWED_MISSES:
        log.info("That is too many, so the bundle scores the whole vocabulary")
        path.write_bytes(exact)


def _translate_random_words(bundle: Bundle, pairs: list[tuple[str, str]]) -> Tensor:
    """The decoder's states, [samples, width]. Later rows come from later sentences."""
    model, manifest = RecordingModel(bundle), bundle.manifest
    tokenizer, _ = open_tokenizers(bundle.folder)
    random = np.random.default_rng(0)
    vocabularies = {source: _common_words(source) for source in {source for source, _ in pairs}}
    tasks = []
    for index in random.integers(len(pairs), size=SENTENCES):
        words, odds = vocabularies[pairs[index][0]]
        text = _dress_as_sentence(random.choice(words, random.integers(4, 20), p=odds), random)
        frame = manifest.frame(*pairs[index])
        source = (*frame.before_source, *tokenizer.encode(text), *frame.after_source)
        longest = min(2 * len(source), manifest.max_target_tokens)
        options = SearchOptions(
            prefix=frame.before_target, end_token=manifest.end_token, max_length=longest
        )
        tasks.append(Task(model, source, options))
    # One worker, so that the states are recorded in the order of the sentences.
    with Engine(workers=1) as engine, engine.job() as job:
        job.decode(tasks)
    return torch.from_numpy(np.concatenate(model.states))


def _common_words(language: str) -> tuple[Array, Array]:
    frequencies = wordfreq.get_frequency_dict(language)
    words = list(frequencies)[:30_000]
    odds = np.array([frequencies[word] for word in words])
    return np.array(words), odds / odds.sum()


def _dress_as_sentence(words: Array, random: np.random.Generator) -> str:
    """With some capitals and commas, which bring the states of names and clauses."""
    text = " ".join(
        word.capitalize() if chance < 0.1 else f"{word}," if chance < 0.16 else word
        for word, chance in zip(words.tolist(), random.random(len(words)), strict=True)
    )
    return f"{text[0].upper()}{text[1:]}."


def _fit(output: nn.Linear, states: Tensor) -> ScreenedOutput:
    weight = centred(output.weight)
    size, width = weight.shape
    usage = torch.stack([output(part).softmax(-1).sum(0) for part in states.split(1000)])
    rare_count = size * 4 // 5 // BLOCK * BLOCK
    rare, common = usage.sum(0).argsort(stable=True).split(rare_count)
    rare = rare[torch.randperm(rare_count, generator=torch.Generator().manual_seed(0))]

    # An SVD of the rare rows, in coordinates in which the states vary alike in all directions.
    variances, axes = torch.linalg.eigh(states.T @ states / len(states))
    spread = (variances.clamp(min=0) + 0.1 * variances.median()).sqrt()
    tokens, strengths, directions = torch.linalg.svd(centred(weight[rare]) @ axes * spread, False)
    rank = width // 4
    share = strengths[:rank].sqrt()  # half to each factor, which suits int8 best
    reduction = share[:, None] * directions[:rank] @ (axes / spread).T
    balance, screen = find_balance(weight, states[:2000]), tokens[:, :rank] * share
    return ScreenedOutput(weight, output.bias, balance, common, rare, reduction, screen)

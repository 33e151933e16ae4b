"""How soon each variant learns: small models on Multi30k, all trained on the same batches."""

import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import nn

from attendo_model.layers import AttentionBlock, FeedForwardBlock, Residual
from attendo_model.positions import Positions
from attendo_model.training.batches import Direction, group
from attendo_model.training.fresh import fresh_checkpoint, fresh_network
from attendo_model.training.learner import Learner
from attendo_model.training.options import Options
from attendo_model.training.validation import bleu
from benchmarks import data
from benchmarks.speed import row
from benchmarks.training import read_multi30k

SMALL = {"width": 96, "layers": 2, "vocabulary_size": 2000, "dropout": 0, "batch_tokens": 1000}
RNN = {"architecture": "rnn", "layers": 1, "width": 128}
RATE = 5e-3
LENGTHS = range(1, 14), range(14, 18), range(18, 23), range(23, 200)
PLOTTED = "Transformer", "RNN, additive", "RNN, no attention"


class Repeat(nn.Module):
    def forward(self, x):
        return torch.cat([x, x, x], dim=-1)


def without_positions(network):
    network.encoder.positions = network.decoder.positions = Positions()


def scale_sinusoids(factor, network):
    for stack in network.encoder, network.decoder:
        stack.positions.table *= factor


def centre_sinusoids(network):
    """Over a sentence, the slow ones hardly change, and so add the same vector to every token."""
    for stack in network.encoder, network.decoder:
        stack.positions.table -= stack.positions.table[:32].mean(dim=0)


def without_projections(network):
    for name, block in list(network.named_modules()):
        if isinstance(block, AttentionBlock) and name.endswith("self_attention"):
            block.project = Repeat()


def without_feed_forward(network):
    for name, block in list(network.named_modules()):
        if isinstance(block, FeedForwardBlock):
            network.set_submodule(name, nn.Identity())


def without_residuals(network):
    for block in network.modules():
        if isinstance(block, Residual):
            block.add = lambda x, branch, norm=block.norm: branch(norm(x))


def without_norms(network):
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.LayerNorm):
            network.set_submodule(name, nn.Identity())


VARIANTS = {
    "Transformer": ({}, None),
    "sinusoids halved": ({}, partial(scale_sinusoids, 0.5)),
    "sinusoids doubled": ({}, partial(scale_sinusoids, 2)),
    "sinusoids centred": ({}, centre_sinusoids),
    "learned positions": ({"positions": "learned"}, None),
    "no positions": ({}, without_positions),
    "no query, key, value projections": ({}, without_projections),
    "one head": ({"heads": 1}, None),
    "one layer": ({"layers": 1}, None),
    "no feed-forward": ({}, without_feed_forward),
    "no residuals": ({}, without_residuals),
    "no norms": ({}, without_norms),
    "RNN, no attention": (RNN | {"attention": "none"}, None),
    **{
        f"RNN, {scoring}": (RNN | {"attention": scoring}, None)
        for scoring in ("dot", "scaled-dot", "bilinear", "additive")
    },
}


def train(network, batches):
    learner, start = (
        Learner(network, torch.device("cpu"), Options(learning_rate=RATE)),
        time.process_time(),
    )
    tokens = sum(learner.step(batch, i / len(batches))[1] for i, batch in enumerate(batches))
    return tokens / (time.process_time() - start)


def plot(by_length, path):
    figure = Figure((6, 3.4), layout="constrained")
    axes = figure.subplots()
    labels = [f"{r.start}–{r.stop - 1}" for r in LENGTHS[:-1]] + [f"{LENGTHS[-1].start}+"]
    for name, scores in by_length.items():
        axes.plot(labels, scores, "o-", label=name)
    axes.set(xlabel="Source tokens", ylabel="BLEU", ylim=0)
    axes.legend()
    figure.savefig(path)


def read_options():
    parser = data.parser(__doc__)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--output", default="docs/images/lengths.svg")
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=VARIANTS, metavar="MODEL")
    parser.add_argument("--seed", type=int, default=0, help="for the weights")
    return parser.parse_args()


def compare(given, splitter):
    pairs, by_length = read_multi30k(given.data, "train"), {}
    checkpoint = fresh_checkpoint(pairs, ("en", "de"), Options(**SMALL), splitter)
    direction = Direction.of(checkpoint, "en", "de")
    examples = direction.examples(pairs)
    test = direction.examples(read_multi30k(given.data, "test_2016_flickr"))
    batches = [
        b for seed in range(given.epochs) for b in group(examples, SMALL["batch_tokens"], seed)
    ]

    row("Model", "Parameters", "Tokens per CPU second", "BLEU")
    row(*["---"] * 4)
    for name in given.only:
        options, alter = VARIANTS[name]
        torch.manual_seed(given.seed)
        network = fresh_network(SMALL["vocabulary_size"], Options(**SMALL | options))
        if alter:
            alter(network)
        pace = train(network, batches)
        trained = replace(direction, checkpoint=replace(checkpoint, network=network))
        size = sum(parameter.numel() for parameter in network.parameters())
        row(name, f"{size:,}", f"{pace:,.0f}", f"{bleu(trained, test):.1f}")
        if name in PLOTTED:
            by_length[name] = [
                bleu(trained, [e for e in test if len(e.source) in r]) for r in LENGTHS
            ]
    if len(by_length) == len(PLOTTED):
        plot(by_length, given.output)


def main():
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        compare(read_options(), Path(folder, "spm"))


if __name__ == "__main__":
    main()

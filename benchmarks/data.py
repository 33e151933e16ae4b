"""The public test sets. docs/performance.md says where they come from."""

import argparse
import os
import random
from pathlib import Path
from typing import NamedTuple

import sacrebleu

from attendo.settings import T5_MODEL

NEWS = ["wmt/newstest2014.en-de", "wmt/newstest2014.en-fr", "wmt/newstest2016.en-ro"]
TATOEBA = ["tatoeba/test.en-de", "tatoeba/test.en-fr", "tatoeba/test.en-ro"]


class Corpus(NamedTuple):
    name: str
    target: str
    sources: list[str]
    references: list[str]

    def bleu(self, translations):
        return sacrebleu.corpus_bleu(translations, [self.references], force=True).score


def read_lines(path):
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def load(data, name, sample=None):
    """`name` is like `wmt/newstest2014.en-de`. A sample is drawn at random, the same each time."""
    target = name.rpartition("-")[2]
    sides = (read_lines(data / f"{name}.{language}") for language in ("en", target))
    pairs = list(zip(*sides, strict=True))
    if sample and sample < len(pairs):
        pairs = random.Random(0).sample(pairs, sample)
    return Corpus(name, target, *map(list, zip(*pairs, strict=True)))


def firefox(data, source, target):
    """The folder of a real model's files."""
    return data / f"firefox/mirror/models/{source}-{target}/2022/exported"


def parser(description):
    data = os.environ.get("ATTENDO_DATA")
    result = argparse.ArgumentParser(description=description)
    result.add_argument(
        "--data", type=Path, default=data, required=not data, help="or ATTENDO_DATA"
    )
    result.add_argument("--model", default=T5_MODEL)
    return result

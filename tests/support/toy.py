"""A task that a tiny network learns in a second or two: four words, translated in reverse."""

import random

from attendo_model.training.options import Options
from attendo_model.training.setup import train

WORDS = {"red": "rot", "dog": "hund", "sky": "himmel", "old": "alt", "tree": "baum", "way": "weg"}
TINY = {"width": 48, "layers": 1, "dropout": 0, "batch_tokens": 300, "valid_sentences": 20}


def toy_pairs(count, seed, words=WORDS):
    chance = random.Random(seed)
    sources = [chance.sample(list(words), 4) for _ in range(count)]
    return [(" ".join(each), " ".join(words[w] for w in reversed(each))) for each in sources]


def train_toy(folder, base=None, words=WORDS, **options):
    options = Options(**TINY | {"epochs": 12, "learning_rate": 0.008} | options)
    parts = toy_pairs(1200, 0, words), toy_pairs(20, 1, words)
    return train(*parts, ("en", "de"), folder, options, base)

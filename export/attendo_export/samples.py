"""Text for export to learn a model's habits from: strings of words, drawn by their frequency.

They serve as well as real sentences do, and can be had in any of some forty languages.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import wordfreq

from attendo.core.bundle import Manifest
from attendo.core.framing import Frame
from attendo.engine.interface import Task
from attendo.engine.runner import ModelRunner
from attendo.engine.runtime import Array
from attendo.engine.search import SearchOptions
from attendo.engine.workers import Engine
from attendo_export.word_lists import word_lists


class Sample(NamedTuple):
    frame: Frame
    words: list[str]


def draw_samples(manifest: Manifest, count: int, *, commonest: int) -> list[Sample]:
    """None, if there is no word list for any of the model's source languages."""
    known = word_lists()
    if not (pairs := [pair for pair in manifest.pairs if pair[0] in known]):
        return []
    random = np.random.default_rng(0)
    samples = []
    for index in random.integers(len(pairs), size=count):
        words, odds = _common_words(pairs[index][0], commonest)
        drawn = random.choice(words, random.integers(4, 20), p=odds).tolist()
        samples.append(Sample(manifest.frame(*pairs[index]), _dress_as_sentence(drawn, random)))
    return samples


def translate(model: ModelRunner, sources: Iterable[tuple[Frame, list[int]]]) -> list[list[int]]:
    """Greedily, and on one worker, so that sentences are begun in their order."""
    manifest, tasks = model.manifest, []
    for frame, tokens in sources:
        source = frame.around(tokens[: manifest.max_source_tokens // 2])
        options = SearchOptions(
            prefix=frame.before_target,
            end_token=manifest.end_token,
            max_length=min(2 * len(tokens) + 4, manifest.max_target_tokens - 1),
        )
        tasks.append(Task(model, source, options))
    with Engine(workers=1) as engine, engine.job() as job:
        return [list(hypotheses[0].tokens) for hypotheses in job.decode(tasks)]


@cache
def _common_words(language: str, count: int) -> tuple[Array, Array]:
    frequencies = wordfreq.get_frequency_dict(word_lists()[language])
    words = list(frequencies)[:count]
    odds = np.array([frequencies[word] for word in words])
    return np.array(words), odds / odds.sum()


def _dress_as_sentence(words: list[str], random: np.random.Generator) -> list[str]:
    """With some capitals and commas, which bring the states of names and clauses."""
    inner = [
        word.capitalize() if chance < 0.1 else f"{word}," if chance < 0.16 else word
        for word, chance in zip(words[1:-1], random.random(len(words) - 2), strict=True)
    ]
    return [words[0].capitalize(), *inner, f"{words[-1]}."]

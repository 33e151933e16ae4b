"""Models that follow a script, behind the engine's interface."""

import math
from contextlib import contextmanager

from attendo.engine.interface import Continuations


class ScriptedModel:
    def __init__(self, script):
        """`script(source, written)` gives each possible next token's probability."""
        self.script = script
        self.steps = []
        self.cores = []

    def new_batch(self, *, slots, beam_size):
        return ScriptedBatch(self, beam_size)


class ScriptedBatch:
    def __init__(self, model, beam_size):
        self.model, self.beam_size, self.sources = model, beam_size, {}

    def admit(self, sources):
        self.sources.update(sources)

    def step(self, beams, cores=1):
        self.model.cores.append(cores)
        self.model.steps.append([self.sources[slot] for slot in beams])
        tokens, scores = [], []
        for slot, sentence in beams.items():
            for beam in sentence:
                odds = self.model.script(self.sources[slot], beam.tokens[1:])
                best = sorted(odds, key=odds.get, reverse=True)[: self.beam_size + 1]
                tokens.append(best)
                scores.append([math.log(odds[token]) for token in best])
        return Continuations(tokens, scores)

    def release(self, slot):
        self.sources.pop(slot, None)


@contextmanager
def answering(translator, answer):
    """The translator's real model says `answer(text)` instead of its own translation."""
    (leg,) = translator.catalog.route("en", "de").legs
    model, end = leg.model, leg.model.manifest.end_token

    def script(source, written):
        text = model.reader.decode(source[len(leg.frame.before_source) :])
        tokens = [*model.writer.encode(answer(text)), end]
        return {tokens[len(written)]: 1.0}

    model.network.new_batch = ScriptedModel(script).new_batch
    try:
        yield translator
    finally:
        del model.network.new_batch

"""Models that follow a script, behind the engine's interface."""

import copy
import math
from contextlib import contextmanager

from attendo.engine.interface import Continuations


class ScriptedModel:
    def __init__(self, script):
        """`script(source, written)` gives each possible next token's probability."""
        self.script = script
        self.steps = []
        self.cores = []

    def new_state(self, *, slots, beam_size):
        return ScriptedState(self, beam_size)


class ScriptedState:
    group_tokens = 0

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
    """The translator's model says `answer(text)` instead of its own translation."""
    (direction,) = translator.router.route("en", "de").directions
    model, end = direction.model, direction.model.manifest.end_token

    def script(source, written):
        text = model.source_tokenizer.decode(source[len(direction.frame.before_source) :])
        tokens = [*model.target_tokenizer.encode(answer(text)), end]
        return {tokens[len(written)]: 1.0}

    # Another runner, so that neither a running batch nor the cache answers for the usual one.
    usual, model.runner = model.runner, copy.copy(model.runner)
    model.runner.new_state = ScriptedModel(script).new_state
    try:
        yield translator
    finally:
        model.runner = usual

"""A training run: steps, validations and checkpoints, within a budget of time and epochs."""

import logging
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tqdm import tqdm

from attendo_model.families import own
from attendo_model.training.batches import Direction, Example, group
from attendo_model.training.learner import Learner
from attendo_model.training.options import Options
from attendo_model.training.pairs import TrainingError
from attendo_model.training.state import State
from attendo_model.training.validation import bleu_within

log = logging.getLogger(__name__)

VALIDATIONS = 6
VALIDATION_SHARE = 0.02
"""Of the time limit, for each."""

SAVE_SECONDS = 30.0


@dataclass
class Run:
    direction: Direction
    learner: Learner
    options: Options
    training: list[Example]
    validation: list[Example]
    folder: Path
    state: State

    @property
    def _budget(self) -> float:
        return 60 * (self.options.max_minutes or math.inf)

    def validate_start(self) -> None:
        self.state.before = self._bleu()
        log.info("Before training: BLEU %.1f", self.state.before)

    def finish(self, started: float) -> None:
        """`started` is when this process began its work, by `time.monotonic`."""
        state = self.state
        origin, saved = started - state.seconds, time.monotonic()
        per_epoch = len(group(self.training, self.options.batch_tokens, seed=0))
        losses, tokens, busy = [], 0, 0.0
        if not state.steps:
            state.setup_seconds = time.monotonic() - origin

        def progress() -> float:
            """From the first step, so that a slow start does not use up the warm-up."""
            state.seconds = time.monotonic() - origin
            available = self._budget - state.setup_seconds - 1.5 * state.validation_seconds
            by_time = (state.seconds - state.setup_seconds) / available if available > 0 else 1.0
            return min(1.0, max(by_time, state.steps / (per_epoch * self.options.epochs)))

        bar = tqdm(
            total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}", disable=None
        )
        for examples in self._batches(per_epoch):
            began = time.monotonic()
            loss, size = self.learner.step(examples, progress())
            if not math.isfinite(loss):
                raise TrainingError("The loss is no longer finite. Lower --learning-rate.")
            losses.append(loss)
            state.steps, tokens, busy = (
                state.steps + 1,
                tokens + size,
                busy + time.monotonic() - began,
            )
            bar.set_postfix_str(f"loss {loss:.2f}, {tokens / busy:.0f} tokens/s", refresh=False)
            bar.update((done := progress()) - bar.n)
            validating = done == 1 or self._is_validation_due(done)
            if validating:
                bar.clear()
                self._validate(state.steps / per_epoch, sum(losses) / len(losses), tokens / busy)
                losses.clear()
            if validating or time.monotonic() - saved > SAVE_SECONDS:
                state.save(self.folder, self.learner)
                saved = time.monotonic()
            if done == 1:
                break
        bar.close()

    def _batches(self, per_epoch: int) -> Iterator[list[Example]]:
        """From where the run stands."""
        first, skipped = divmod(self.state.steps, per_epoch)
        for epoch in count(first):
            groups = group(self.training, self.options.batch_tokens, self.options.seed + epoch)
            yield from groups[skipped if epoch == first else 0 :]

    def _is_validation_due(self, done: float) -> bool:
        """Under a time limit, slow validations must not follow each other and use it all up."""
        curve = self.state.curve
        if curve and self.options.max_minutes:
            since_its_start = self.state.seconds - 60 * curve[-1]["minutes"]
            if since_its_start < 2 * self.state.validation_seconds:
                return False
        return done >= (len(curve) + 1) / VALIDATIONS

    def _bleu(self) -> float:
        began, state = time.monotonic(), self.state
        seconds = math.inf if state.valid_sentences else VALIDATION_SHARE * self._budget
        examples = self.validation[: state.valid_sentences or None]
        score, state.valid_sentences = bleu_within(seconds, self.direction, examples)
        state.validation_seconds = time.monotonic() - began
        return round(score, 2)

    def _validate(self, epochs: float, loss: float, pace: float) -> None:
        state, score = self.state, self._bleu()
        is_best = state.beats_start(score) and (not state.curve or score >= state.best)
        if is_best:
            own.save(self.direction.checkpoint, self.folder)
        point = {
            "minutes": state.seconds / 60,
            "epochs": epochs,
            "loss": loss,
            "bleu": score,
            "tokens_per_second": pace,
            "validation_seconds": state.validation_seconds,
        }
        state.curve.append({name: round(value, 2) for name, value in point.items()})
        log.info(
            "%.1f min, epoch %.1f: loss %.2f, BLEU %.1f, %.0f tokens/s%s",
            *list(point.values())[:5],
            " (kept)" if is_best else "",
        )

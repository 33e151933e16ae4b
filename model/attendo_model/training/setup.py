"""Begins a run, or takes up the one that was interrupted."""

import hashlib
import logging
import random
import time
from pathlib import Path

import torch

from attendo.core.languages import parse_language
from attendo_model.checkpoint import Checkpoint
from attendo_model.families import load_checkpoint, own
from attendo_model.training.batches import Direction
from attendo_model.training.corpus import Pairs, TrainingError
from attendo_model.training.fresh import fresh_checkpoint
from attendo_model.training.learner import Learner
from attendo_model.training.options import Options
from attendo_model.training.run import Run
from attendo_model.training.state import STATE, State, restore

log = logging.getLogger(__name__)

NEW_RATE, TUNING_RATE = 2e-3, 5e-4
_MAY_CHANGE = {"max_minutes", "epochs", "device"}


def train(
    training: Pairs,
    validation: Pairs,
    languages: tuple[str, str],
    folder: Path,
    options: Options,
    base: Path | None = None,
) -> State:
    """`base` is a checkpoint to fine-tune."""
    started, device = time.monotonic(), _device(options.device)
    if len({parse_language(language) for language in languages}) == 1:
        raise TrainingError("The source and the target are the same language.")
    torch.manual_seed(options.seed)
    job = training, languages, base and base.name, options.model_dump(exclude=_MAY_CHANGE)
    state = State(hashlib.sha256(repr(job).encode()).hexdigest())
    if resuming := (folder / STATE).exists():
        if (saved := State.read(folder)).job != state.job:
            raise TrainingError(f"{folder} holds a run with other text or options. Choose another.")
        state, checkpoint = saved, load_checkpoint(folder)
        log.info("Resuming after %d steps and %.1f minutes", state.steps, state.seconds / 60)
    else:
        checkpoint = _begin(training, languages, folder, options, base)

    direction = Direction.of(checkpoint, *languages)
    rate = options.learning_rate or (TUNING_RATE if base else NEW_RATE)
    learner = Learner(checkpoint.network, device, rate, options.label_smoothing)
    sample = random.Random(0).sample(validation, min(len(validation), options.valid_sentences))
    examples = direction.examples(training), direction.examples(sample)
    if resuming:
        restore(folder, learner)
    else:
        own.save(checkpoint, folder)
        state.save(folder, learner)
    size = sum(parameter.numel() for parameter in checkpoint.network.parameters())
    log.info(
        "Training %s parameters on %s pairs (%s)", f"{size:,}", f"{len(examples[0]):,}", device
    )
    Run(direction, learner, options, *examples, folder, state).finish(started)
    return state


def _begin(
    pairs: Pairs, languages: tuple[str, str], folder: Path, options: Options, base: Path | None
) -> Checkpoint:
    workshop = (folder / STATE).parent  # its presence marks the folder as ours
    if folder.exists() and any(folder.iterdir()) and not (workshop / "begun").exists():
        raise TrainingError(f"{folder} is not empty. Choose a new folder.")
    workshop.mkdir(parents=True, exist_ok=True)
    (workshop / "begun").touch()
    if base:
        return load_checkpoint(base)
    return fresh_checkpoint(pairs, languages, options, workshop / "vocabulary.spm")


def _device(asked: str) -> torch.device:
    if asked == "cuda" and not torch.cuda.is_available():
        raise TrainingError("PyTorch finds no CUDA device. Install its CUDA build, or use the CPU.")
    return torch.device("cuda" if asked != "cpu" and torch.cuda.is_available() else "cpu")

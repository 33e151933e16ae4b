"""Begins a run, or takes up the one that was interrupted."""

import hashlib
import logging
import random
import time
from dataclasses import replace
from pathlib import Path

import torch

from attendo_model.checkpoint import Checkpoint
from attendo_model.families import load_checkpoint, own
from attendo_model.sources import Source
from attendo_model.training.adapting import prepare_network, write_card
from attendo_model.training.batches import Direction
from attendo_model.training.fresh import fresh_checkpoint
from attendo_model.training.learner import Learner
from attendo_model.training.options import Options
from attendo_model.training.pairs import Pairs, TrainingError
from attendo_model.training.run import Run
from attendo_model.training.shortlist import extend
from attendo_model.training.state import STATE, State, restore

log = logging.getLogger(__name__)

_MAY_CHANGE = {"max_minutes", "epochs", "device"}


def train(
    training: Pairs,
    validation: Pairs,
    languages: tuple[str, str],
    folder: Path,
    options: Options,
    base: Source | None = None,
    started: float | None = None,
) -> State:
    """`base` is a checkpoint to fine-tune. Time counts from `started`, by `time.monotonic`."""
    started, device = started or time.monotonic(), _device(options.device)
    torch.manual_seed(options.seed)
    given = options.model_dump(exclude=_MAY_CHANGE, exclude_unset=True)
    job = training, validation, languages, base and base.name, given
    state = State(hashlib.sha256(repr(job).encode()).hexdigest())
    if resuming := (folder / STATE).exists():
        if (saved := State.read(folder)).job != state.job:
            raise TrainingError(f"{folder} holds a run with other text or options. Choose another.")
        state, checkpoint = saved, load_checkpoint(folder)
        log.info("Resuming after %d steps and %.1f minutes", state.steps, state.seconds / 60)
    else:
        checkpoint = _begin(training, languages, folder, options, base)

    direction = Direction.of(checkpoint, *languages)
    sample = random.Random(0).sample(validation, min(len(validation), options.valid_sentences))
    examples = direction.examples(training), direction.examples(sample)
    if checkpoint.shortlist is not None and not resuming:
        checkpoint = replace(checkpoint, shortlist=extend(checkpoint.shortlist, examples[0]))
        direction = replace(direction, checkpoint=checkpoint)
    if base:
        config = checkpoint.network.config
        options = options.for_tuning(distilled=config.kind == "ssru" and not config.dropout)
        prepare_network(checkpoint.network, options)
    learner = Learner(checkpoint.network, device, options, checkpoint.shortlist)
    size = sum(parameter.numel() for parameter in learner.parameters.values())
    log.info(
        "Training %s parameters on %s pairs (%s)", f"{size:,}", f"{len(examples[0]):,}", device
    )
    run = Run(direction, learner, options, *examples, folder, state)
    if resuming:
        restore(folder, learner)
    else:
        own.save(checkpoint, folder)
        if base:
            write_card(base, folder)
            run.validate_start()
        state.save(folder, learner)
    run.finish(started)
    return state


def _begin(
    pairs: Pairs, languages: tuple[str, str], folder: Path, options: Options, base: Source | None
) -> Checkpoint:
    workshop = (folder / STATE).parent  # its presence marks the folder as ours
    if folder.exists() and any(folder.iterdir()) and not (workshop / "begun").exists():
        raise TrainingError(f"{folder} is not empty. Choose a new folder.")
    workshop.mkdir(parents=True, exist_ok=True)
    (workshop / "begun").touch()
    if base:
        return load_checkpoint(base.folder)
    return fresh_checkpoint(pairs, languages, options, workshop / "vocabulary.spm")


def _device(asked: str) -> torch.device:
    if asked == "cuda" and not torch.cuda.is_available():
        raise TrainingError("PyTorch finds no CUDA device. Install its CUDA build, or use the CPU.")
    return torch.device("cuda" if asked != "cpu" and torch.cuda.is_available() else "cpu")

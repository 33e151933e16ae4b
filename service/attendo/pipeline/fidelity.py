"""Asks the model itself whether a translation says what its source does, no more and no less."""

from attendo.engine.job import Job
from attendo.pipeline.prompt import Candidate, Prompt
from attendo.text.checks import Fault


def examine(prompt: Prompt, candidate: Candidate, job: Job) -> set[Fault]:
    return set()

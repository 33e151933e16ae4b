"""Failures that a user can act on. Each message names the cause and, where there is one, a fix."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any


class AttendoError(Exception):
    """Shown as its message, with no traceback."""


class InvalidRequest(AttendoError, ValueError):
    """The request cannot be served as it is written."""


class TooLarge(InvalidRequest):
    """The request is past a stated limit."""


class NotFound(InvalidRequest):
    """Nothing that the caller has stored has this id."""


class ModelError(AttendoError):
    """A model is missing, damaged or unsupported."""


class ModelNotFound(ModelError):
    """A model could not be fetched, as opposed to one that came and then failed."""

    status = 3
    """Of the exporter's process."""


class Unavailable(AttendoError):
    """The translator is still starting, or has been closed."""


class StoreUnavailable(Unavailable):
    """The database cannot be opened or reached."""


class Overloaded(AttendoError):
    """The queue is full."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class QuotaSpent(Overloaded):
    """A key has used its characters for the month."""


class Unauthorized(AttendoError):
    """A key is needed, and none that is valid was given."""


class Cancelled(AttendoError):
    """The work was stopped before it was done."""


class DeadlinePassed(Cancelled):
    """The work took longer than a request may."""


def run_command(command: Callable[[], object]) -> None:
    """A failure that the user can act on ends the process with one line."""
    try:
        command()
    except (AttendoError, OSError) as error:
        sys.exit(f"Error: {error}")


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of what only one of the distribution's extras installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise AttendoError(missing_extra(extra, purpose, error.name)) from error


def missing_extra(extra: str, purpose: str, module: str | None) -> str:
    return (
        f"{purpose} needs {module}. Install Attendo with its {extra} extra "
        f'(pip install ".[{extra}]" in a clone).'
    )


def explain(failures: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's first few errors as a sentence each. The offending values are not repeated."""
    sentences = []
    for failure in failures[:3]:
        place = ".".join(str(part)[:60] for part in failure["loc"] if part != "body")
        if failure["type"] == "extra_forbidden":
            sentences.append(f"{place!r} is not a known field. Check its spelling.")
        elif failure["type"] == "string_unicode":
            sentences.append(
                f"{place or 'A name'} has half of a surrogate pair, so it is not Unicode text."
            )
        else:
            message = failure["msg"].removeprefix("Value error, ")
            sentences.append(f"{place or 'The body'}: {message}.")
    return " ".join(sentences)

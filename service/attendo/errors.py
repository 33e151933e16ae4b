"""Failures that a user can act on. Each message names the cause and, where there is one, a fix."""


class AttendoError(Exception):
    """Shown as its message, with no traceback."""


class InvalidRequest(AttendoError, ValueError):
    """The request cannot be served as it is written."""


class TooLarge(InvalidRequest):
    """The request is past a stated limit."""


class ModelError(AttendoError):
    """A model is missing, damaged or unsupported."""


class Unavailable(AttendoError):
    """The translator is still starting, or has been closed."""


class Cancelled(AttendoError):
    """The work was stopped before it was done."""

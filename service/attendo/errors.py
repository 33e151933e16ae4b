"""The exceptions that a Python caller may catch. `AttendoError` is the base of them all."""

from attendo.core.errors import (
    AttendoError,
    Cancelled,
    InvalidRequest,
    ModelError,
    TooLarge,
    Unavailable,
)

__all__ = ["AttendoError", "Cancelled", "InvalidRequest", "ModelError", "TooLarge", "Unavailable"]

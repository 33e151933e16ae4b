"""A fast, self-hosted translation service that shows its attention."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from attendo.translator import Translator

__all__ = ["Translator"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that `attendo --help` does not wait for the engine."""
    if name != "Translator":
        raise AttributeError(f"module 'attendo' has no attribute {name!r}")
    from attendo.translator import Translator

    return Translator

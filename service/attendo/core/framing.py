"""The tokens around a sentence by which a model is told what to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self


@dataclass(frozen=True)
class LanguageTokens:
    """What one language adds, as the source or as the target."""

    before_source: tuple[int, ...] = ()
    after_source: tuple[int, ...] = ()
    before_target: tuple[int, ...] = ()


class Frame(NamedTuple):
    """All that is added to ask for a translation from one language into another."""

    before_source: tuple[int, ...]
    after_source: tuple[int, ...]
    before_target: tuple[int, ...]
    """Beginning with the start token."""

    @classmethod
    def between(cls, source: LanguageTokens, target: LanguageTokens, start_token: int) -> Self:
        return cls(
            before_source=target.before_source + source.before_source,
            after_source=source.after_source + target.after_source,
            before_target=(start_token, *target.before_target),
        )

    def around(self, source: Sequence[int]) -> tuple[int, ...]:
        """What the encoder is given for a sentence's tokens."""
        return *self.before_source, *source, *self.after_source

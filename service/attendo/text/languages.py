"""Language tags, and telling which language a text is in."""

import threading
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any, NamedTuple

import langcodes

from attendo.errors import InvalidRequest
from attendo.text.protection import PROTECTED

SAMPLE = 600
"""Characters. More of a text says no more about its language."""

CLEARLY = 200
"""How many times likelier than any expected language another must be, to be believed."""

_loading = threading.Lock()


class Detection(NamedTuple):
    language: str
    confidence: float


@lru_cache(maxsize=256)
def parse_language(tag: str) -> str:
    """`DE`, `de-DE`, `de_DE`, `deu` and `deu_Latn` all give `de`."""
    try:
        parsed = langcodes.Language.get(tag)
    except ValueError:
        parsed = None
    if not (parsed and parsed.language and parsed.is_valid()):
        raise InvalidRequest(f"{tag!r} is not a language tag. Use one such as 'de' or 'pt-BR'.")
    return str(parsed.prefer_macrolanguage().language)


def detect(text: str, expected: Collection[str]) -> Detection:
    """Short or ambiguous text is taken to be in one of the `expected` languages."""
    with _loading:
        identifier = _identifier()
    odds: dict[str, float] = dict(identifier.rank(PROTECTED.sub(" ", text[: 10 * SAMPLE])[:SAMPLE]))
    weighted = {name: p * CLEARLY if name in expected else p for name, p in odds.items()}
    best = max(weighted, key=weighted.__getitem__)
    return Detection(best, weighted[best] / sum(weighted.values()))


@cache
def _identifier() -> Any:
    """Loaded on first use: it takes 90 MB, which requests that name their source never need."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

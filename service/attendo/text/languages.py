"""Language tags, and telling which language a text is in."""

import threading
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any, NamedTuple

import langcodes
from langcodes.registry_parser import parse_registry

from attendo.errors import InvalidRequest
from attendo.text.protection import PROTECTED

SAMPLE = 600
"""Characters. More of a text says no more about its language."""

CLEARLY = 200
"""How many times likelier than any expected language another must be, to be believed."""

NO_LANGUAGE = "zxx"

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


def language_name(language: str) -> str:
    """In English."""
    return _names().get(language, language)


def detect(text: str, expected: Collection[str]) -> Detection:
    """Short or ambiguous text is taken to be in one of the `expected` languages."""
    sample = PROTECTED.sub(" ", text[: 10 * SAMPLE])[:SAMPLE]
    if not any(map(str.isalpha, sample)):
        return Detection("en" if "en" in expected else min(expected), 0.0)
    with _loading:
        identifier = _identifier()
    odds: dict[str, float] = dict(identifier.rank(sample))
    odds.pop(NO_LANGUAGE, None)
    weighted = {name: p * CLEARLY if name in expected else p for name, p in odds.items()}
    best = max(weighted, key=weighted.__getitem__)
    return Detection(best, weighted[best] / sum(weighted.values()))


@cache
def _names() -> dict[str, str]:
    entries = (entry for entry in parse_registry() if entry.get("Type") == "language")
    return {entry["Subtag"]: entry["Description"][0].partition(" (")[0] for entry in entries}


@cache
def _identifier() -> Any:
    """Loaded on first use: it takes 90 MB, which requests that name their source never need."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

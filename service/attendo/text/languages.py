"""Language tags, and telling which language a text is in."""

import io
import lzma
import threading
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Any, NamedTuple

import langcodes
import numpy as np
from langcodes.registry_parser import parse_registry

from attendo.errors import InvalidRequest
from attendo.text.protection import PROTECTED

SAMPLE = 600
"""Characters. More of a text says no more about its language."""

CLEARLY = 200
"""How many times likelier than any expected language another must be, to be believed."""

NO_LANGUAGE = "zxx"

SAME = {"nb": "no", "ns": "nso", "pbt": "ps"}
"""Tags that models and clients use for one language, though the registry does not link them."""

_loading = threading.Lock()


class Detection(NamedTuple):
    language: str
    confidence: float


@lru_cache(maxsize=1024)
def parse_language(tag: str) -> str:
    """`DE`, `de-DE`, `de_DE` and `deu_Latn` all give `de`. An unusual script stays: `zh-Hant`."""
    try:
        parsed = langcodes.Language.get(SAME.get(tag, tag)).prefer_macrolanguage()
    except ValueError:
        parsed = None
    if not (parsed and parsed.language and parsed.is_valid()):
        raise InvalidRequest(f"{tag!r} is not a language tag. Use one such as 'de' or 'pt-BR'.")
    usual = langcodes.Language.get(parsed.language).maximize().script
    script = parsed.maximize().script
    language = SAME.get(parsed.language, parsed.language)
    plain = script == usual or language in ("ko", "ps")  # each has two names for its one script
    return language if plain else f"{language}-{script}"


def parse_pair(pair: str) -> tuple[str, str]:
    if len(tags := pair.split("-")) != 2:
        raise InvalidRequest(f"{pair!r} is not a pair of languages. Write one like 'zh-en'.")
    return parse_language(tags[0]), parse_language(tags[1])


def language_name(language: str) -> str:
    """In English."""
    names = (
        _registry().get(part, {}).get("Description", [part])[0] for part in language.split("-")
    )
    return ", ".join(
        name.removeprefix("Han (").removesuffix(")").partition(" (")[0] for name in names
    )


def is_group(language: str) -> bool:
    """Such as `roa`, the Romance languages."""
    return _registry().get(language, {}).get("Scope") in ("collection", "special")


def detect(text: str, expected: Collection[str]) -> Detection:
    """Short or ambiguous text is taken to be in one of the `expected` languages."""
    sample = PROTECTED.sub(" ", text[: 10 * SAMPLE])[:SAMPLE]
    if not any(map(str.isalpha, sample)):
        return Detection("en" if "en" in expected else min(expected), 0.0)
    with _loading:
        identifier = _identifier()
    odds = ((parse_language(tag), p) for tag, p in identifier.rank(sample) if tag != NO_LANGUAGE)
    weighted = {name: p * CLEARLY if name in expected else p for name, p in odds}
    best = max(weighted, key=weighted.__getitem__)
    return Detection(best, weighted[best] / sum(weighted.values()))


@cache
def _registry() -> dict[str, dict[str, Any]]:
    return {e["Subtag"]: e for e in parse_registry() if e.get("Type") in ("language", "script")}


@cache
def _identifier() -> Any:
    """Loaded on first use: it takes 75 MB, which requests that name their source never need."""
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    # Its own loader writes a temporary file, for which a read-only container has no place.
    with np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes()))) as model:
        return LanguageIdentifier(
            nb_ptc=model["ptc"],
            nb_pc=model["pc"],
            nb_classes=model["classes"].tolist(),
            tk_nextmove=model["nextmove"].data,
            tk_output=model["out_feat"].data,
            tk_row=model["nextmove_row"].data,
            norm_probs=True,
        )

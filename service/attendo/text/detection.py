"""Tells which language a text is in."""

import io
import lzma
import threading
from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from attendo.core.languages import parse_language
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

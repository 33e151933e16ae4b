"""Language tags and names."""

import re
from functools import cache, lru_cache
from typing import Any

import langcodes
from langcodes.registry_parser import parse_registry

from attendo.core.errors import InvalidRequest

SAME = {"nb": "no", "ns": "nso", "pbt": "ps"}
"""Tags that models and clients use for one language, though the registry does not link them."""

VARIETIES = {"pt-BR": "pt", "pt-PT": "pt"}

_BEFORE_LANGUAGE = re.compile(r"-(?=[a-z]{2,3}(?![a-zA-Z]))")
"""The middle of zh-Hant-en or en-pt-BR, but not the hyphen before a script or a region."""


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


def parse_variety(tag: str) -> str:
    """As `parse_language`, but it keeps a region that models tell apart: `pt_br` gives `pt-BR`."""
    tag = "pt-BR" if tag == "pob" else tag  # OPUS-MT's own
    language = parse_language(tag)
    variety = f"{language}-{langcodes.Language.get(tag).territory}" if language == "pt" else ""
    return variety if variety in VARIETIES else language


def language_of(variety: str) -> str:
    return VARIETIES.get(variety, variety)


def parse_pair(pair: str) -> tuple[str, str]:
    tags = pair.split("-") if pair.count("-") == 1 else _BEFORE_LANGUAGE.split(pair)
    if len(tags) != 2:
        raise InvalidRequest(f"{pair!r} is not a pair of languages. Write one like 'zh-en'.")
    return parse_language(tags[0]), parse_variety(tags[1])


def language_name(language: str) -> str:
    """In English."""
    names = (
        _registry().get(part, {}).get("Description", [part])[0] for part in language.split("-")
    )
    return ", ".join(
        name.removeprefix("Han (").removesuffix(")").partition(" (")[0] for name in names
    )


def is_right_to_left(language: str) -> bool:
    script = langcodes.Language.get(language).maximize().script
    return script in ("Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg")


def is_group(language: str) -> bool:
    """Such as `roa`, the Romance languages."""
    return _registry().get(language, {}).get("Scope") in ("collection", "special")


@cache
def _registry() -> dict[str, dict[str, Any]]:
    return {e["Subtag"]: e for e in parse_registry() if e.get("Type") in ("language", "script")}

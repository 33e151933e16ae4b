"""Plainer spellings for characters that a model cannot read, in text that it should translate."""

import unicodedata

import regex

from attendo.core.tokenizer import Tokenizer

_PLAIN = {
    "'": "‘’‚‛′ʼ´",
    '"': "“”„‟«»″「」『』",
    "-": "‐‑‒–—―−",
    ".": "。",
    ",": "、",
    "oe": "œ",
    "ae": "æ",
    "": "\u00ad\u200b\u200c\u2060\ufeff",  # hints for line breaking
}
PLAIN = {character: plain for plain, characters in _PLAIN.items() for character in characters}

WORD = regex.compile(r"[\p{L}\p{M}]+")


def fold(text: str, tokenizer: Tokenizer) -> str:
    """Drop accents and simplify punctuation, only where the tokenizer has no token for them."""
    text = unicodedata.normalize("NFC", text)
    return text.translate({ord(c): _plain(c) for c in unreadable(text, tokenizer)})


def unreadable(text: str, tokenizer: Tokenizer) -> set[str]:
    return {c for c in set(text) if c != " " and not tokenizer.reproduces(c)}


def unfold_copies(translation: str, source: str, tokenizer: Tokenizer) -> str:
    """What was folded and then copied returns as it was typed: jalapeño, and an ellipsis."""
    if source.isascii():
        return translation
    if "…" in source and "..." not in source:
        translation = translation.replace("...", "…")
    words = set(WORD.findall(source))
    originals = {plain.lower(): w for w in words if (plain := fold(w, tokenizer)) not in words}

    def unfold(match: regex.Match[str]) -> str:
        original: str = originals.get(match[0].lower(), match[0])
        return original[0].upper() + original[1:] if match[0][0].isupper() else original

    return WORD.sub(unfold, translation) if originals else translation


def _plain(character: str) -> str:
    if character in PLAIN:
        return PLAIN[character]
    if character.isspace():
        return " "
    if unicodedata.category(character)[0] == "P" or unicodedata.category(character) in ("Ll", "Lu"):
        parts = unicodedata.normalize("NFKD", character)
        return "".join(part for part in parts if not unicodedata.combining(part))
    return character

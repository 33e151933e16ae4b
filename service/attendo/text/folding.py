"""Plainer spellings for characters that a model cannot read, in text that it should translate."""

import unicodedata
from weakref import WeakKeyDictionary

import regex

from attendo.core.tokenizer import Tokenizer

_PLAIN = {
    "'": "‘’‚‛′ʼ´",
    '"': "“”„‟«»″「」『』",
    "-": "‐‑‒–—―−",
    ".": "。",
    ",": "、",
    " ": "\u200c",  # Persian's non-joiner parts what a space would
    "oe": "œ",
    "ae": "æ",
    "": "\u00ad\u200b\u200d\u2060\ufeff",  # hints for line breaking
}
PLAIN = {character: plain for plain, characters in _PLAIN.items() for character in characters}

WORD = regex.compile(r"[\p{L}\p{M}]+")

_RESPELT = regex.compile(r"[\p{Lo}\u0587\u200c\u200d\uff21-\uff5a\uff70\uff9e\uff9f]")
"""Matches Thai ำ, Armenian և, half-width ｶ and Persian's non-joiner, but not ² or ℓ."""

_readable: WeakKeyDictionary[Tokenizer, set[str]] = WeakKeyDictionary()
_letters: WeakKeyDictionary[Tokenizer, set[str]] = WeakKeyDictionary()


def fold(text: str, tokenizer: Tokenizer) -> str:
    """Drop accents and simplify punctuation, only where the tokenizer has no token for them."""
    text = unicodedata.normalize("NFC", text)
    strange = unreadable(text, tokenizer)
    return text.translate({ord(c): _plain(c) for c in strange}) if strange else text


def unreadable(text: str, tokenizer: Tokenizer) -> set[str]:
    if (readable := _readable.get(tokenizer)) is None:
        readable = _readable[tokenizer] = {" "}
    if readable.issuperset(text):
        return set()
    characters = set(text)
    readable.update([c for c in characters - readable if _is_readable(c, tokenizer)])
    return characters - readable


def _is_readable(character: str, tokenizer: Tokenizer) -> bool:
    """A tokenizer may respell a letter, as it did in all the text that the model learnt from."""
    tokens = tokenizer.encode(character)
    if any(piece.startswith("<0x") for piece in tokenizer.pieces(tokens)):
        return False  # it is so rare that it is spelt in bytes, which a model garbles
    if tokenizer.unknown_token in tokens and character.isalpha():
        return character in _letters_in_pieces(tokenizer)  # M2M100 has ầ only within longer pieces
    if _RESPELT.match(character):
        return tokenizer.unknown_token not in tokens
    return tokenizer.reproduces(character)


def _letters_in_pieces(tokenizer: Tokenizer) -> set[str]:
    if tokenizer not in _letters:
        _letters[tokenizer] = set("".join(tokenizer.pieces(tokenizer.commonest_first())))
    return _letters[tokenizer]


def compose(translation: str) -> str:
    """Undoes the respelling of Thai and Lao AM, which nobody types in two parts."""
    return translation.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def unfold_copies(translation: str, source: str, tokenizer: Tokenizer) -> str:
    """What was folded and then copied returns as it was typed: jalapeño, and an ellipsis."""
    if source.isascii():
        return translation
    if "…" in source and "..." not in source:
        translation = translation.replace("...", "…")
    if not any(map(str.isalpha, unreadable(source, tokenizer))):
        return translation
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

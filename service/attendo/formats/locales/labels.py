"""Keeps a label a label: its capital, its ending and its accelerator."""

from typing import NamedTuple

import regex

from attendo.formats.locales.syntax import Piece

LONGEST_LABEL = 80
"""Characters. Past this, an ampersand or underscore is not taken for an accelerator."""

_AMPERSAND = regex.compile(
    r"(?! (?<=\p{L}) &\p{Lu} (?<! \b\p{Lu}&\p{Lu} (?=\p{Ll}) ) ) & (?! \w++[;=] ) (?=[\p{L}\d])",
    regex.X,
)
"""In `E&xit`, but not in `R&D` or `&nbsp;`."""
_UNDERSCORE = regex.compile(
    r"(?<!\w) _ (?= \p{Lu}\p{Ll}*+ \b | OK\b ) | (?<= ^\p{Lu}\p{Ll}*+ ) _ (?= \p{Ll}++ \b )",
    regex.X,
)
"""In `_Open` and `Pre_ferences`, but not in `user_name` or `_id`."""
_ANY_UNDERSCORE = regex.compile(r"(?<=^\p{Lu}[^_]*)_(?=\p{L}++\b[^_.]*+(?:\.\.\.)?$)")
"""Where other labels show that it is the file's custom: in `Save _as`, not in `Set user_name.`"""
UNDERSCORE_CUSTOM = regex.compile(r"""["'>\s]_\p{Lu}\p{Ll}{2}""")
"""Shown by `"_Open"`, but not by `MAX_Size`."""

_ENDING = regex.compile(r"(?r)(?:\.{1,3}|[…:：。!！?？।؟۔])?\Z")
_STOPS = ".", "。", "!", "！", "।", "۔"
_ELLIPSES = "...", "…"
_CAPITALIZES_NOUNS = "de", "lb"
_TYPES_IN_LATIN = "zh", "ja", "ko"


class Accelerator(NamedTuple):
    sign: str
    letter: str


def take_accelerator(text: str, *, underscores: bool) -> tuple[str, Accelerator | None]:
    """The words without it. `underscores` says that the file marks accelerators with them."""
    if len(text) <= LONGEST_LABEL and ("&" in text or "_" in text):
        found = [*_AMPERSAND.finditer(text)] or [*_UNDERSCORE.finditer(text)]
        if not found and underscores:
            found = [*_ANY_UNDERSCORE.finditer(text)]
        if len(found) == 1 and (found[0][0] == "&" or text.count("_") == 1):
            start, end = found[0].span()
            return text[:start] + text[end:], Accelerator(text[start], text[end])
    return text, None


def place_accelerator(pieces: list[Piece], accelerator: Accelerator, language: str) -> None:
    """On the same letter if the translation has it, and best at the start of a word."""
    sign, letter = accelerator
    words = [(index, piece) for index, piece in enumerate(pieces) if isinstance(piece, str)]
    patterns = [rf"(?i)\b{letter}", f"(?i){letter}"]
    if not language.startswith(_TYPES_IN_LATIN):
        patterns += "[A-Za-z]", r"\p{L}"
    for pattern in patterns:
        for index, text in words:
            if found := regex.search(pattern, text):
                pieces[index] = text[: found.start()] + sign + text[found.start() :]
                return
    # No key types a Chinese character, so the custom is 文件(&F).
    last = pieces.pop() if pieces and isinstance(pieces[-1], str) else ""
    assert isinstance(last, str)
    body, ending, space = _split_ending(last)
    pieces.append(f"{body}({sign}{letter.upper()}){ending}{space}")


def without_ellipsis(text: str) -> str:
    """Models leave "Loading…" in English, or go on writing. `match_ending` puts it back."""
    body, ending, space = _split_ending(text)
    return body + space if ending in _ELLIPSES and body[-1:].isalpha() else text


def match_ending(source: str, translation: str) -> str:
    """No full stop is added, and no colon or ellipsis is lost."""
    _, wanted, _ = _split_ending(source)
    body, ending, space = _split_ending(translation)
    if not wanted and ending in _STOPS:
        is_ordinal = body.isdigit()  # "5th" is "5." in German
        is_enclosed = source.rstrip()[-2:-1] in _STOPS  # before a quotation mark or a bracket
        return translation if is_ordinal or is_enclosed else body + space
    if wanted in _ELLIPSES or (wanted == ":" and ending not in (":", "：")):
        return body + wanted + space
    return translation


def match_capital(source: str, translation: str, language: str) -> str:
    text = translation.lstrip(" ¿¡")
    first, wanted = text[:1], source.lstrip(" ¿¡")[:1]
    dotted = language in ("tr", "az")
    if wanted.isupper() and first.islower():
        first = "İ" if dotted and first == "i" else first.title()
    elif wanted.islower() and first.isupper() and language not in _CAPITALIZES_NOUNS:
        word = text.split()[0]
        if word[1:].islower() and word not in source:  # neither an acronym nor a name
            first = {"I": "ı", "İ": "i"}.get(first, first.lower()) if dotted else first.lower()
    return translation[: len(translation) - len(text)] + first + text[1:]


def _split_ending(text: str) -> tuple[str, str, str]:
    body = text.rstrip()
    ending = _ENDING.search(body[-3:])
    assert ending
    return body.removesuffix(ending[0]), ending[0], text[len(body) :]

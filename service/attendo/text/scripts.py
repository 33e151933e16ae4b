"""Classes of characters, for use in patterns, and the words that they make."""

import re

import regex

SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ]"
"""A letter of a script that puts no space between words."""

EMOJI = r"(?:(?=[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]|[0-9#*]\ufe0f?\u20e3)\X)"

IN_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{SPACELESS}--[\ufe0f\u20e3]]"
"""A character of a word that spaces delimit. It needs version 1 of `regex`."""

LINE_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
"""To go inside square brackets."""

_WORD = regex.compile(rf"{SPACELESS}|[[\p{{L}}\p{{M}}\p{{N}}]--{SPACELESS}]+", regex.V1)
_SIMPLE_WORD = re.compile(r"[^\W_]+")
_NOT_SIMPLE = re.compile("[^\0-\u02ff\u0370-\u0482\u1e00-\u20cf]")


def words_of(text: str) -> list[str]:
    """In a script without spaces, each letter counts as a word."""
    simple = text.isascii() or not _NOT_SIMPLE.search(text)  # Latin, Greek and Cyrillic
    return (_SIMPLE_WORD if simple else _WORD).findall(text)

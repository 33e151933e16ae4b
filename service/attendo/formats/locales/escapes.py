"""Backslash escapes, as Java, Android and Apple write them."""

from collections.abc import Mapping

import regex

from attendo.formats import budget

_ESCAPE = regex.compile(r"(?P<units>(?:\\[uU]\p{AHex}{4})++)|\\(?P<other>.?)", regex.S)


def unescape(text: str, named: Mapping[str, str]) -> str:
    """`\\u00e9` is a unit of UTF-16. Any other escape that is not `named` stands for itself."""

    def character(found: regex.Match[str]) -> str:
        if units := found["units"]:
            digits = units.lower().replace("\\u", "")
            return bytes.fromhex(digits).decode("utf-16-be", "surrogatepass")
        return named.get(found["other"], found["other"])

    budget.spend(text.count("\\") / 5)
    return _ESCAPE.sub(character, text)


def as_units(text: str, prefix: str = "\\u") -> str:
    return prefix + text.encode("utf-16-be").hex(" ", 2).upper().replace(" ", prefix)

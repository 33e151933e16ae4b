"""Bytes to text. Nothing is guessed, since a wrong guess reads as well as a right one."""

import codecs

import regex
import webencodings

from attendo.core.errors import InvalidRequest

Declaration = regex.Pattern[bytes]
"""Where a kind of file names its own encoding."""

HEAD = 2**16
"""A declaration is looked for in this many bytes, which leaves room for a licence above it."""

# Three names say nothing against UTF-8: CHARSET, the blank in gettext's templates; ASCII, which is
# part of it; and UTF-16, which cannot be true of a declaration that was read as ASCII.
_NAME = rb"(?!charset|(?:us-)?ascii|utf-?16)(?P<name>[\w.:-]{1,40}+)"

XML_DECLARATION = regex.compile(rb"""(?i)\A\s*+<\?xml\s[^>]{0,200}?encoding\s*=\s*["']""" + _NAME)
"""`<?xml version="1.0" encoding="gbk"?>`, but only at the start."""
HTML_DECLARATION = regex.compile(
    rb"""(?is)<!--.*?(?:-->|\Z)(*SKIP)(*FAIL)
    | (?: <meta\s[^<>]{0,200}?charset | \A<\?xml\s[^>]{0,200}?encoding ) \s*+=\s*+["']?"""
    + _NAME,
    regex.X,
)
"""`<meta charset=gbk>`, but not in a comment."""
CATALOG_DECLARATION = regex.compile(
    rb'(?im)^[^#\n]{0,999}?Content-Type:[^"\n]{0,99}?charset=' + _NAME
)
"""`"Content-Type: text/plain; charset=KOI8-R"`, but not in a comment."""


def decode(
    content: bytes, encoding: str | None = None, declaration: Declaration | None = None
) -> str:
    """A byte-order mark decides, then `encoding`, then the declaration. The default is UTF-8."""
    name = standard_name(encoding or declared_encoding(content, declaration) or "utf-8")
    try:
        text: str = webencodings.decode(content, name, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidRequest(
            f"The file is not text in {name.upper()}: line {line:,} has the byte "
            f"0x{error.object[error.start]:02X}. Save it as UTF-8, or name its encoding, as in "
            "--encoding windows-1252."
        ) from error
    if "\0" in text:
        raise InvalidRequest(
            f"The file is not text in {name.upper()}: it has null bytes. If it is UTF-16 with no "
            "byte-order mark, say --encoding utf-16le."
        )
    return text


def declared_encoding(content: bytes, declaration: Declaration | None) -> str | None:
    found = declaration and declaration.search(content[:HEAD])
    return found["name"].decode() if found else None


def standard_name(encoding: str) -> str:
    """The web's name for an encoding. Python's spellings, such as `latin-1`, are known too."""
    try:
        found = webencodings.lookup(encoding) or webencodings.lookup(
            codecs.lookup(encoding).name.replace("_", "-")
        )
    except (LookupError, ValueError):
        found = None
    if found is None:
        raise InvalidRequest(
            f"{encoding[:40]!r} is not a known encoding. With --encoding, name one such as utf-8, "
            "windows-1251, iso-8859-2, gbk, shift_jis or euc-kr."
        )
    return str(found.name)

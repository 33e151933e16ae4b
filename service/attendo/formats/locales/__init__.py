"""Files of an application's messages. Each format is a reader that fills a `Catalog`."""

import regex

from attendo.core.encoding import CATALOG_DECLARATION, XML_DECLARATION
from attendo.core.errors import InvalidRequest
from attendo.formats.document import Document
from attendo.formats.source import Format, Source


def _xml(name: str, *suffixes: str, media_type: str = "application/xml") -> Format:
    # XLIFF's notes and locations are often ten times its text.
    reader = f"locales.{name}:read"
    return Format(name, suffixes, media_type, reader, allowance=15, declaration=XML_DECLARATION)


_ANDROID = _xml("android")
_RESX = _xml("resx", ".resx", ".resw")
_STRINGSDICT = _xml("stringsdict", ".stringsdict")
_XLIFF = _xml("xliff", ".xlf", ".xliff", media_type="application/xliff+xml")

FORMATS = [
    Format(
        "po",
        (".po", ".pot"),
        "text/x-gettext-translation",
        "locales.gettext:read",
        declaration=CATALOG_DECLARATION,
    ),
    Format("json", (".json", ".arb"), "application/json", "locales.json:read"),
    Format("rails", (".yml", ".yaml"), "application/yaml", "locales.rails:read"),
    Format("properties", (".properties",), "text/x-java-properties", "locales.properties:read"),
    Format("strings", (".strings",), "text/plain", "locales.strings:read"),
    Format(
        "xcstrings", (".xcstrings",), "application/json", "locales.xcstrings:read", allowance=15
    ),
    _RESX,
    _STRINGSDICT,
    _XLIFF,
]

_OTHER = r"(?: \s++ | <\?.*?\?> | <!--.*?--> | <!DOCTYPE [^>\[]*+ (?: \[.*?\] \s*+ )? > )*+"
_ROOTS = {
    _XLIFF: r"<(?:\w++:)?xliff\b",
    # Not <resources><resource>, which is anyone's.
    _ANDROID: rf"""<resources\b[^>]*+> {_OTHER} (?: <(?:eat-comment|skip)\s*/> {_OTHER} )*+
        <(?: string | plurals | [a-z]++-array | array | item | color | dimen | bool | integer
           | style | attr | declare-styleable | drawable | fraction ) \s [^>]*? \bname\s*=""",
    _RESX: r"<root\b .*? <resheader\s",
    _STRINGSDICT: r"<plist\b .*? >NSString(?:LocalizedFormatKey|VariableWidthRuleType)<",
}


class NotALocaleFile(InvalidRequest):
    """It has a locale file's extension, but is something else, such as a tool's settings."""


def read_by_root(source: Source) -> Document[str] | None:
    """An XML file whose root shows that it holds messages. Any other is prose."""
    for kind, root in _ROOTS.items():
        if regex.match(_OTHER + root, source.text, regex.X | regex.S):
            return kind.read(source)
    return None

"""Files of an application's messages."""

from attendo.formats.source import Format

FORMATS = [
    Format("po", (".po", ".pot"), "text/x-gettext-translation", "locales.gettext:read"),
    Format("json", (".json",), "application/json", "locales.json:read"),
]

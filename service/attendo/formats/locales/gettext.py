"""gettext catalogs. Existing translations are kept, and new ones are marked fuzzy."""

import gettext
from collections.abc import Iterator
from contextlib import suppress

import polib
import regex
from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from attendo.core.errors import InvalidRequest
from attendo.core.languages import parse_language
from attendo.formats.document import Document
from attendo.formats.locales.messages import read_message
from attendo.formats.source import Source

_PLURAL_FORMS = regex.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)")


def read(source: Source) -> Document[str]:
    return read_catalog(source.text, source.target)


def read_catalog(source: str, target: str) -> Document[str]:
    try:
        # With the line break, polib cannot take the content for the name of a file.
        catalog = polib.pofile(f"{source}\n", encoding="utf-8")
    except (OSError, ValueError, IndexError) as error:
        raise InvalidRequest(f"The file is not a gettext catalog: {error}.") from error
    if not (len(catalog) or catalog.metadata):
        raise InvalidRequest("The file is not a gettext catalog: it has no messages.")
    _retarget(catalog, target)
    singular, forms = _plural_forms(catalog, target)
    gaps = [
        (entry, form, read_message(text))
        for entry in catalog
        for form, text in _gaps(entry, singular, forms)
    ]

    def render() -> str:
        for entry, form, message in gaps:
            if form is None:
                entry.msgstr = message.render()
            else:
                entry.msgstr_plural[form] = message.render()
            entry.flags = list(dict.fromkeys(["fuzzy", *entry.flags]))
        return str(catalog)

    return Document([block for *_, message in gaps for block in message.blocks], render, "lines")


def _retarget(catalog: polib.POFile, target: str) -> None:
    """A catalog in another language serves as a template, so that no two languages are mixed."""
    language = None
    with suppress(InvalidRequest):
        language = parse_language(catalog.metadata.get("Language", "").partition("@")[0])
    if language != target:
        catalog.metadata["Language"] = target.replace("-", "_")
    if language not in (None, target):
        catalog.metadata.pop("Plural-Forms", None)
        for entry in catalog:
            entry.msgstr, entry.msgstr_plural = "", {0: ""} if entry.msgid_plural else {}
    catalog.metadata["Content-Type"] = "text/plain; charset=UTF-8"


def _plural_forms(catalog: polib.POFile, target: str) -> tuple[int, int]:
    """Which form is used for one thing, and how many forms there are."""
    if not _PLURAL_FORMS.match(catalog.metadata.get("Plural-Forms", "")):
        try:
            catalog.metadata["Plural-Forms"] = get_plural(target.partition("-")[0]).plural_forms
        except UnknownLocaleError as error:
            raise InvalidRequest(f"Give the catalog a Plural-Forms header for {target}.") from error
    rule = _PLURAL_FORMS.match(catalog.metadata["Plural-Forms"])
    assert rule
    try:
        return gettext.c2py(rule[2])(1), int(rule[1])
    except (ValueError, ZeroDivisionError) as error:
        raise InvalidRequest(f"The catalog's Plural-Forms header is wrong: {error}.") from error


def _gaps(entry: polib.POEntry, singular: int, forms: int) -> Iterator[tuple[int | None, str]]:
    """Each missing translation's plural form, if it has one, and its source."""
    if entry.obsolete:
        return
    if not entry.msgid_plural:
        yield from [] if entry.msgstr else [(None, entry.msgid)]
        return
    entry.msgstr_plural = {form: text for form, text in entry.msgstr_plural.items() if text}
    for form in range(forms):
        if form not in entry.msgstr_plural:
            yield form, entry.msgid if form == singular and forms > 1 else entry.msgid_plural

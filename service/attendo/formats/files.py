"""The reader for each kind of file. Text files are always written in UTF-8."""

from pathlib import PurePath
from typing import NamedTuple

import regex

from attendo.errors import InvalidRequest, TooLarge
from attendo.formats.document import Document, read_text
from attendo.formats.encoding import decode
from attendo.formats.gettext import read_catalog
from attendo.formats.html import read_html
from attendo.formats.locale_json import read_locale_json
from attendo.formats.markdown import read_markdown
from attendo.formats.subtitles import read_subtitles
from attendo.formats.word import read_word
from attendo.formats.xml import read_xml
from attendo.settings import Settings


class Kind(NamedTuple):
    name: str
    media_type: str


_TEXT, _MARKDOWN = Kind("text", "text/plain"), Kind("markdown", "text/markdown")
_HTML, _CATALOG = Kind("html", "text/html"), Kind("po", "text/x-gettext-translation")
KINDS = {
    ".txt": _TEXT,
    ".md": _MARKDOWN,
    ".markdown": _MARKDOWN,
    ".html": _HTML,
    ".htm": _HTML,
    ".xml": Kind("xml", "application/xml"),
    ".srt": Kind("srt", "application/x-subrip"),
    ".vtt": Kind("vtt", "text/vtt"),
    ".po": _CATALOG,
    ".pot": _CATALOG,
    ".json": Kind("json", "application/json"),
    ".docx": Kind(
        "docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    ),
}

MARKUP_ALLOWANCE = 5
"""With its markup, a file may have this many times the characters that its text may."""

_LANGUAGE_SUFFIX = regex.compile(r"(\.[a-z]{2})?")
_DECLARED = {
    "html": regex.compile(r"(?i)(?<=<meta\s[^<>]{0,200}charset\s*=\s*[\"']?)(?!utf-8)[\w-]++"),
    "xml": regex.compile(r"(?i)(?<=^<\?xml\s[^>]{0,200}encoding\s*=\s*[\"'])(?!utf-8)[\w-]++"),
}
_PAGE_LANGUAGE = regex.compile(r"(?i)(?<=<html\s[^<>]{0,200}\blang\s*=\s*[\"']?)[\w-]++")


def kind_of(name: str) -> Kind:
    """A name with no extension, or with a language's (corpus.en), is plain text."""
    suffix = PurePath(name).suffix.lower()
    if suffix in KINDS:
        return KINDS[suffix]
    if _LANGUAGE_SUFFIX.fullmatch(suffix) and suffix not in (".py", ".js", ".ts", ".sh", ".gz"):
        return _TEXT
    raise InvalidRequest(f"{suffix[:20]} files are not supported. These are: {', '.join(KINDS)}.")


def check_size(size: int, settings: Settings) -> None:
    if size > settings.max_file_bytes:
        raise TooLarge(
            f"The file has {size:,} bytes, and the limit is {settings.max_file_bytes:,}."
        )


def read_file(name: str, content: bytes, target: str, settings: Settings) -> Document[bytes]:
    kind = kind_of(name)
    check_size(len(content), settings)
    limit = settings.max_file_characters
    if kind.name == "docx":
        document = read_word(content, target)
    else:
        source = decode(content)
        _check_length(
            len(source), limit if kind in (_TEXT, _MARKDOWN) else MARKUP_ALLOWANCE * limit
        )
        inner = _read_source(source, kind, target)
        document = Document(inner.blocks, lambda: inner.render().encode(), inner.split)
    _check_length(sum(len(block.text) for block in document.blocks), limit)
    return document


def _check_length(characters: int, limit: int) -> None:
    if characters > limit:
        raise TooLarge(f"The file has {characters:,} characters, and the limit is {limit:,}.")


def _read_source(source: str, kind: Kind, target: str) -> Document[str]:
    if kind.name in _DECLARED:
        source = _DECLARED[kind.name].sub("utf-8", source[:2000], count=1) + source[2000:]
    match kind.name:
        case "markdown":
            return read_markdown(source)
        case "html":
            return read_html(_PAGE_LANGUAGE.sub(target, source[:2000], count=1) + source[2000:])
        case "xml":
            return read_xml(source)
        case "srt" | "vtt":
            return read_subtitles(source, kind.name)
        case "po":
            return read_catalog(source, target)
        case "json":
            return read_locale_json(source)
        case _:
            return read_text(source)

"""The reader for each value of a request's `format`."""

from attendo.formats.document import Document, read_text
from attendo.formats.html import read_html
from attendo.formats.xml import read_xml
from attendo.schema import TranslateRequest


def read_markup(text: str, request: TranslateRequest) -> Document[str]:
    match request.format:
        case "text":
            return read_text(text)
        case "html":
            return read_html(text, request.ignore_tags)
        case "xml":
            return read_xml(text, request.ignore_tags)
        case "markdown":
            from attendo.formats.markdown import read_markdown  # its parser is slow to import

            return read_markdown(text)

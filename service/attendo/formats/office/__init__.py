"""Documents from office programs, books and tables."""

from attendo.formats.source import Format


def _package(name: str, media_type: str, module: str) -> Format:
    return Format(
        name, (f".{name}",), f"application/{media_type}", f"office.{module}:read", binary=True
    )


_OPEN_XML, _OPEN_DOCUMENT = "vnd.openxmlformats-officedocument", "vnd.oasis.opendocument"

FORMATS = [
    _package("docx", f"{_OPEN_XML}.wordprocessingml.document", "word"),
    _package("pptx", f"{_OPEN_XML}.presentationml.presentation", "powerpoint"),
    _package("xlsx", f"{_OPEN_XML}.spreadsheetml.sheet", "excel"),
    _package("odt", f"{_OPEN_DOCUMENT}.text", "opendocument"),
    _package("odp", f"{_OPEN_DOCUMENT}.presentation", "opendocument"),
    _package("ods", f"{_OPEN_DOCUMENT}.spreadsheet", "opendocument"),
    _package("epub", "epub+zip", "epub"),
    Format("csv", (".csv",), "text/csv", "office.csv:read"),
    Format("tsv", (".tsv",), "text/tab-separated-values", "office.csv:read"),
]

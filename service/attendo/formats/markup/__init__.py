"""HTML, XML and Markdown, edited in place."""

from attendo.formats.source import Format

FORMATS = [
    Format("markdown", (".md", ".markdown"), "text/markdown", "markup.markdown:read", allowance=1),
    Format("html", (".html", ".htm"), "text/html", "markup.html:read"),
    Format("xml", (".xml",), "application/xml", "markup.xml:read"),
]

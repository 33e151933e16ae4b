"""HTML, XML and Markdown, edited in place."""

from attendo.core.encoding import HTML_DECLARATION, XML_DECLARATION
from attendo.formats.source import Format

FORMATS = [
    Format("markdown", (".md", ".markdown"), "text/markdown", "markup.markdown:read", allowance=1),
    Format(
        "html", (".html", ".htm"), "text/html", "markup.html:read", declaration=HTML_DECLARATION
    ),
    Format("xml", (".xml",), "application/xml", "markup.xml:read", declaration=XML_DECLARATION),
]

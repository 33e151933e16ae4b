"""HTML, XML and Markdown, edited in place."""

from attendo.core.encoding import HTML_DECLARATION, XML_DECLARATION
from attendo.formats.source import Format

_TEMPLATES = ".erb", ".php", ".j2", ".jinja", ".jinja2", ".liquid", ".njk", ".twig", ".hbs"
_WITH_IMAGES = 20
"""A page may be mostly embedded images. The parsing budget bounds what else it may be."""

FORMATS = [
    Format(
        "markdown",
        (".md", ".markdown", ".mdx"),
        "text/markdown",
        "markup.markdown:read",
        allowance=_WITH_IMAGES,
    ),
    Format(
        "html",
        (".html", ".htm", ".xhtml", *_TEMPLATES),
        "text/html",
        "markup.html:read",
        allowance=_WITH_IMAGES,
        declaration=HTML_DECLARATION,
    ),
    Format("xml", (".xml",), "application/xml", "markup.xml:read", declaration=XML_DECLARATION),
]

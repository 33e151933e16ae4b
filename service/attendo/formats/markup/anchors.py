"""Keeps a Markdown heading's address, which generators make from its words.

    ## Known problems   becomes   ## Bekannte Probleme {#known-problems}

No link is rewritten, so those from other pages work too, and go on working when a person corrects
the heading.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable
from urllib.parse import unquote

import regex

from attendo.formats.markup.markdown_parser import Parser
from attendo.formats.markup.masking import STAND_IN
from attendo.formats.source import Source

# Front matter in TOML, or with a key that Hugo or Docusaurus reads. Both understand {#id}, and
# Hugo drops HTML. GitHub would show the braces, and so would MkDocs without attr_list.
_TAKES_ATTRIBUTES = regex.compile(
    r"\A\ufeff?\+\+\+|^(?i:weight|draft|linktitle|id|sidebar_\w++):", regex.MULTILINE
)
_SHORTCODE_OR_ID = regex.compile(r"\{\{[<%]|^#{1,6} [^\n{]*+\{#[\w-]++\}", regex.MULTILINE)
_LINKED = regex.compile(r"""(?:\]\(|\]:\s*+|href=["']?)#([^\s)"'>]++)""")
_LAST_CODE = regex.compile(rf"{STAND_IN.pattern}\Z")


class Anchors:
    """For one page, whose headings it is shown in order."""

    def __init__(self, source: Source, front_matter: str, parser: Parser) -> None:
        self._parser = parser
        self._style = source.options.anchors
        if self._style == "auto":
            known = _TAKES_ATTRIBUTES.search(front_matter) or _SHORTCODE_OR_ID.search(source.text)
            self._style = "attribute" if known or parser.masked.dialect == "mdx" else "html"
        # Any of a file's headings may be linked to. A request's text has only its own links.
        self._linked = None if source.name else set(map(unquote, _LINKED.findall(source.text)))
        self._seen: Counter[tuple[str, str]] = Counter()

    def of(self, heading: str) -> list[str]:
        """The addresses that it must keep."""
        if self._style == "none" or "#" in self._split(heading)[1]:
            return []
        words = self._words(heading)
        found = [self._numbered(_github(words), "-")]
        if self._style == "html":
            found.append(self._numbered(_mkdocs(words), "_"))
        wanted = (a for a in found if a and (self._linked is None or a in self._linked))
        return list(dict.fromkeys(wanted))

    def keeping(self, addresses: list[str], heading: str, write: Callable[[], str]) -> str:
        written = write()
        if addresses == [_github(self._words(written))] or written == heading:
            return written
        text, attributes = self._split(written)
        if self._style == "html":
            tags = "".join(f'<a id="{address}"></a>' for address in addresses)
            return f"{text}{tags} {attributes}".rstrip()
        others = f" {attributes.strip('{:} ')}" if attributes else ""
        return f"{text} {{#{addresses[0]}{others}}}"

    def _split(self, heading: str) -> tuple[str, str]:
        """Its text, and the attribute list or MDX comment that ends it."""
        if found := _LAST_CODE.search(heading):
            code = self._parser.masked[found[1]]
            if code.role == "attributes" or regex.match(r"\{/\*\s*+#", code.source):
                return heading[: found.start()].rstrip(), code.source
        return heading, ""

    def _words(self, heading: str) -> str:
        tokens = self._parser.inlines(self._split(heading)[0])
        shown = (t for t in tokens if t.type.startswith(("text", "code", "verbatim")))
        return STAND_IN.sub("", "".join(t.content or t.meta.get("source", "") for t in shown))

    def _numbered(self, address: str, separator: str) -> str:
        earlier = self._seen[address, separator]
        self._seen[address, separator] += 1
        return f"{address}{separator}{earlier}" if earlier and address else address


def _github(words: str) -> str:
    """Hugo, Docusaurus and Jekyll follow it: "Q & A" is `q--a`."""
    return regex.sub(r"[^\p{L}\p{M}\p{N}_ -]", "", words.lower()).replace(" ", "-")


def _mkdocs(words: str) -> str:
    """Here "Q & A" is `q-a`."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return regex.sub(r"[-\s]+", "-", regex.sub(r"[^\w\s-]", "", plain).strip().lower())

"""HTML's tags and text, each with its source."""

from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from itertools import accumulate
from typing import NamedTuple

import regex

from attendo.core.errors import InvalidRequest
from attendo.formats import budget

LONG_TAG = 2000
"""Characters. A shorter tag's attributes are paid for as they are reported."""

_QUOTED = regex.compile(r""""[^"]*+"|'[^']*+'""")
_TAG = regex.compile(rf"""<[a-zA-Z](?:{_QUOTED.pattern}|[^>"']++|["'])*+""")


class Token(NamedTuple):
    position: tuple[int, int]
    kind: str
    name: str = ""
    attributes: Mapping[str, str | None] = {}


class _Tokenizer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tokens = [Token((1, 0), "text")]

    def _note(self, kind: str, name: str = "", attributes: Mapping[str, str | None] = {}) -> None:
        budget.spend(0.5 + len(attributes) / 4)
        self.tokens.append(Token(self.getpos(), kind, name, attributes))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("start", tag, dict(attrs))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("empty", tag, dict(attrs))

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_data(self, data: str) -> None:
        if self.tokens[-1].kind != "text":
            self._note("text")
        budget.spend(0.25)  # each stray "<" comes by itself

    def handle_comment(self, data: str) -> None:
        self._note("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def spend_on_tags(source: str) -> None:
    """The parsers' patterns take 500 bytes for each attribute of a tag, before any is reported."""
    if len(source) > LONG_TAG:
        for tag in _TAG.finditer(source):
            if tag.end() - tag.start() > LONG_TAG:
                budget.spend(len(_QUOTED.sub("''", tag[0])) / 3)


def tokenize(source: str) -> Iterator[tuple[Token, str]]:
    """Each token, with its source."""
    budget.spend((source.count("\n") + source.count("<") + source.count("&")) / 8)
    spend_on_tags(source)
    tokenizer = _Tokenizer()
    # Nothing after the last ">" can be a tag, and the parser takes quadratic time to learn that.
    tail = source.rfind(">") + 1
    try:
        tokenizer.feed(source[:tail] + source[tail:].replace("<", " "))
        tokenizer.close()
    except AssertionError as error:  # how it refuses a malformed "<!["
        raise InvalidRequest(f"The HTML cannot be read at line {tokenizer.getpos()[0]}.") from error
    lines = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    starts = [lines[token.position[0] - 1] + token.position[1] for token in tokenizer.tokens]
    spans = zip(tokenizer.tokens, starts, [*starts[1:], len(source)], strict=True)
    return ((token, source[start:end]) for token, start, end in spans if start < end)

"""A page's front matter, in YAML, TOML or JSON. Only the values that readers see are touched."""

import json
import math
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress

import regex
import yaml

from attendo.formats import budget
from attendo.formats.document import Block
from attendo.formats.markup.writer import number_lines
from attendo.formats.parts import Edit, EditedDocument, edited

_PROSE = (
    "(?i:title|description|subtitle|summary|excerpt|tagline|lead|linktitle|menutitle|sidebar_label"
    "|pagination_label)"
)

# Between two rules there must be a key, a comment or nothing. "---\nA heading\n---" is Markdown.
_FRONT_MATTER = regex.compile(
    r"""\ufeff? (?:
      (?P<yaml> --- [ \t]*+ \r?\n (?= \s*+ (?: [\#{] | --- | [^\n:]++ :\s ) ) .*? ^(?:---|\.\.\.) )
    | (?P<toml> \+\+\+ [ \t]*+ \r?\n .*? ^\+\+\+ )
    | (?P<json> \{ \r?\n (?= \s*+ "\w++" \s*+ : ) .*? ^\} ) ) [ \t]*+ (?: \r?\n | \Z )""",
    regex.X | regex.DOTALL | regex.MULTILINE,
)
_QUOTED = r""" " (?: [^"\\]++ | \\(?s:.) )*+ " """
_PLAIN_LINE = r"(?: [^\s\#] | (?<=\S)\# | [ \t]++ (?=[^\s\#]) )++"
_VALUES = {
    # title: A walk, but neither a list, an alias nor a nested key
    "yaml": rf"""^ {_PROSE} : (?: [ \t]*+ \r?\n )? [ \t]++ (?P<value> {_QUOTED}
        | ' (?: [^'] | '' )*+ ' | [|>] [^\r\n]*+ (?: \s*\n [ \t]++ [^\r\n]++ )*+
        | (?![\[{{&*!]|-\s) {_PLAIN_LINE} (?: \s*\n [ \t]++ {_PLAIN_LINE} )*+ )""",
    # title = "A walk", but nothing from the first [table] on
    "toml": rf"""^ \[ (?s:.*) | ^ [ \t]*+ {_PROSE} [ \t]*+ = [ \t]*+ (?P<value>
        \"\"\" (?s:.*?) (?<!\\) \"\"\" | ''' (?s:.*?) ''' | {_QUOTED} | ' [^'\n]*+ ' )""",
    "json": rf"""^ (?: \ {{0,4}} | \t ) "{_PROSE}" \s*+ : \s*+ (?P<value> {_QUOTED} )""",
}
_LOADERS: dict[str, Callable[[str], object]] = {
    "yaml": lambda value: yaml.safe_load(f"key: {value}")["key"],
    "toml": lambda value: tomllib.loads(f"key = {value}")["key"],
    "json": json.loads,
}


def read_page(text: str, read_body: Callable[[str, str], EditedDocument]) -> EditedDocument:
    """`read_body` is given the front matter, which may be empty, and the rest."""
    found = _FRONT_MATTER.match(text if "\n" in text else text.replace("\r", "\n"))
    head = text[: found.end()] if found else ""
    body = read_body(head, text[len(head) :])
    if not (found and found.lastgroup):
        return number_lines(body)
    edits = [*_edits(found[0], found.lastgroup), *(edit.moved(len(head)) for edit in body.edits)]
    return number_lines(edited(head + body.text, edits, body.split))


def _edits(head: str, language: str) -> Iterator[Edit]:
    budget.spend(len(head) / 5)  # PyYAML reads about five characters in a part's time
    for found in regex.finditer(_VALUES[language], head, regex.X | regex.MULTILINE):
        if found["value"] and (text := _load(found["value"], language)):
            yield _edit(found, text, language)


def _load(value: str, language: str) -> str:
    """Empty if it is a number, say, or nothing that a generator could read."""
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        if isinstance(loaded := _LOADERS[language](value), str) and loaded.encode():
            return loaded
    return ""


def _edit(found: regex.Match[str], text: str, language: str) -> Edit:
    block, source = Block([text]), found["value"]

    def write() -> str:
        if block.text == text:
            return source
        if language != "yaml":
            return json.dumps(block.text, ensure_ascii=False).replace("\x7f", r"\u007f")
        if source[0] not in "\"'" and _load(block.text, language) == block.text:
            return block.text
        return yaml.dump(block.text, default_style='"', allow_unicode=True, width=math.inf).strip()

    return Edit(*found.span("value"), [block], write, language)

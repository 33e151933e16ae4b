"""Block rules for what site generators add to Markdown. Each finds the prose, and passes the rest.

The plugins for these render them. They do not say where a title stands, and each knows one
generator's spelling.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from attendo.formats import budget
from attendo.formats.markup.masking import STAND_IN

INDENT = 4

# !!! tip "Title", ???+ note and === "Tab", but neither "!!! Stop it, now" nor a heading's ===
_BOX = regex.compile(
    r"""(?: (?: !!! | \?\?\?\+? ) \ *+ [\w-]++ (?: \ ++ [\w-]++ ){0,9}+ | ===[!+]{0,2} (?=\ ++") )
    (?: \ ++ "(?P<title>.*)" )?""",
    regex.X,
)
# :::tip Title, :::tip[Title], /// tip | Title, ::: package.name, and the ::: that ends one
_FENCE = regex.compile(
    r"""(?: :{3,}+ | /{3,}+ ) (?: \ *+ [\w-]++
        (?: \[ (?P<title>.+) \] \S{0,200}+ | \ ++ (?: \|\ *+ )?+ (?P<title> [^=⸨{]++ ) ) | .* )""",
    regex.X,
)
# What may come right after a fence: "    options:" or MyST's ":class: tip", but not "Note: a"
_OPTION = regex.compile(r"\s++[a-z_]++:(?:\s.*)?|\s*+:[\w-]++:(?:\s.*)?")
# A snippet, a table of contents, an abbreviation
_DIRECTIVE = regex.compile(r"-+8<-+.*|\[TOC\]|\[\[_?(?i:toc)_?\]\]|\*\[[^\]]++\]:(?P<title>.*)")
# A footnote's text, or a definition
_LABEL = regex.compile(r"(?:\[\^[^\s\]]++\]:|:(?=[ \t]))[ \t]*+")
_ONLY_CODE = regex.compile(rf"(?:{STAND_IN.pattern}\s*+)++")


def add_rules(markdown: MarkdownIt) -> None:
    for rule in _box, _fence, _directive, _labelled, _code_line:
        # Not "blockquote", which would also let a template's loop end the table that it fills.
        markdown.block.ruler.before("fence", rule.__name__, rule, {"alt": ["paragraph"]})


def _box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MkDocs' admonitions and tabs, whose content is indented."""
    found = _BOX.fullmatch(_line(state, start))
    if found and not silent:
        _push_text(state, start, found["title"])
        with _indented(state, start, end, state.sCount[start] + INDENT) as last:
            state.md.block.tokenize(state, start + 1, last)
    return bool(found)


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """What stands between two of these is ordinary Markdown, so they need not be paired."""
    found = _FENCE.fullmatch(_line(state, start))
    if found and not silent:
        _push_text(state, start, found["title"])
        line = start + 1
        while line < end and (
            _OPTION.fullmatch(state.getLines(line, line + 1, state.sCount[start], False))
            or (line > start + 1 and state.sCount[line] > state.sCount[start])
        ):
            line += 1
        state.line = line
    return bool(found)


def _directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    found = _DIRECTIVE.fullmatch(_line(state, start))
    if found and not silent:
        _push_text(state, start, found["title"])
    return bool(found)


def _labelled(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Like a list's item, it begins on its label's line, and further paragraphs are indented."""
    found = _LABEL.match(_line(state, start))
    if found and not silent:
        usual = state.bMarks[start], state.tShift[start], state.sCount[start]
        with _indented(state, start, end, state.sCount[start] + INDENT, lazy=True) as last:
            rest = state.src[usual[0] + usual[1] + found.end() : state.eMarks[start]]
            state.bMarks[start] = state.eMarks[start] - len(rest.lstrip(" \t"))
            state.tShift[start], state.sCount[start] = 0, state.blkIndent
            state.md.block.tokenize(state, start, last)
        state.bMarks[start], state.tShift[start], state.sCount[start] = usual
    return bool(found)


def _code_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line of nothing but tags, such as `{% endif %}` or `<Tabs>`, is in no paragraph."""
    found = _ONLY_CODE.fullmatch(line := _line(state, start))
    if not found or all(state.env["masked"][tag].role == "value" for tag in found.captures(1)):
        return False
    if not silent:
        _push_text(state, start, line)
    return True


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _push_text(state: StateBlock, line: int, text: str | None) -> None:
    """Takes the line, of which only `text` is to be read."""
    state.line = line + 1
    if text:
        state.push("title", "", 0)
        token = state.push("inline", "", 0)
        token.content, token.map = text.strip(), [line, line + 1]


@contextmanager
def _indented(
    state: StateBlock, start: int, end: int, indent: int, *, lazy: bool = False
) -> Iterator[int]:
    """Narrows the parser to the indented lines after `start`, and yields where they end."""
    last = start + 1
    while last < end and (
        state.isEmpty(last)
        or state.sCount[last] >= indent
        or (lazy and not state.isEmpty(last - 1) and _line(state, last)[:1].isalnum())
    ):
        last += 1
    budget.spend((last - start) / 4)
    usual = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    state.push("box_open", "", 1)
    yield last
    state.push("box_close", "", -1)
    state.blkIndent, state.lineMax = usual
    state.line = max(state.line, start + 1)

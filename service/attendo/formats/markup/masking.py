"""Hides a page's code from the parser and the model, and gives it back byte for byte.

Read the [guide]({{< ref "a.md" >}}).   is parsed as   Read the [guide](⸨0⸩).
"""

from functools import partial
from typing import Literal, NamedTuple

import regex

from attendo.formats import budget
from attendo.formats.markup import syntax
from attendo.formats.parts import Edit, EditedDocument, edited

STAND_IN = regex.compile(r"(⸨\d++⸩)")
"""Its brackets count as punctuation, as a tag's do, which matters to Markdown's emphasis."""

_NAME = regex.compile(r"[{<%?\s~-]*+(?:php\s++)?(?P<sign>[/#^=]?)\s*+(?P<name>[\w./-]*+)")
"""`/` and `note` in `{{< /note >}}`, or `=` and `user.name` in `<%= user.name %>`."""
_CONTROL = {
    *("if", "else", "elif", "elsif", "unless", "case", "when", "for", "range", "empty", "break"),
    *("continue", "plural", "with", "block", "define", "end", "set", "assign", "extends", "load"),
}
# <%= link_to home do %> and {{ $a := 1 }}, but not <%= todo %>
_OPENS_OR_ASSIGNS = regex.compile(r"(?:\sdo|\{)\s*+(?:\|[^|]*+\|\s*+)?-?%>\Z|\s:=\s")
_PRINTS = frozenset({"echo", "print", "_e", "esc_html_e"})

Role = Literal["value", "call", "control", "start", "end", "attributes", "jsx"]


class Code(NamedTuple):
    source: str
    role: Role
    """A value stands for a word, and so does a call unless it has a line to itself. Control, such
    as `{% else %}`, ends a sentence, so it keeps its order. A start and an end go around words."""
    name: str = ""


class _Found(NamedTuple):
    source: str
    kind: str
    sign: str
    name: str
    begins_line: bool

    @property
    def closes(self) -> str:
        """`{{< /note >}}` and `{% endnote %}` close `note`."""
        if self.sign == "/":
            return self.name
        return self.name[3:] if self.name.startswith("end") else ""


class Masked:
    def __init__(self, source: str, dialect: syntax.Dialect) -> None:
        self.dialect = dialect
        # A search cannot be stopped between two matches, so it is paid for first.
        tries = sum(map(source.count, syntax.OPENERS)) + 8 * source.count(
            "{" if dialect == "mdx" else "{{"
        )
        embedded = sum(match.end() - match.start() for match in syntax.EMBEDDED.finditer(source))
        budget.spend(tries / 8 + (len(source) - embedded) / 50)
        found: list[_Found] = []
        self.text = syntax.pattern(dialect).sub(partial(_hide, found), source)
        closed = {each.closes for each in found}
        self._codes = {
            f"⸨{number}⸩": Code(each.source, _role(each, closed), each.name)
            for number, each in enumerate(found)
        }

    def __getitem__(self, stand_in: str) -> Code:
        return self._codes[stand_in]

    def __contains__(self, stand_in: str) -> bool:
        return stand_in in self._codes

    def restore(self, text: str) -> str:
        if not self._codes:
            return text
        return STAND_IN.sub(lambda found: self[found[0]].source, text)

    def unmask(self, document: EditedDocument) -> EditedDocument:
        """From a document of the masked text to one of the page."""
        if not self._codes:
            return document
        parts: list[str] = []
        edits, done, length = [], 0, 0
        for edit in document.edits:
            before = self.restore(document.text[done : edit.start])
            inside = self.restore(document.text[edit.start : edit.end])
            parts += before, inside
            start, length, done = length + len(before), length + len(before + inside), edit.end
            edits.append(self._unmasked(edit._replace(start=start, end=length)))
        return edited("".join(parts) + self.restore(document.text[done:]), edits, document.split)

    def _unmasked(self, edit: Edit) -> Edit:
        return edit._replace(write=lambda: self.restore(edit.write()))


def _hide(found: list[_Found], match: regex.Match[str]) -> str:
    budget.spend()
    if match.lastgroup == "skipped" and "⸨" not in match[0]:  # which would pass for a stand-in
        return match[0]
    sign, name = _NAME.findall(match[0][:200])[0]
    begins_line = not match.start() or match.string[match.start() - 1] == "\n"
    found.append(_Found(match[0], match.lastgroup or "", sign, name, begins_line))
    return f"⸨{len(found) - 1}⸩"


def _role(found: _Found, closed: set[str]) -> Role:
    source, kind, sign, name, begins_line = found
    paired = bool(name) and name in closed
    match kind:
        case "attributes":
            return "attributes"
        case "jsx":
            return "jsx"
        case "shortcode" if paired and sign == "/":
            return "end"
        case "shortcode" if paired:  # one that begins a line is a box, and no part of a sentence
            return "control" if begins_line else "start"
        case "statement" if paired or name in _CONTROL or name.startswith("end"):
            return "control"
        case "expression" | "script" if _OPENS_OR_ASSIGNS.search(source[-200:]):
            return "control"
        case "expression":
            return "control" if sign or name in _CONTROL else "value"
        case "script":
            return "call" if sign == "=" or name in _PRINTS else "control"
        case "javascript" if source.startswith("{/*"):
            return "control"
        case "shortcode" | "statement" | "maths" | "javascript" | "skipped":
            return "call"
        case "bracket" | "data":
            return "value"
    return "control"

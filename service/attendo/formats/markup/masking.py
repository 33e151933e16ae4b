"""Hides a page's code from the parser and the model, and gives it back byte for byte.

Read the [guide]({{< ref "a.md" >}}).   is parsed as   Read the [guide](⸨0⸩).
"""

from typing import Literal, NamedTuple

import regex

from attendo.formats import budget
from attendo.formats.markup import syntax
from attendo.formats.parts import Edit, EditedDocument, edited

STAND_IN = regex.compile(r"(⸨\d++⸩)")
"""Its brackets count as punctuation, as a tag's do, which matters to Markdown's emphasis."""

_NAME = regex.compile(r"[{<%?\s~-]*+(?:php\s++)?(?P<sign>[/#^=]?)\s*+(?P<name>[\w./-]*+)")
_CONTROL = {
    *("if", "else", "elif", "elsif", "unless", "case", "when", "for", "range", "empty", "break"),
    *("continue", "plural", "with", "block", "define", "end", "set", "assign", "extends", "load"),
}
_PRINTS = frozenset({"echo", "print", "_e", "esc_html_e"})

Role = Literal["value", "call", "control", "start", "end", "attributes", "jsx"]


class Code(NamedTuple):
    source: str
    role: Role
    """A value stands for a word, and so does a call unless it has a line to itself. Control, such
    as `{% else %}`, ends a sentence, so it keeps its order. A start and an end go around words."""
    name: str = ""


class Masked:
    def __init__(self, source: str, dialect: syntax.Dialect) -> None:
        self.dialect = dialect
        self._found: list[regex.Match[str]] = []
        self.text = syntax.pattern(dialect).sub(self._hide, source)
        names = [_NAME.match(match[0]) for match in self._found]
        closed = {_closed_name(name) for name in names if name}
        self._codes = {
            f"⸨{number}⸩": Code(match[0], _role(match, name, closed), name["name"])
            for number, (match, name) in enumerate(zip(self._found, names, strict=True))
            if name
        }
        self._found.clear()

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

    def _hide(self, match: regex.Match[str]) -> str:
        budget.spend(1 + len(match[0]) / 500)
        # Skipped code may hold a stand-in's brackets too.
        if match.lastgroup == "skipped" and "⸨" not in match[0]:
            return match[0]
        self._found.append(match)
        return f"⸨{len(self._found) - 1}⸩"


def _closed_name(tag: regex.Match[str]) -> str:
    """What `{{< /note >}}` or `{% endnote %}` closes."""
    name = tag["name"]
    return name if tag["sign"] == "/" else name[3:] if name.startswith("end") else ""


def _role(match: regex.Match[str], tag: regex.Match[str], closed: set[str]) -> Role:
    sign, name = tag["sign"], tag["name"]
    paired = bool(name) and name in closed
    match match.lastgroup:
        case "attributes":
            return "attributes"
        case "jsx":
            return "jsx"
        case "shortcode" if paired and sign == "/":
            return "end"
        case "shortcode" if paired:  # one that begins a line is a box, and no part of a sentence
            begins_line = not match.start() or match.string[match.start() - 1] == "\n"
            return "control" if begins_line else "start"
        case "statement" if paired or name in _CONTROL or name.startswith("end"):
            return "control"
        case "expression":
            return "control" if sign or name in _CONTROL else "value"
        case "script":
            return "call" if sign == "=" or name in _PRINTS else "control"
        case "javascript" if match[0].startswith("{/*"):
            return "control"
        case "shortcode" | "statement" | "maths" | "javascript" | "skipped":
            return "call"
        case "bracket" | "data":
            return "value"
    return "control"

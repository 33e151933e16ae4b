"""One string of an app, whatever file it came from: its phrases, its branches, its translation."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import Self

import regex

from attendo.formats import budget
from attendo.formats.document import Block
from attendo.formats.locales import plurals
from attendo.formats.locales.phrase import Context, Phrase
from attendo.formats.locales.syntax import Choice, Node, Piece, Token, parse

_BRACES = regex.compile(r"(?<![{%$#])\{\w++\s*+[,}]")
"""ICU's and Java's `{0}`, but not `{{name}}` or `%{name}`."""
_PRINTF = regex.compile(r"(?<![%\d])%(?:\d\$|\(\w+\))?(?:\.\d)?l{0,2}[sdiuf@]")
"""`%1$s`, but not `50% of`."""
_UNNUMBERED = regex.compile(
    r"^%(?=[-+#0',]*+[\d.]*+[lhzjq]*+[sdiufxXeEgGc@])|(?<=[^%])%(?=l{0,2}[sd@])"
)
"""The sign of `%5d` or of `<a href="%s">`, but not of `%1$s`."""
_DATE_FIELD = regex.compile(r"%[-_^0]?[aAbBHIMmSYyZ]")
"""`%Y`, which shows that a `%d` beside it is a day and not an argument."""


class Message:
    """With no `context` it is not translated, but may still be corrected by a person."""

    def __init__(self, text: str, context: Context | None, *, reorders: bool = True) -> None:
        """Unless it `reorders`, its language has no `%2$s`, so arguments must keep their order."""
        self.text = text
        self.blocks: list[Block] = []
        self.state: str | None = None
        """Of its review, in a bilingual file's own words. A new translation has none."""
        self._settled = text
        self._body = None
        if context:
            braces, printf = bool(_BRACES.search(text)), bool(_PRINTF.search(text))
            context = context._replace(braces=braces, printf=printf)
            self._body = _Body(parse(text), context, self.blocks, reorders)

    def keep(self, earlier: Self) -> None:
        self.settle(earlier.text)
        self.state = earlier.state

    def settle(self, translation: str) -> None:
        self._settled, self._body, self.blocks = translation, None, []

    def render(self) -> str:
        return self._body.render() if self._body else self._settled


class _Body:
    """A message, or one branch of a choice."""

    def __init__(
        self, nodes: list[Node], context: Context, blocks: list[Block], reorders: bool
    ) -> None:
        self._reorders = reorders
        self._choices: dict[Token, tuple[Choice, list[tuple[str, _Body]]]] = {}
        pieces = [self._piece(node, context, blocks) for node in nodes]
        self._forms = _divide(pieces, "pipe")
        self._phrases: list[list[Phrase]] = []
        # Whichever library reads pipes, the last form is for many and the one before it for one.
        examples = {len(self._forms) - 3: 1, len(self._forms) - 1: 5} if self._forms[1:] else {}
        for index, form in enumerate(self._forms):
            within = context._replace(example=examples[index]) if index in examples else context
            self._phrases.append([Phrase(part, within) for part in _divide(form, "break")])
            blocks += (block for phrase in self._phrases[-1] for block in phrase.blocks)

    def render(self) -> str:
        written: list[str] = []
        for source, phrases in zip(self._forms, self._phrases, strict=True):
            pieces = [piece for phrase in phrases for piece in phrase.render()]
            numbered = _numbered(source, pieces)
            if numbered and not self._reorders:
                pieces, numbered = source, {}
            written += (
                p if isinstance(p, str) else numbered.get(p) or self._write(p) for p in pieces
            )
        return "".join(written)

    def _piece(self, node: Node, context: Context, blocks: list[Block]) -> Piece:
        """In the sentence around it, a choice is one placeholder."""
        if not isinstance(node, Choice):
            return node
        branches = []
        for selector, (origin, example) in _selectors(node, context).items():
            budget.spend(4)
            branch = node.branches[origin]
            argument = context.argument if node.kind == "select" else node.argument
            within = context._replace(example=example, argument=argument)
            before = branch.before if selector == origin else branch.before or " "
            body = _Body(branch.nodes, within, blocks, self._reorders)
            branches.append((before + selector + branch.after, body))
        token = Token("placeholder", "")
        self._choices[token] = node, branches
        return token

    def _write(self, token: Token) -> str:
        if token not in self._choices:
            return token.raw
        choice, branches = self._choices[token]
        written = "".join(f"{selector}{{{body.render()}}}" for selector, body in branches)
        return choice.head + written + choice.tail


def _selectors(choice: Choice, context: Context) -> dict[str, plurals.Form]:
    if choice.kind == "select":
        return {each: plurals.Form(each, context.example) for each in choice.branches}
    given = {s: branch.raw for s, branch in choice.branches.items() if s in plurals.CATEGORIES}
    exact = {
        selector: plurals.Form(
            selector, int(selector[1]) if regex.fullmatch("=[1-9]", selector) else None
        )
        for selector in choice.branches
        if selector not in given
    }
    forms = plurals.target_forms(given, context.language, ordinal=choice.kind != "plural")
    if "=1" in exact and "one" not in given and forms.get("one") == ("other", 1):
        del forms["one"]
    return exact | forms


def _divide(pieces: list[Piece], kind: str) -> list[list[Piece]]:
    """Stretches of such tokens, and the stretches between them."""
    if len(pieces) < 2:
        return [pieces]
    runs = groupby(pieces, lambda piece: isinstance(piece, Token) and piece.kind == kind)
    return [list(run) for _, run in runs]


def _numbered(source: Sequence[Piece], translation: Sequence[Piece]) -> dict[Token, str]:
    """printf takes arguments in order, so those that a translation moves need their numbers."""
    arguments = list(_arguments(source))
    if arguments == list(_arguments(translation)):
        return {}
    if any(isinstance(piece, Token) and _DATE_FIELD.fullmatch(piece.raw) for piece in source):
        return {}
    numbers = count(1)
    return {t: _UNNUMBERED.sub(lambda _: f"%{next(numbers)}$", t.raw) for t in arguments}


def _arguments(pieces: Sequence[Piece]) -> Iterator[Token]:
    return (p for p in pieces if isinstance(p, Token) and _UNNUMBERED.search(p.raw))

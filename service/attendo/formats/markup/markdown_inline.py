"""The inside of a Markdown paragraph, heading or table cell."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Self

import regex
from markdown_it import MarkdownIt, helpers, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from attendo.formats.document import DEEPEST, Document
from attendo.formats.markup.html import TreeBuilder
from attendo.formats.markup.tree import Element, Outline, Text
from attendo.formats.markup.writer import Writer

Rule = Callable[[StateInline, bool], bool]

# Common extensions, which escaping would spoil: footnotes, wiki links and mathematics.
_KEPT = regex.compile(
    r"(\[\^[^\s\]]{1,50}+\]|\[\[[^\]\n]{1,200}+\]\]|\$\$?(?! )[^$\n]{1,200}+(?<! )\$\$?(?!\d))"
)
# These only count at the start: a task's box, an alert, and a footnote's text.
_OPENING = regex.compile(r"\[[ xX]\](?= )|\[![A-Za-z]+\]|\[\^[^\s\]]+\]:")
_SYNTAX = regex.compile(
    r"""[\\`*\[\]<~] | (?<![\p{L}\p{N}])_ | _(?![\p{L}\p{N}]) | &(?=\#?\w+;) | !\Z
    | (?<=^[ \t]*+) (?: [>\#=] | [-+](?!\w) ) | (?<=^[ \t]*+\d{1,9}+) [.)](?!\S)
    | (?<=\ )\#(?=\#*+\Z)""",
    regex.X | regex.MULTILINE,
)


class _Delimiter(str):
    """Such as `**`. It only works beside certain characters, so it has a tag to fall back on."""

    tag: str

    @classmethod
    def of(cls, source: str, tag: str) -> Self:
        delimiter = cls(source)
        delimiter.tag = tag
        return delimiter


class _MarkdownWriter(Writer):
    def __init__(self, *, with_tags: bool) -> None:
        self._with_tags = with_tags

    def tag(self, source: str) -> str:
        return source.tag if self._with_tags and isinstance(source, _Delimiter) else source

    def text(self, text: str, references: Mapping[str, str], quote: str) -> str:
        if quote:
            return super().text(text, references, quote)
        escaped = _SYNTAX.sub(
            lambda match: match[0] if match[0] in references else f"\\{match[0]}", text
        )
        return escaped.translate(str.maketrans(dict(references)))


@cache
def parser() -> MarkdownIt:
    """CommonMark with tables. Links, images and code remember how they were written."""
    markdown = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).use(front_matter_plugin)
    markdown.enable(["table", "strikethrough"]).disable("text_join")
    for name in "backticks", "autolink", "link", "image":
        markdown.inline.ruler.at(name, _remembering(getattr(rules_inline, name.removesuffix("s"))))
    return markdown


def _remembering(rule: Rule) -> Rule:
    def remember(state: StateInline, silent: bool) -> bool:
        start, tokens = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > tokens:
            source = state.src[start : state.pos]
            if source[0] in "![":  # only what follows the text is kept
                bracket = start + source.index("[")
                end = helpers.parseLinkLabel(state, bracket)
                source = state.src[end : state.pos]
                if source in ("]", "][]"):  # the text was the reference's name too
                    source = f"][{state.src[bracket + 1 : end]}]"
            state.tokens[-1].meta["source"] = source
        return matched

    return remember


def read_inline(inline: Token, environment: dict[str, Any], *, in_paragraph: bool) -> Document[str]:
    tokens = inline.children or []
    outline = Outline(_tree(tokens))
    originals = [block.content for block in outline.blocks]
    parse = parser().parse if in_paragraph else parser().parseInline

    def write(*, with_tags: bool) -> str:
        return _MarkdownWriter(with_tags=with_tags).write(outline.parts).strip(" \t\n")

    def render() -> str:
        if [block.content for block in outline.blocks] == originals:
            return inline.content
        written = write(with_tags=False)
        found = [token for token in parse(written, environment) if token.type == "inline"]
        if len(found) == 1 and _markup(found[0].children or []) == _markup(tokens):
            return written
        written = write(with_tags=True).replace("\n", " ")
        # A tag that opens a line may begin an HTML block, unless something comes before it.
        return (
            f"&#8288;{written}" if parse(written, environment)[0].type == "html_block" else written
        )

    return Document(outline.blocks, render)


def _markup(tokens: Iterable[Token]) -> Counter[tuple[str, int]]:
    """With each span's depth, because `***` can only mean one nesting of the two emphases."""
    marks = (token for token in tokens if not token.type.startswith(("text", "softbreak")))
    return Counter((token.type, token.level if token.nesting else 0) for token in marks)


def _tree(tokens: list[Token]) -> Element:
    builder, in_autolink = TreeBuilder(), False
    for index, token in enumerate(tokens):
        if token.markup == "autolink":
            if not (in_autolink := token.nesting > 0):
                builder.add(_verbatim(token.meta["source"]))
        elif token.type == "text" and not in_autolink:
            _add_text(builder, token.content, first=index == 0)
        elif token.type == "text_special":
            builder.add(Text(token.markup, token.content))
        elif token.type == "softbreak":
            builder.add(Text("\n", "\n"))
        elif token.type == "hardbreak":
            builder.add(Element(_Delimiter.of("  \n", "<br>"), "line break"))
        elif token.type == "code_inline":
            builder.add(_verbatim(token.meta["source"]))
        elif token.type == "html_inline" and token.content[1] in "!?":
            builder.add(Element(token.content, "invisible"))
        elif token.type == "html_inline":
            builder.feed(token.content)
        elif token.type == "image":
            caption = _tree(token.children or []).children
            builder.add(Element("![", "aside", children=caption, end_tag=token.meta["source"]))
        elif token.nesting > 0:
            builder.start(Element(_delimiter(token, "["), "inline", f"#{token.tag}"))
        elif token.nesting < 0:
            builder.end(f"#{token.tag}", _delimiter(token, token.meta.get("source", "")))
    return builder.finish()


def _add_text(builder: TreeBuilder, text: str, *, first: bool) -> None:
    if opening := first and _OPENING.match(text):
        builder.add(Element(opening[0], "block"))
        text = text[opening.end() :]
    for index, part in enumerate(_KEPT.split(text)):
        builder.add(_verbatim(part) if index % 2 else Text(part, part))


def _verbatim(source: str) -> Element:
    return Element(source, "aside")


def _delimiter(token: Token, of_link: str) -> str:
    tag = f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
    return of_link if token.tag == "a" else _Delimiter.of(token.markup, tag)

"""What HTML, XML and Markdown have in common: a tree that remembers its source, and its blocks."""

import html
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

import regex

from attendo.core.errors import TooLarge
from attendo.formats.document import DEEPEST, Block, Content, Inline

TRANSLATED_ATTRIBUTES = {"alt", "title", "placeholder"}

_ATTRIBUTE = regex.compile(r"""(?<=[\s"'])([^\s"'<>/=]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+)""")


class Text(NamedTuple):
    source: str
    text: str


@dataclass(eq=False)
class Element:
    """Comments and the like are nameless elements."""

    start_tag: str
    role: Literal["block", "inline", "aside", "invisible", "line break"]
    """An aside stands in a sentence, but what it holds is not part of that sentence."""
    name: str = ""
    translate: bool | None = None
    """None leaves it to the parent."""
    children: list["Node"] = field(default_factory=list)
    end_tag: str = ""

    @property
    def holds_block(self) -> bool:
        return any(isinstance(node, Element) and node.role == "block" for node in self.children)


Node = Element | Text


class Slot(NamedTuple):
    """Where a block's text is written."""

    block: Block
    source: str
    """Without any tags."""
    original: Content
    """While the block holds this, the source is written as it was."""
    quote: str = ""
    """Around an attribute's value."""


Parts = list[str | Slot]
"""Strings are written exactly as they came."""


class Tags(NamedTuple):
    start: Parts
    end: Parts


def check_depth(open_elements: list[Element]) -> None:
    if len(open_elements) > DEEPEST:
        raise TooLarge(f"The markup is nested more than {DEEPEST} levels deep.")


class Outline:
    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self.parts = self._parts(root, translate=True)

    def _parts(self, node: Node, *, translate: bool) -> Parts:
        if isinstance(node, Text):
            return [node.source]
        if node.translate is not None:
            translate = node.translate
        parts: Parts = self._start_tag(node) if translate else [node.start_tag]
        for separating, run in _runs(node.children):
            texts = list(_texts(run)) if translate and not separating else []
            if any(text.text.strip() for text in texts):
                content = self._content(run)
                original = content if all(isinstance(part, str) for part in content) else []
                parts.append(self._slot(content, "".join(t.source for t in texts), original))
            else:
                parts.extend(part for n in run for part in self._parts(n, translate=translate))
        return [*parts, node.end_tag]

    def _slot(self, content: Content, source: str, original: Content, quote: str = "") -> Slot:
        self.blocks.append(Block(content))
        return Slot(self.blocks[-1], source, original, quote)

    def _content(self, nodes: list[Node]) -> Content:
        content: Content = []
        for index, node in enumerate(nodes):
            if isinstance(node, Text):
                content.append(node.text)
            elif node.role == "inline" and node.children and node.translate is not False:
                tags = Tags(self._start_tag(node), [node.end_tag])
                content.append(Inline("span", tags, self._content(node.children)))
            else:
                kind = _kind_of_leaf(node, nodes[index - 1 : index], nodes[index + 1 : index + 2])
                content.append(Inline(kind, Tags(self._parts(node, translate=True), [])))
        return content

    def _start_tag(self, element: Element) -> Parts:
        tag, end = element.start_tag, 0
        parts: Parts = []
        for match in _ATTRIBUTE.finditer(tag) if element.name else ():
            if match[1].lower() in TRANSLATED_ATTRIBUTES and match[2]:
                quote = "'" if match[2][0] == "'" else '"'
                source = match[2].strip(quote)
                value = self._slot([html.unescape(source)], source, [], quote)
                parts += [tag[end : match.start(2)], quote, value, quote]
                end = match.end(2)
        return [*parts, tag[end:]] if parts else [tag]


def _texts(nodes: Iterable[Node]) -> Iterator[Text]:
    for node in nodes:
        if isinstance(node, Text):
            yield node
        elif node.role == "inline" and node.translate is not False:
            yield from _texts(node.children)


def _runs(nodes: list[Node]) -> Iterator[tuple[bool, list[Node]]]:
    """Elements that end a sentence, and the stretches of text and inline elements between them."""

    def separates(index: int) -> bool:
        if isinstance(node := nodes[index], Text):
            return False
        if node.role == "line break":  # unless the sentence plainly goes on
            return not any(
                t.text.lstrip()[:1].islower() for t in _texts(nodes[index + 1 : index + 2])
            )
        return node.role == "block"

    for separating, indices in groupby(range(len(nodes)), separates):
        yield separating, [nodes[index] for index in indices]


def _kind_of_leaf(
    leaf: Element, before: list[Node], after: list[Node]
) -> Literal["object", "anchor"]:
    """An empty element that leans on a word goes with that word. Otherwise it stands for one."""
    left = any(isinstance(node, Text) and node.text[-1:].isalpha() for node in before)
    right = any(isinstance(node, Text) and node.text[:1].isalpha() for node in after)
    leans = left != right and not leaf.children and leaf.role == "inline"
    return "anchor" if leaf.role == "invisible" or leans else "object"

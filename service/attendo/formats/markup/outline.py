"""Divides a tree into the blocks that are translated, and the source that stays around them."""

import html
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from attendo.formats.document import Block, Content, Inline
from attendo.formats.markup.masking import STAND_IN, Masked
from attendo.formats.markup.tree import ATTRIBUTE, Element, Node, Text, sources


class Slot(NamedTuple):
    """Where a block is written."""

    block: Block
    source: str
    originals: dict[Block, Content]
    """What it held at first, and so did the blocks within it, such as an image's description."""
    quote: str
    """Around an attribute's value."""

    @property
    def changed(self) -> bool:
        return any(block.content != content for block, content in self.originals.items())


Parts = list[str | Slot]
"""Strings are written exactly as they came."""


class Tags(NamedTuple):
    start: Parts
    end: Parts


class Outline:
    def __init__(self, root: Element, masked: Masked | None = None) -> None:
        self.blocks: list[Block] = []
        self._masked = masked
        self.parts = self._parts(root, translate=True)

    def _parts(self, node: Node, *, translate: bool, quote: str = "") -> Parts:
        if isinstance(node, Text):
            return [node.source]
        parts: Parts = self._start_tag(node) if translate or node.translate else [node.start_tag]
        if node.translate is not None:
            translate = node.translate
        for separating, run in _runs(node.children):
            if translate and not separating and any(text.text.strip() for text in _texts(run)):
                parts.append(self._slot(run, quote))
            else:
                parts.extend(part for n in run for part in self._parts(n, translate=translate))
        return [*parts, node.end_tag]

    def _slot(self, run: list[Node], quote: str) -> Slot:
        first = len(self.blocks)
        self.blocks.append(block := Block(self._content(run)))
        originals = {each: each.content for each in self.blocks[first:]}
        return Slot(block, "".join(sources(run)), originals, quote)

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
        for match in ATTRIBUTE.finditer(tag) if element.prose_attributes else ():
            value = match["value"]
            # An unquoted value may be code, as in title={name}.
            if match["name"].lower() in element.prose_attributes and value[:1] not in "{⸨":
                quote = "'" if value[0] == "'" else '"'
                holder = Element(quote, "block", end_tag=quote)
                holder.children = list(self._value(value.strip(quote)))
                parts.append(tag[end : match.start("value")])
                parts += self._parts(holder, translate=True, quote=quote)
                end = match.end("value")
        return [*parts, tag[end:]] if parts else [tag]

    def _value(self, source: str) -> Iterator[Node]:
        for part in STAND_IN.split(source) if self._masked else [source]:
            if self._masked and part in self._masked:
                is_word = self._masked[part].role in ("value", "call")
                yield Element(part, "aside" if is_word else "block")
            else:
                yield Text(part, html.unescape(part))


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

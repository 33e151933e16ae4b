"""A document's translation, as it is put together."""

from collections.abc import Iterator
from typing import Any

from attendo.formats.document import Document
from attendo.pipeline.block import BlockTranslation
from attendo.pipeline.routing import Routing
from attendo.pipeline.sentences import Sentence
from attendo.pipeline.tags.flattening import FlattenedBlock
from attendo.registry.router import ModelRoute
from attendo.schema import TranslateRequest
from attendo.text.layout import Layout, Split, read_layout
from attendo.text.spans import Span


class DocumentTranslation:
    def __init__(
        self, original: Document[Any], request: TranslateRequest, routing: Routing, index: int
    ) -> None:
        self.original = original
        self.request = request
        self.given = request.text[index] if index < len(request.text) else ""
        """The request's text that it was read from, if it is not a file."""
        self.split: Split = "none" if request.split == "none" else original.split or request.split
        flats = [FlattenedBlock(block.content) for block in original.blocks]
        typed = original.split is None
        self._layouts = [read_layout(flat.text, self.split, typed=typed) for flat in flats]
        self._routes: list[ModelRoute] = []
        if (route := routing.named) is None:
            texts = [each.text[a:b] for each in self._layouts for a, b in each.stretches]
            route, self._routes = routing.by_paragraph(texts, index + 1)
        self.route = route
        """That of most of what is translated."""
        self.blocks = [BlockTranslation(flat, route.target) for flat in flats]

    @property
    def routes(self) -> list[ModelRoute]:
        return self._routes or [self.route]

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in block.sentences]

    def stretches(self) -> Iterator[tuple[BlockTranslation, Layout, Span, ModelRoute]]:
        """What lies between hard breaks. Each may be in a language of its own."""
        routes = iter(self._routes)
        for block, layout in zip(self.blocks, self._layouts, strict=True):
            for span in layout.stretches:
                yield block, layout, span, next(routes, self.route)

    def render(self) -> Any:
        for block, translation in zip(self.original.blocks, self.blocks, strict=True):
            if any(sentence.best.length for sentence in translation.sentences):
                block.content = translation.content
        return self.original.render()

"""A document's translation, as it is put together."""

from dataclasses import dataclass
from typing import Any

from attendo.formats.document import Document
from attendo.pipeline.block import BlockTranslation
from attendo.pipeline.tags.flattening import FlattenedBlock
from attendo.registry.router import ModelRoute
from attendo.text.glossary import Glossary


@dataclass(eq=False)
class DocumentTranslation:
    original: Document[Any]
    route: ModelRoute
    glossary: Glossary

    def __post_init__(self) -> None:
        direction = self.route.directions[0] if self.route.directions else None
        self.blocks = [
            BlockTranslation(FlattenedBlock(block.content), direction)
            for block in self.original.blocks
        ]

    def pivot(self) -> None:
        """Make the English the source. The terms are in it by now, and only have to stay."""
        direction = self.route.directions[1]
        self.blocks = [
            BlockTranslation(FlattenedBlock(first.content), direction, first)
            for first in self.blocks
        ]
        self.glossary = Glossary({term: term for term in self.glossary.entries.values()})

    def render(self) -> Any:
        for block, translation in zip(self.original.blocks, self.blocks, strict=True):
            if translation.chosen:
                block.content = translation.content
        return self.original.render()

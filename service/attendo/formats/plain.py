"""Plain text."""

from attendo.formats.document import Block, Document
from attendo.formats.source import Source


def read(source: Source) -> Document[str]:
    block = Block([source.text])
    return Document([block], lambda: block.text)

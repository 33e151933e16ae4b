"""Plain text."""

from attendo.formats.document import Block, Document
from attendo.formats.parts import Edit, edited
from attendo.formats.source import Source
from attendo.schema import TranslateRequest
from attendo.text.layout import read_layout


def read(source: Source) -> Document[str]:
    """A request's text is one block, so that spans count from its start.

    A file has a block for each line or wrapped paragraph, so that each can be renewed alone.
    """
    text = source.text
    if not source.name:
        block = Block([text])
        return Document([block], lambda: block.text)

    split = source.options.split if isinstance(source.options, TranslateRequest) else "auto"
    edits, line, counted = [], 1, 0
    for start, end in read_layout(text, split).stretches:
        line, counted = line + text.count("\n", counted, start), start
        if text[start:end].strip():
            edits.append(_edit(start, end, Block([text[start:end]], f"line {line}")))
    return edited(text, edits)


def _edit(start: int, end: int, block: Block) -> Edit:
    return Edit(start, end, [block], lambda: block.text)

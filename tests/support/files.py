"""Two ways to put a file through its format."""

from attendo.formats.registry import read_file
from attendo.formats.source import FileRequest
from attendo.settings import Settings


def translated(translator, name, content, **options):
    request = FileRequest.read(text=[], **{"source": "en", "target": "de"} | options)
    with translator.engine.job() as job:
        content = content if isinstance(content, bytes) else content.encode()
        return translator.run_file(name, content, request, job)


def read(name, content, target="de", **options):
    content = content if isinstance(content, bytes) else content.encode()
    return read_file(name, content, FileRequest.read(text=[], target=target, **options), Settings())


def rewritten(name, content, translations, target="de"):
    """With the given translations, by their blocks' texts, and no model."""
    document = read(name, content, target)
    for block in document.blocks:
        if block.text in translations:
            block.content = [translations[block.text]]
    return document.render()

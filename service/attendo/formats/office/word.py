"""Word files: the package, and the parts of it that hold text."""

import io
import zipfile
import zlib

from lxml import etree

from attendo.core.errors import InvalidRequest, TooLarge
from attendo.formats.document import Document
from attendo.formats.office.word_paragraph import Paragraph
from attendo.formats.source import Source

LARGEST_UNPACKED = 100 * 2**20

_PARTS = "document.main", "header", "footer", "footnotes", "endnotes", "comments", "styles"
CONTENT_TYPES = {
    f"application/vnd.openxmlformats-officedocument.wordprocessingml.{part}+xml" for part in _PARTS
}


def read(source: Source) -> Document[bytes]:
    return read_word(source.data, source.target)


def read_word(content: bytes, target: str) -> Document[bytes]:
    files, trees = _open(content)
    paragraphs = [
        Paragraph(element)
        for root in trees.values()
        for element in root.iter(etree.QName(root, "p").text)
    ]

    def render() -> bytes:
        for paragraph in paragraphs:
            paragraph.write()
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as package:
            for name, data in files.items():
                if (root := trees.get(name)) is not None:
                    for language in root.iter(etree.QName(root, "lang").text):  # for spelling
                        language.set(etree.QName(root, "val"), target)
                    data = etree.tostring(root, encoding="UTF-8", standalone=True)
                package.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return output.getvalue()

    return Document([paragraph.block for paragraph in paragraphs], render, split="lines")


def _open(content: bytes) -> tuple[dict[str, bytes], dict[str, etree._Element]]:
    """Every file, and the trees of those with text. Strict files have other namespaces."""
    parser = etree.XMLParser(resolve_entities=False)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            # zipfile reads no more of a member than its header declares.
            if sum(member.file_size for member in package.infolist()) > LARGEST_UNPACKED:
                raise TooLarge(f"The file unpacks to more than {LARGEST_UNPACKED // 2**20} MiB.")
            files = {m.filename: package.open(m).read(m.file_size + 1) for m in package.infolist()}
        listed = etree.fromstring(files["[Content_Types].xml"], parser)
        names = [e.get("PartName", "")[1:] for e in listed if e.get("ContentType") in CONTENT_TYPES]
        trees = {name: etree.fromstring(files[name], parser) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, etree.Error) as error:
        raise InvalidRequest(
            f"The file is not a Word document, or is damaged or encrypted: {error}."
        ) from error
    if not trees:
        raise InvalidRequest("The file is a ZIP archive, but holds no Word document.")
    return files, trees

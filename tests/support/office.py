"""Small office files, made by the libraries that people make them with."""

import io
import zipfile

import docx
import openpyxl
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing",
        "fo": "xsl-fo-compatible", "svg": "svg-compatible",
    }.items()
)  # fmt: skip
ODF_BODIES = {"odt": "text", "ods": "spreadsheet", "odp": "presentation"}
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def packed(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data, zipfile.ZIP_STORED if name == "mimetype" else None, 1)
    return content.getvalue()


def unpacked(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def bare_word(body):
    """As the Open XML SDK writes it: no override names the main part, and its path is absolute."""
    schemas = "http://schemas.openxmlformats.org"
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return packed(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
            f'<Default Extension="xml" ContentType="{main}"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships">'
            f'<Relationship Id="r1" Target="/word/main.xml" Type="{schemas}/officeDocument/2006/'
            'relationships/officeDocument"/></Relationships>',
            "word/main.xml": f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>',
        }
    )


def word_file(lines):
    """Words between asterisks are bold."""
    document = docx.Document()
    for line in lines:
        paragraph = document.add_paragraph()
        for index, part in enumerate(line.split("*")):
            paragraph.add_run(part).bold = index % 2 == 1
    return saved(document)


def slides(lines):
    """Five lines to a slide, of which the first is its title."""
    deck = pptx.Presentation()
    for start in range(0, len(lines), 5):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = lines[start]
        slide.placeholders[1].text = "\n".join(lines[start + 1 : start + 5])
    return saved(deck)


def full_slide():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    paragraph = slide.shapes.title.text_frame.paragraphs[0]
    for text in "The ", "red", " car":
        run = paragraph.add_run()
        run.text, run.font.bold = text, text == "red" or None
    slide.notes_slide.notes_text_frame.text = "Speak slowly."
    table = slide.shapes.add_table(1, 2, Inches(1), Inches(2), Inches(8), Inches(1)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "The house", "12"
    data = CategoryChartData()
    data.categories = ["North", "South"]
    data.add_series("Sales", [1, 2])
    place = Inches(1), Inches(3), Inches(8), Inches(4)
    slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data)
    return saved(deck)


def workbook(rows, change=lambda book: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book)
    return saved(book)


def opendocument(kind, body, styles=""):
    media_type = f"application/vnd.oasis.opendocument.{(name := ODF_BODIES[kind])}"
    entry = '<m:file-entry m:full-path="{}" m:media-type="{}"/>'.format
    return packed(
        {
            "mimetype": media_type,
            "META-INF/manifest.xml": '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:'
            f'manifest:1.0">{entry("/", media_type)}{entry("content.xml", "text/xml")}'
            "</m:manifest>",
            "content.xml": f"<office:document-content {ODF_NAMESPACES}><office:automatic-styles>"
            f"{styles}</office:automatic-styles><office:body><office:{name}>{body}</office:{name}>"
            "</office:body></office:document-content>",
        }
    )


def open_sheet(rows):
    """A cell is a text, a formula, or else its own XML."""

    def cell(value):
        if value.startswith("="):
            return f"<table:table-cell table:formula='of:{value}'/>"
        typed = f'<table:table-cell office:value-type="string"><text:p>{value}</text:p>'
        return value if value.startswith("<") else f"{typed}</table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return opendocument("ods", f'<table:table table:name="Data">{body}</table:table>')


def book(body):
    def page(inside):
        return (
            '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops" '
            f'lang="en" xml:lang="en"><head><title>The dog</title></head>'
            f"<body>{inside}</body></html>"
        )

    return packed(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container version="1.0" xmlns="urn:oasis:names:tc:'
            'opendocument:xmlns:container"><rootfiles><rootfile full-path="book/package.opf" '
            'media-type="application/oebps-package+xml"/></rootfiles></container>',
            "book/package.opf": """<package xmlns="http://www.idpf.org/2007/opf" version="3.0"
                unique-identifier="id"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
                <dc:identifier id="id">urn:isbn:9780000000002</dc:identifier>
                <dc:title>The dog</dc:title><dc:creator>Ann Baker</dc:creator>
                <dc:language>en</dc:language>
                <meta property="dcterms:modified">2020-01-01T00:00:00Z</meta></metadata><manifest>
                <item id="a" href="part%20one.xhtml" media-type="application/xhtml+xml"/>
                <item id="n" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
                <item id="x" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>
                <spine toc="x"><itemref idref="a"/></spine></package>""",
            "book/part one.xhtml": page(body),
            "book/nav.xhtml": page(
                '<nav epub:type="toc"><ol><li><a href="part%20one.xhtml">The start</a>'
                "</li></ol></nav>"
            ),
            "book/toc.ncx": """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
                <head><meta name="dtb:uid" content="urn:isbn:9780000000002"/></head>
                <docTitle><text>The dog</text></docTitle><navMap><navPoint id="a"><navLabel>
                <text>The start</text></navLabel><content src="part%20one.xhtml"/></navPoint>
                </navMap></ncx>""",
        }
    )

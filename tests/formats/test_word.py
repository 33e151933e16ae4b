import io

import docx
import pytest
from lxml import etree

from tests.support import office
from tests.support.copying import say
from tests.support.files import rewritten, translated

W = f"{{{office.WORD}}}"
HEADING = "The history of the town"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def step(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def begin(code):
    return f"{step('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{step('separate')}"


def field(code, result):
    return begin(code) + run(result) + step("end")


def bookmark(inside, number=1):
    return f'<w:bookmarkStart w:id="{number}"/>{inside}<w:bookmarkEnd w:id="{number}"/>'


def body_of(content):
    return etree.fromstring(office.unpacked(content)["word/main.xml"])[0]


def outline(element):
    """Its texts, joined, and all else but runs."""
    name = etree.QName(element).localname
    if name in ("t", "instrText"):
        return element.text if name == "t" else f"{{{element.text}}}"
    inside = "".join(map(outline, element))
    if name in ("r", "rPr", "body"):
        return inside * (name != "rPr")
    return f"<{element.get(f'{W}fldCharType', name)}>{inside}" + f"</{name}>" * bool(len(element))


def test_formatting_lands_on_its_words(scripted):
    document = docx.Document(io.BytesIO(office.word_file(["I like the *re**d* car.\tThe dog"])))
    document.add_table(1, 1).cell(0, 0).text = "The house"
    document.sections[0].header.paragraphs[0].text = "The garden"
    content = translated(scripted, "a.docx", office.saved(document)).content

    found = docx.Document(io.BytesIO(content))
    assert [run.text for run in found.paragraphs[0].runs if run.bold] == [say("red")]
    assert found.paragraphs[0].text == say("I like the red car.\tThe dog")
    assert found.tables[0].cell(0, 0).text == say("The house")
    assert found.sections[0].header.paragraphs[0].text == say("The garden")


ENTRY = f"<w:hyperlink>{run(HEADING)}<w:r><w:tab/></w:r>{field('PAGEREF a', '2')}</w:hyperlink>"


@pytest.mark.parametrize(
    "inside",
    [
        run(HEADING),
        begin("TOC") + ENTRY + "</w:p><w:p>" + ENTRY + step("end"),
        run("See ") + begin("TOC") + ENTRY + "</w:p><w:p>" + step("end"),
        begin("TOC") + ENTRY + step("end"),
        run("See ") + field(r"REF a \h", HEADING) + run(" now."),
        run("See ") + f'<w:fldSimple w:instr="REF a">{run(HEADING)}</w:fldSimple>',
        run("See ") + field("HYPERLINK x", HEADING) + run(" now."),
        run("See ") + field(r"REF a \r", "Part B") + run(" now.") + field("DATE", "May 5"),
        run("See ") + bookmark(run(HEADING)) + run(" now."),
        "".join(f'<w:bookmarkStart w:id="{n}"/>' for n in range(300))
        + run(HEADING)
        + "".join(f'<w:bookmarkEnd w:id="{n}"/>' for n in range(300)),
        run("See ") + '<w:r><w:br w:type="page"/></w:r>' + run(HEADING),
    ],
    ids=range(11),
)
def test_only_the_words_change(scripted, inside):
    source = office.bare_word(f"<w:p>{inside}</w:p>")
    expected = outline(body_of(source))
    for words in HEADING, "See", "now":
        expected = expected.replace(words, say(words))
    assert outline(body_of(translated(scripted, "a.docx", source).content)) == expected


def test_a_right_to_left_target_turns_the_text_and_back():
    paragraph = '<w:p><w:pPr><w:keepNext/><w:jc w:val="left"/></w:pPr>' + run("Hi", "<w:b/>")
    source = office.bare_word(f"<w:tbl><w:tr><w:tc>{paragraph}</w:p></w:tc></w:tr></w:tbl>")
    arabic = "مرحبا بكم جميعا في New York اليوم"
    turned = rewritten("a.docx", source, {"Hi": arabic}, "ar")

    body = body_of(turned)
    assert body.find(f"{W}tbl/{W}tblPr/{W}bidiVisual") is not None
    assert outline(body.find(f".//{W}pPr")) == "<pPr><keepNext><bidi><jc></pPr>"
    assert [("".join(map(outline, r[0])), r[1].text) for r in body.iter(f"{W}r")] == [
        ("<b><bCs><rtl>", "مرحبا بكم جميعا في "),
        ("<b><bCs>", "New York"),
        ("<b><bCs><rtl>", " اليوم"),
    ]
    back = body_of(rewritten("a.docx", turned, {arabic: "Hi"}, "en"))
    assert not list(back.iter(f"{W}bidi", f"{W}rtl", f"{W}bidiVisual"))


def test_a_translation_stays_text():
    source = office.bare_word(f"<w:p>{run('Hi')}</w:p>")
    found = body_of(rewritten("a.docx", source, {"Hi": "</w:t>&\x01"}))
    assert found.findtext(f".//{W}t") == "</w:t>&"

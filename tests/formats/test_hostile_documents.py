"""Whatever a document holds, reading it is bounded, and ends in a result or a clear error."""

import contextlib
import copy
import io
import zipfile
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from attendo.core.errors import Cancelled, InvalidRequest, TooLarge
from attendo.formats import budget
from attendo.formats.office.areas import parse_area
from attendo.formats.office.formulas import Formulas
from tests.support import office
from tests.support.costly_files import BEGIN, COSTLY, END, RUN, TIMING
from tests.support.files import read, translated

FIELD = f"{BEGIN}<w:r><w:instrText>REF a</w:instrText></w:r>{BEGIN.replace('begin', 'separate')}"
SAMPLES = {
    "docx": lambda: office.bare_word(
        f'<w:p><w:bookmarkStart w:id="1"/>{RUN}<w:bookmarkEnd w:id="1"/>{FIELD}{RUN}{END}'
        f"<w:hyperlink><w:r><w:rPr><w:b/></w:rPr><w:t>b</w:t><w:tab/></w:r></w:hyperlink></w:p>"
    ),
    "pptx": office.full_slide,
    "xlsx": lambda: office.workbook([["The dog", 1, '=COUNTIF(A:A,"a")&A2'], ["The cat"]]),
    "ods": lambda: office.open_sheet(
        [["The <text:span>dog</text:span><text:s text:c='2'/>", "=LEN([.A2])"], ["The cat"]]
    ),
    "epub": lambda: office.book("<p>The <b>dog</b></p>"),
}
ODD_VALUES = st.sampled_from(["", "0", "-1", "²", "9" * 5000, "A0:", "../..", "\\", "end", "s"])


@cache
def sample(kind):
    return SAMPLES[kind]()


def changed(content):
    return [
        f"{p}é<" if isinstance(p, str) else replace(p, content=changed(p.content)) for p in content
    ]


def read_and_write(name, content, target="he"):
    with contextlib.suppress(InvalidRequest), budget.limited(200_000, lambda: None):
        document = read(name, content, target)
        for block in document.blocks:
            block.content = changed(block.content)
        return document.render()
    return None


@pytest.mark.parametrize("name", sorted(COSTLY.keys() - {"zeros.docx", "quotes.csv"}))
def test_structure_spends_the_budget(name):
    with pytest.raises(TooLarge), budget.limited(2000, lambda: None):
        read(name, COSTLY[name](40_000))


def test_unpacked_size_has_a_cap():
    content = bytearray(office.packed({"zeros": "0"}))
    size = content.rindex(b"PK\1\2") + 24
    content[size : size + 4] = (101 * 2**20).to_bytes(4, "little")
    with pytest.raises(TooLarge, match="unpacks"):
        read("a.docx", bytes(content))


def test_a_compression_that_cannot_be_bounded_is_refused():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("_rels/.rels", "")
    with pytest.raises(InvalidRequest, match="compressed in a way"):
        read("a.docx", content.getvalue())


def test_an_entity_is_neither_fetched_nor_expanded(tmp_path):
    (tmp_path / "secret").write_text("private")
    members = office.unpacked(office.bare_word("<w:p><w:r><w:t>Hi &a;&b;</w:t></w:r></w:p>"))
    entities = f'<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY b "more">'
    members["word/main.xml"] = f"<!DOCTYPE d [{entities}]>".encode() + members["word/main.xml"]
    assert [block.text for block in read("a.docx", office.packed(members)).blocks] == ["Hi "]


@pytest.mark.parametrize("name", ["paragraphs.docx", "strings.xlsx", "rows.csv", "cues.srt"])
def test_a_cancelled_reader_stops_midway(name):
    checks = iter(range(20))

    def raise_if_cancelled():
        if next(checks, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled), budget.limited(10**9, raise_if_cancelled):
        read(name, COSTLY[name](20_000))


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=15)
@given(st.data())
def test_any_tree(kind, data):
    members = office.unpacked(sample(kind))
    unread = "Layout", "theme", "docProps", "Content_Types", ".bin", ".xlsx", "mimetype", "Props"
    name = data.draw(st.sampled_from([m for m in members if not any(u in m for u in unread)]))
    root = etree.fromstring(members[name])
    for _ in range(data.draw(st.integers(1, 6))):
        one, other = (data.draw(st.sampled_from(list(root.iter("*")))) for _ in range(2))
        match data.draw(st.integers(0, 4)):
            case 0 if one is not root:
                one.getparent().remove(one)
            case 1:
                one.append(copy.deepcopy(other))
            case 2 if one.attrib:
                one.set(data.draw(st.sampled_from(one.keys())), data.draw(ODD_VALUES))
            case 3:
                one.text = data.draw(ODD_VALUES)
            case _:
                one.insert(0, etree.Comment("a"))
                one.tag = other.tag
    if written := read_and_write(
        f"a.{kind}", office.packed(members | {name: etree.tostring(root)})
    ):
        etree.fromstring(office.unpacked(written)[name])


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_archive(damage):
    content = bytearray(sample("docx"))
    for place, value in damage:
        content[-place % len(content)] = value
    if written := read_and_write("a.docx", bytes(content)):
        assert zipfile.ZipFile(io.BytesIO(written)).testzip() is None


def texts_of(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


@settings(max_examples=60)
@given(texts_of(*"\"'()[]{},:!$&=<>#@ 1A", "SUM(", "VLOOKUP(", "COUNTIF(", "A1", "name", "ſ"))
def test_any_formula(formula):
    formulas = Formulas()
    formulas.define("name", formula)
    formulas.add(f"LEN(A1)+{formula}", "s")
    assert "hi" in formulas.needed([(parse_area("A1", "s"), "Hi")])


@settings(max_examples=60)
@given(texts_of(*'",;\t\r\n =', "dog", "1", "sep=", "]", "^"))
def test_any_table_is_written_back_as_it_was(text):
    with contextlib.suppress(InvalidRequest):
        assert read("a.csv", text).render().decode() == text


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@settings(max_examples=40)
@given(
    texts_of(*"\n -.[]()♪<{\\", "\n\n" + TIMING, "<i>", "</i>", r"\N", "The dog ", "&#32;", "\xa0")
)
def test_any_cues_keep_their_timings(scripted, kind, text):
    with contextlib.suppress(InvalidRequest):
        found = translated(scripted, f"a.{kind}", f"WEBVTT\n\n{TIMING}{text}").content.decode()
        assert found.count(TIMING.strip()) == 1 + text.count(TIMING)
        assert found.count("<i>") >= text.count("<i>")

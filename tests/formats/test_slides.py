import io

import openpyxl
import pptx
import pytest
from lxml import etree

from tests.support import office
from tests.support.copying import say
from tests.support.files import read, rewritten, translated


def first_slide(content):
    return pptx.Presentation(io.BytesIO(content)).slides[0]


def test_notes_tables_and_charts_are_translated(scripted):
    slide = first_slide(translated(scripted, "a.pptx", office.full_slide()).content)
    title, table, chart = slide.shapes
    assert [(run.text, run.font.bold) for run in title.text_frame.paragraphs[0].runs] == [
        (say("The "), None),
        (say("red"), True),
        (say(" car"), None),
    ]
    assert slide.notes_slide.notes_text_frame.text == say("Speak slowly.")
    assert [cell.text for cell in table.table.iter_cells()] == [say("The house"), "12"]
    (plot,) = chart.chart.plots
    assert [plot.series[0].name, *plot.categories] == say("Sales North South").split()
    data = openpyxl.load_workbook(io.BytesIO(chart.chart.part.chart_workbook.xlsx_part.blob))
    assert list(data.active.values)[:2] == [(None, say("Sales")), (say("North"), 1)]


def test_a_block_knows_its_slide():
    blocks = read("a.pptx", office.slides(["The dog"] * 6)).blocks
    assert [block.place for block in blocks] == ["slide 1"] * 5 + ["slide 2"]


@pytest.mark.parametrize(("words", "scales"), [(4, [None]), (20, range(50_000, 90_000))])
def test_text_shrinks_only_if_it_outgrows_its_box(words, scales):
    content = rewritten("a.pptx", office.slides(["The dog"]), {"The dog": "Hund " * words})
    found = first_slide(content).shapes.title.element.xpath(".//a:normAutofit/@fontScale")
    assert (int(found[0]) if found else None) in scales


def test_a_right_to_left_target_turns_what_slides_inherit():
    content = rewritten("a.pptx", office.slides(["The dog", "Hi"]), {"Hi": "שלום לכולם"}, "he")
    slide = first_slide(content)
    assert set(slide.element.xpath(".//a:p/a:pPr/@rtl")) == {"1"}
    (level,) = slide.slide_layout.slide_master.element.xpath(".//p:bodyStyle/a:lvl1pPr")
    assert (level.get("rtl"), level.get("algn")) == ("1", "r")


def test_an_open_slide_is_told_to_shrink_what_grew():
    frame = '<draw:frame draw:style-name="{}"><draw:text-box><text:p>{}</text:p></draw:text-box>'
    frames = "".join(f"{frame.format(*each)}</draw:frame>" for each in [("a", "Dog"), ("b", "Cat")])
    styles = '<style:style style:name="a"/><style:style style:name="b"/>'
    source = office.opendocument("odp", f"<draw:page>{frames}</draw:page>", styles)
    content = office.unpacked(rewritten("a.odp", source, {"Dog": "Der Hund"}))["content.xml"]
    root = etree.fromstring(content)
    assert root.xpath("//*[*/@style:shrink-to-fit='true']/@style:name", namespaces=root.nsmap) == [
        "a"
    ]

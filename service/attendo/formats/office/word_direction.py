"""Turns a Word part to be read from the right, or from the left."""

import copy

import regex

from attendo.formats.office.elements import XML_SPACE, Element, beside, ensure, name_of, remove
from attendo.formats.office.reading import RIGHT_TO_LEFT_LETTER


def _before(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Word refuses properties that are out of the schema's order, so each has those that precede it.
BEFORE_PARAGRAPH_BIDI = _before(
    "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr "
    "shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE "
    "autoSpaceDN"
)
BEFORE_SECTION_BIDI = _before(
    "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders "
    "lnNumType pgNumType cols formProt vAlign noEndnote titlePg textDirection"
)
BEFORE_TABLE_BIDI = _before("tblStyle tblpPr tblOverlap")
BEFORE_RUN_RTL = _before(
    "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof "
    "snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd "
    "fitText vertAlign"
)

# Matches "New York 2" among Arabic. In a run marked as right to left, its words would be swapped.
_LEFT_TO_RIGHT = regex.compile(r"(\p{bc=L}(?:[^\p{bc=R}\p{bc=AL}]*[\p{bc=L}\d])?)")


def set_direction(root: Element, right_to_left: bool) -> None:
    for old in list(root.iter(*(beside(root, name) for name in ("bidi", "bidiVisual", "rtl")))):
        remove(old)
    if not right_to_left:
        return
    for paragraph in root.iter(beside(root, "p")):
        ensure(ensure(paragraph, "pPr"), "bidi", BEFORE_PARAGRAPH_BIDI)
    for section in root.iter(beside(root, "sectPr")):
        ensure(section, "bidi", BEFORE_SECTION_BIDI)
    for table in root.iter(beside(root, "tbl")):
        ensure(ensure(table, "tblPr"), "bidiVisual", BEFORE_TABLE_BIDI)
    for run in list(root.iterdescendants(beside(root, "r"))):
        texts = run.iterchildren(beside(root, "t"))
        if found := [text for text in texts if RIGHT_TO_LEFT_LETTER.search(text.text or "")]:
            _mark_run(run, found[0])
    # Right-to-left letters take their weight, slant and size from a second set of properties.
    for usual in list(root.iter(*(beside(root, name) for name in ("b", "i", "sz")))):
        if (properties := usual.getparent()) is not None and name_of(properties) == "rPr":
            twin = ensure(properties, f"{name_of(usual)}Cs", [name_of(usual)])
            twin.attrib.clear()
            twin.attrib.update(usual.items())


def _mark_run(run: Element, text: Element) -> None:
    """A run that holds only this text is divided where the direction changes."""
    if any(child is not text and name_of(child) != "rPr" for child in run):
        ensure(ensure(run, "rPr"), "rtl", BEFORE_RUN_RTL)
        return
    text.set(XML_SPACE, "preserve")
    for index, piece in enumerate(_LEFT_TO_RIGHT.split(text.text or "")):
        if piece:
            text.text = piece
            run.addprevious(part := copy.copy(run))
            if index % 2 == 0:
                ensure(ensure(part, "rPr"), "rtl", BEFORE_RUN_RTL)
    remove(run)

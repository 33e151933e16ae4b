"""Real documents and subtitles, translated into Portuguese and opened by other readers.

With --programs, epubcheck checks the books, and LibreOffice recalculates the spreadsheets.
"""

import csv
import io
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import docx
import lxml.etree
import odf.opendocument
import openpyxl
import pptx
import srt
import webvtt

from attendo import Translator
from benchmarks import data
from tests.support.office import unpacked

OPENERS = {".pptx": pptx.Presentation, ".xlsx": openpyxl.load_workbook, ".docx": docx.Document}
OPENERS |= dict.fromkeys([".odt", ".odp", ".ods"], odf.opendocument.load)
KINDS = [*OPENERS, ".epub", ".csv", ".srt", ".vtt"]
EPUBCHECK = "/usr/share/java/epubcheck.jar"  # Debian's
REMADE = {"r", "t", "span", "s", "proofErr", "lastRenderedPageBreak"}
FITTING = {"normAutofit", "spAutoFit", "noAutofit", "graphic-properties"}


def package_structure(content):
    """Each part's elements, but for runs, which are divided and merged, and a box's fitting."""
    kept = Counter()
    for name, part in unpacked(content).items():
        kept[name] = 1
        if part and name.endswith((".xml", ".rels", ".xhtml", ".opf", ".ncx")):
            root = lxml.etree.fromstring(part)
            lxml.etree.strip_elements(root, "{*}rPr")
            tags = (lxml.etree.QName(element).localname for element in root.iter("*"))
            ignored = () if name.endswith(".xhtml") else REMADE | FITTING
            kept.update((name, tag) for tag in tags if tag not in ignored)
    return kept


def structure(suffix, content):
    if suffix in OPENERS and b"purl.oclc.org" not in unpacked(content).get("_rels/.rels", b""):
        OPENERS[suffix](io.BytesIO(content))  # none of them opens a strict file
    if suffix in (*OPENERS, ".epub"):
        return package_structure(content)
    text = content.decode("utf-8-sig")
    if suffix == ".csv":
        return [len(row) for row in csv.reader(io.StringIO(text, newline=""))]
    cues = srt.parse(text) if suffix == ".srt" else webvtt.from_string(text).captions
    return [(cue.start, cue.end) for cue in cues], set(re.findall(r"<[^>]+>", text))


def longest_line(path):
    lines = re.sub(r"<[^>]+>", "", path.read_text()).splitlines()
    return max(42, *(len(line) for line in lines if "-->" not in line))


def epubcheck(path):
    result = subprocess.run(["java", "-jar", EPUBCHECK, path], capture_output=True, text=True)
    assert "Messages:" in result.stdout, result.stderr
    return Counter(re.findall(r"^(?:FATAL|ERROR|WARNING)\(\S+\)", result.stderr, re.MULTILINE))


def recalculated(path):
    """Each formula's value. The stored ones are dropped first, so that it has to be worked out."""
    with tempfile.TemporaryDirectory() as folder:

        def convert(file, into):
            profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
            command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir"]
            subprocess.run([*command, Path(folder, into), file], check=True, capture_output=True)
            return Path(folder, into, f"{file.stem}.xlsx")

        book = openpyxl.load_workbook(path if path.suffix == ".xlsx" else convert(path, "first"))
        book.save(bare := Path(folder, "bare.xlsx"))
        values = openpyxl.load_workbook(convert(bare, "second"), data_only=True)
    cells = ((sheet.title, cell) for sheet in book for row in sheet for cell in row)
    return [values[name][cell.coordinate].value for name, cell in cells if cell.data_type == "f"]


def faults(path, output, programs):
    if structure(path.suffix, path.read_bytes()) != structure(path.suffix, output.read_bytes()):
        yield "structure"
    if path.suffix in (".srt", ".vtt") and longest_line(output) > longest_line(path):
        yield "longer lines"
    if programs and path.suffix == ".epub" and epubcheck(output) - epubcheck(path):
        yield "epubcheck"
    if programs and path.suffix in (".xlsx", ".ods") and recalculated(path) != recalculated(output):
        yield "values"


def main():
    parser = data.parser(__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="instead of the public data's")
    parser.add_argument("--output", help="a folder in which to keep the translations")
    parser.add_argument("--programs", action="store_true")
    given = parser.parse_args()
    paths = given.files or sorted(p for p in given.data.glob("files/*/*") if p.suffix in KINDS)
    failed = 0
    with (
        Translator(mirror=str(given.data / "firefox")) as t,
        tempfile.TemporaryDirectory() as folder,
    ):
        for path in paths:
            output = Path(given.output or folder, path.name)
            t.translate_file(path, output, source="en", target="pt")
            if found := list(faults(path, output, given.programs)):
                failed += 1
                print(f"{path.name}: {', '.join(found)}")
    print(f"{len(paths) - failed} of {len(paths)} files pass")


if __name__ == "__main__":
    main()

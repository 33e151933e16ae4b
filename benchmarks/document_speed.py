"""Each format's speed, as a share of the same sentences' as plain text. It compares CPU time."""

import csv
import io
import textwrap
import time
from html import escape

import srt

from attendo import Translator
from benchmarks import data
from tests.support import office
from tests.support.files import translated


def subtitles(lines):
    """A sentence runs over as many cues as it needs, of two lines each."""
    wrapped = (textwrap.wrap(line, 42, break_on_hyphens=False) for line in lines)
    texts = ["\n".join(rows[n : n + 2]) for rows in wrapped for n in range(0, len(rows), 2)]
    times = [srt.timedelta(seconds=3 * n) for n in range(len(texts) + 1)]
    return srt.compose(map(srt.Subtitle, range(len(texts)), times, times[1:], texts))


def files(lines):
    def each(tag):
        return "".join(f"<{tag}>{escape(line)}</{tag}>" for line in lines)

    csv.writer(table := io.StringIO()).writerows(enumerate(lines))
    frame = f"<draw:frame><draw:text-box>{each('text:p')}</draw:text-box></draw:frame>"
    return {
        "docx": office.word_file(lines),
        "pptx": office.slides(lines),
        "xlsx": office.workbook(enumerate(lines)),
        "odt": office.opendocument("odt", each("text:p")),
        "odp": office.opendocument("odp", f"<draw:page>{frame}</draw:page>"),
        "ods": office.open_sheet([escape(line)] for line in lines),
        "epub": office.book(each("p")),
        "csv": table.getvalue(),
        "srt": subtitles(lines),
        "vtt": f"WEBVTT\n\n{subtitles(lines)}",
    }


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--sentences", type=int, default=200)
    parser.add_argument("kinds", nargs="*")
    given = parser.parse_args()
    lines = data.read_lines(given.data / "ntrex" / "eng.txt")[: given.sentences]
    with Translator(mirror=str(given.data / "firefox"), cache_size=0, threads=1) as translator:

        def seconds(kind, content):
            start = time.process_time()
            translated(translator, f"file.{kind}", content, target="pt")
            return time.process_time() - start

        for kind, content in files(lines).items():
            if kind in (given.kinds or [kind]):
                rounds = [(seconds("txt", "\n".join(lines)), seconds(kind, content)) for _ in "123"]
                plain, own = map(min, zip(*rounds, strict=True))
                print(f"{kind:5} {plain / own:4.0%}   {len(lines) / own:.0f} sentences a second")


if __name__ == "__main__":
    main()

"""Times each feature through each interface, on a small input and on one ten times as large.

Each figure is a multiple of the time that the same text takes as plain text through Python.
"""

import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from attendo import Translator
from benchmarks import data
from benchmarks.speed import row, timed
from tests.support.office import word_file
from tests.support.process import BIN, Server

PAIR = {"source": "en", "target": "de"}
TERMS = {f"term{number} word": f"Begriff{number}" for number in range(10_000)}


def marked(lines, opening, closing):
    split = (line.replace("&", "and").replace("<", "").split(" ") for line in lines)
    return [" ".join([*w[:1], f"{opening}{' '.join(w[1:3])}{closing}", *w[3:]]) for w in split]


def requests(lines):
    text = "\n".join(lines)
    tagged = "".join(f"<p>{line}</p>" for line in marked(lines, "<b>", "</b>"))
    return {
        "plain": {"text": text},
        "detection": {"text": lines, "source": "auto"},
        "alignment": {"text": text, "alignment": True},
        "attention": {"text": text, "attention": True},
        "10,000 terms": {"text": text, "glossary": TERMS},
        "html": {"text": tagged, "format": "html"},
        "xml": {"text": tagged, "format": "xml"},
        "markdown": {"text": "\n\n".join(marked(lines, "**", "**")), "format": "markdown"},
    }


def files(lines):
    timing = "00:00:01,000 --> 00:00:02,000"
    cues = "".join(f"{n}\n{timing}\n{cue}\n\n" for n, cue in enumerate(marked(lines, "\n", "")))
    entries = (f'msgid {json.dumps(line, ensure_ascii=False)}\nmsgstr ""\n\n' for line in lines)
    return {
        "file.txt": "\n".join(lines),
        "file.srt": cues,
        "file.vtt": f"WEBVTT\n\n{cues.replace(',000', '.000')}",
        "file.json": json.dumps(dict(enumerate(lines))),
        "file.po": "".join(entries),
        "file.docx": word_file(lines),
        "bold.docx": word_file(marked(lines, "*", "*")),
    }


def trials(translator, server, model, lines, folder):
    """Each feature and interface, with a function that uses it."""

    def post(path, **given):
        return lambda: server.client.post(path, **given).raise_for_status()

    for name, request in requests(lines).items():
        yield name, "Python", partial(translator.translate, **PAIR | request)
        yield name, "HTTP", post("/v1/translate", json=PAIR | request)
    yield "stream", "HTTP", post("/v1/translate/stream", json=PAIR | {"text": lines})
    yield "LibreTranslate", "HTTP", post("/translate", json=PAIR | {"q": lines})
    deepl = {"text": lines, "source_lang": "EN", "target_lang": "DE"}
    yield "DeepL", "HTTP", post("/v2/translate", json=deepl)
    for name, content in files(lines).items():
        yield name, "HTTP", post("/v1/files", data=PAIR, files={"file": (name, content)})
    (path := Path(folder, f"{len(lines)}.txt")).write_text("\n".join(lines))
    command = [BIN / "attendo", "translate", "--model", model, "--source=en", "--target=de", path]
    yield "file.txt", "CLI", partial(subprocess.check_output, command)


def multiples(trials, rounds):
    """Each trial takes turns with the first, since the machine's speed drifts."""
    plain = trials[0][2]
    return [
        median(timed(work)[0] / timed(plain)[0] for _ in range(rounds)) for _, _, work in trials
    ]


def first_event(server, text):
    start = time.perf_counter()
    with server.client.stream("POST", "/v1/translate/stream", json=PAIR | {"text": text}) as answer:
        next(answer.iter_lines())
        return time.perf_counter() - start


def main():
    given = data.parser(__doc__).parse_args()
    lines = data.read_lines(given.data / "ntrex" / "eng.txt")
    with (
        Translator(given.model, cache_size=0) as translator,
        Server("--model", given.model, "--cache-size", 0) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        warming, small, large = (
            list(trials(translator, server, given.model, lines[:size], folder))
            for size in (3, 20, 200)
        )
        multiples(warming, 1)  # loads what is lazy
        columns = multiples(small, 7), multiples(large, 3)
        row("Feature", "Interface", "20 sentences", "200 sentences")
        for (name, interface, _), *ratios in zip(small, *columns, strict=True):
            row(name, interface, *(f"{ratio:.2f}×" for ratio in ratios))
        alone, long = first_event(server, lines[0]), first_event(server, "\n".join(lines[:700]))
        print(f"First streamed sentence: {alone:.2f} s alone, {long:.2f} s of 700")
    print(f"attendo --help: {timed(subprocess.check_output, [BIN / 'attendo', '--help'])[0]:.2f} s")


if __name__ == "__main__":
    main()

"""Times each feature through each interface, on a small input and on one ten times as large.

Each figure is a multiple of the time that the same text takes as plain text through Python.
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from attendo import Translator
from benchmarks import data
from benchmarks.process import BIN, Server
from benchmarks.speed import row, timed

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
    return {
        "txt": "\n".join(lines),
        "srt": "".join(
            f"{n}\n{timing}\n{cue}\n\n" for n, cue in enumerate(marked(lines, "\n", ""))
        ),
        "json": json.dumps(dict(enumerate(lines))),
        "po": "".join(f'msgid {json.dumps(t, ensure_ascii=False)}\nmsgstr ""\n\n' for t in lines),
    }


def measure(translator, server, model, lines, folder):
    """Seconds, by feature and interface."""

    def post(path, **given):
        return timed(lambda: server.client.post(path, **given).raise_for_status())[0]

    for name, request in requests(lines).items():
        yield name, "Python", timed(lambda: translator.translate(**PAIR | request))[0]  # noqa: B023
        yield name, "HTTP", post("/v1/translate", json=PAIR | request)
    yield "stream", "HTTP", post("/v1/translate/stream", json=PAIR | {"text": lines})
    yield "LibreTranslate", "HTTP", post("/translate", json=PAIR | {"q": lines})
    yield (
        "DeepL",
        "HTTP",
        post("/v2/translate", json={"text": lines, "source_lang": "EN", "target_lang": "DE"}),
    )
    for suffix, content in files(lines).items():
        (path := Path(folder, f"file.{suffix}")).write_text(content)
        yield (
            f".{suffix}",
            "HTTP",
            post("/v1/files", data=PAIR, files={"file": (path.name, content)}),
        )
    command = [BIN / "attendo", "translate", "--model", model, "--source=en", "--target=de"]
    yield ".txt", "CLI", timed(subprocess.check_output, [*command, Path(folder, "file.txt")])[0]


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
        list(measure(translator, server, given.model, lines[:3], folder))  # loads what is lazy
        sizes = [
            list(measure(translator, server, given.model, lines[:n], folder)) for n in (20, 200)
        ]
        row(
            "Feature",
            "Interface",
            *(f"{s[0][2]:.2f} s for {n}" for s, n in zip(sizes, (20, 200), strict=True)),
        )
        for results in zip(*sizes, strict=True):
            ratios = (f"{r[2] / size[0][2]:.2f}×" for r, size in zip(results, sizes, strict=True))
            row(*results[0][:2], *ratios)
        alone, long = first_event(server, lines[0]), first_event(server, "\n".join(lines[:700]))
        print(f"First streamed sentence: {alone:.2f} s alone, {long:.2f} s of 700")
    print(f"attendo --help: {timed(subprocess.check_output, [BIN / 'attendo', '--help'])[0]:.2f} s")


if __name__ == "__main__":
    main()

"""What fine-tuning en-pt on programs' messages gains on other programs, and loses on news.

`--write FOLDER` turns the installed gettext catalogs into PO files to train on, but for the
packages that are held out. Otherwise each `--model` is scored, through HTTP.
"""

import argparse
import os
from pathlib import Path

import polib
import psutil

from benchmarks import data
from benchmarks.speed import row, through_http
from tests.support.process import Server

HELD_OUT = "apt", "libapt", "python-apt", "tar", "wget", "gst", "systemd"
"""How their catalogs' names begin."""


def read_catalogs(folder):
    """For training and for testing, by name. Lists of countries and languages are no messages."""
    paths = (path for path in sorted(folder.glob("*.mo")) if not path.name.startswith("iso_"))
    parts = {}, {}
    for path in paths:
        parts[path.name.startswith(HELD_OUT)][path.stem] = polib.mofile(path)
    return parts


def write_training(catalogs, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, catalog in catalogs.items():
        catalog.encoding = "utf-8"
        catalog.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
        catalog.save_as_pofile(folder / f"{name}.po")


def messages(catalogs):
    entries = (entry for catalog in catalogs.values() for entry in catalog if entry.msgstr)
    return {" ".join(entry.msgid.split()): " ".join(entry.msgstr.split()) for entry in entries}


def score(model, corpora):
    with Server("--model", model, "--cache-size", 0) as server:
        process, cells = psutil.Process(server.process.pid), []
        for corpus in corpora:
            before = sum(process.cpu_times()[:2])
            translations = through_http(server, "pt", 1, corpus.sources)
            seconds = sum(process.cpu_times()[:2]) - before
            words = sum(len(source.split()) for source in corpus.sources)
            cells += f"{corpus.bleu(translations):.1f}", f"{words / seconds:,.0f}"
        (served,) = server.client.get("/v1/models").json()["models"]
    row(model, served["precision"], served["licence"], *cells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalogs", type=Path, default="/usr/share/locale/pt_BR/LC_MESSAGES")
    parser.add_argument("--data", type=Path, default=os.environ.get("ATTENDO_DATA"))
    parser.add_argument("--write", type=Path)
    parser.add_argument("--model", nargs="+", default=[])
    given = parser.parse_args()
    training, held_out = read_catalogs(given.catalogs)
    if given.write:
        write_training(training, given.write)
        return
    seen = messages(training)
    test = {source: text for source, text in messages(held_out).items() if source not in seen}
    news = (data.read_lines(given.data / "ntrex" / name) for name in ("eng.txt", "por.txt"))
    corpora = [
        data.Corpus("messages", "pt", list(test), list(test.values())),
        data.Corpus("NTREX", "pt", *news),
    ]
    columns = [(f"{c.name} ({len(c.sources):,}), BLEU", "Words per CPU second") for c in corpora]
    row("Model", "Precision", "Licence", *(name for both in columns for name in both))
    for model in given.model:
        score(model, corpora)


if __name__ == "__main__":
    main()

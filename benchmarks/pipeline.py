"""What the text pipeline costs without the model, on news and on awkward input of two sizes."""

import time
from contextlib import suppress
from unittest.mock import patch

from attendo import Translator
from attendo.core.errors import InvalidRequest
from attendo.engine.queue import TaskQueue
from attendo.engine.search import Hypothesis
from benchmarks import data
from benchmarks.speed import row

AWKWARD = {
    "text": [
        "a",
        "{n} and ",
        "([{<",
        "word ",
        "A. ",
        "a.",
        "%",
        "a/",
        "a@",
        "é",
        "東",
        "1,",
        "AB ",
        "5 m ",
        "£1,000 ",
        '"a" ',
        "me. A ",
        "[A",
        "\n",
    ],
    "html": ["<", "<a ", "<a>b c</a> ", "<!--x>", "&", "a<br>", "<p>a b", '<i title="a'],
    "xml": ["<g>b c</g> ", "a <x/> ", "&amp;"],
    "markdown": ["*a ", "[", "`a` b ", "**a** b ", "- a\n", "[a](", "|a", "<"],
}
SIZES = 3000, 30_000


def cpu_seconds(translator, text, target, **options):
    start = time.process_time()
    with suppress(InvalidRequest):
        translator.translate(text, source="en", target=target, **options)
    return time.process_time() - start


def answering_at_once(translator, target):
    """The model's place is taken by one that writes a word for each source token."""
    (direction,) = translator.router.route("en", target).directions
    words = direction.model.target_tokenizer.encode(
        "Das ist ein Haus mit einem Garten und der Tür für die Stadt"
    )

    def add(_, client, tasks, **__):
        for task in tasks:
            length = len(task.source) - len(direction.frame.before_source)
            tokens = (*(words * length)[:length], task.options.end_token)
            client.inbox.put((task, [Hypothesis(tokens, -1.0, -1.0)]))

    return patch.object(TaskQueue, "add", add)


def main():
    parser = data.parser(__doc__)
    parser.set_defaults(model=None)
    parser.add_argument("--target", default="pt")
    parser.add_argument("--awkward", action="store_true", help="also time the awkward input")
    given = parser.parse_args()
    news, target = data.load(given.data, data.NEWS[0], 500).sources, given.target
    with Translator(given.model, threads=1, cache_size=10_000) as translator:
        cpu_seconds(translator, "The location was dreadful, or so they said.", target)
        whole = cpu_seconds(translator, news, target)
        cached = min(cpu_seconds(translator, news, target) for _ in range(3))  # all but decoding
        row("CPU time for a news sentence", "In all", "Without decoding")
        row(f"en-{target}", *(f"{1000 * each / len(news):.2f} ms" for each in (whole, cached)))
        term = {"word " * 39 + "term": "x"}
        seconds = cpu_seconds(translator, " ".join(news), target, glossary=term)
        row("With a glossary term of 200 characters", f"{1000 * seconds / len(news):.2f} ms")
        if not given.awkward:
            return
        row("Format", "Repeated", *(f"{size:,} characters" for size in SIZES))
        with answering_at_once(translator, target):
            for form, units in AWKWARD.items():
                for unit in units:
                    texts = (f"See {unit * (size // len(unit))} now." for size in SIZES)
                    times = (cpu_seconds(translator, text, target, format=form) for text in texts)
                    row(form, repr(unit), *(f"{seconds:.2f} s" for seconds in times))


if __name__ == "__main__":
    main()

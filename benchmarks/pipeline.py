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
        "\n",
    ],
    "html": ["<", "<a ", "<a>b c</a> ", "<!--x>", "&", "a<br>", "<p>a b", '<i title="a'],
    "xml": ["<g>b c</g> ", "a <x/> ", "&amp;"],
    "markdown": ["*a ", "[", "`a` b ", "**a** b ", "- a\n", "[a](", "|a", "<"],
}
SIZES = 10_000, 100_000


def cpu_seconds(translator, text, **options):
    start = time.process_time()
    with suppress(InvalidRequest):
        translator.translate(text, source="en", target="de", **options)
    return time.process_time() - start


def answering_at_once(translator):
    """The model's place is taken by one that writes a German word for each source token."""
    (direction,) = translator.router.route("en", "de").directions
    words = direction.model.target_tokenizer.encode(
        "Das ist ein Haus mit einem Garten und der Tür für die Stadt"
    )

    def add(_, client, tasks):
        for task in tasks:
            length = len(task.source) - len(direction.frame.before_source)
            tokens = (*(words * length)[:length], task.options.end_token)
            client.inbox.put((task, [Hypothesis(tokens, -1.0, -1.0)]))

    return patch.object(TaskQueue, "add", add)


def main():
    given = data.parser(__doc__).parse_args()
    news = data.load(given.data, data.NEWS[0], 300).sources
    with Translator(given.model) as translator:
        whole = cpu_seconds(translator, news)
        cached = cpu_seconds(translator, news)  # everything but the model
        print(f"News: the pipeline takes {cached / (whole - cached):.1%} of the model's CPU time")
        row("Format", "Repeated", *(f"{size:,} characters" for size in SIZES))
        with answering_at_once(translator):
            for form, units in AWKWARD.items():
                for unit in units:
                    texts = (f"See {unit * (size // len(unit))} now." for size in SIZES)
                    times = (cpu_seconds(translator, text, format=form) for text in texts)
                    row(form, repr(unit), *(f"{seconds:.2f} s" for seconds in times))


if __name__ == "__main__":
    main()

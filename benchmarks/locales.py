"""What reading costs for locale files that are made to be costly, and for a large ordinary one.

python -m benchmarks.locales
"""

import json
import resource
import time
from multiprocessing import get_context

from attendo.core.errors import InvalidRequest
from attendo.formats import budget
from attendo.formats.registry import read_file
from attendo.formats.source import FileRequest
from attendo.settings import Settings


def nested(depth: int, text: str) -> str:
    return json.dumps(["{n, plural, other {" * depth + text + "}}" * depth])


def aliases() -> str:
    levels = (f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(90))
    return "en:\n  a0: &a0 Car\n" + "".join(levels)


CASES = {
    "A million empty strings": ("a.json", lambda: json.dumps([""] * 10**6)),
    "150,000 short strings": ("a.json", lambda: json.dumps(["Go"] * 150_000)),
    "380 kB of nested plurals": ("a.json", lambda: nested(18_000, "Cars")),
    "380 kB in 90 levels of plurals": ("a.json", lambda: nested(90, "A car. " * 54_000)),
    "A word in 90 levels of plurals": ("a.json", lambda: nested(90, "Cars")),
    "A message of a million placeholders": ("a.json", lambda: json.dumps(["%s a" * 10**6])),
    "90 levels of aliases": ("en.yml", aliases),
    "A million YAML items": ("en.yml", lambda: "en:\n" + "- a\n" * 10**6),
    "A million XML elements": ("a.xlf", lambda: f"<xliff>{'<a/>' * 10**6}</xliff>"),
    "200,000 gettext entries": ("a.po", lambda: 'msgid "a"\nmsgstr ""\n' * 200_000),
    "A million properties": ("a.properties", lambda: "a=b\n" * 10**6),
    "20,000 ordinary messages": (
        "a.json",
        lambda: json.dumps({f"label{n}": "Save the {name} file" for n in range(20_000)}),
    ),
}


def measure(title: str) -> None:
    name, make = CASES[title]
    content, settings = make().encode(), Settings()
    request = FileRequest.read(text=[], source="en", target="ru")
    read_file("a.json", b'{"a_one": "A", "a_other": "B"}', request, settings)  # the imports
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    try:
        with budget.limited(settings.max_parts, lambda: None):
            read_file(name, content, request, settings)
        outcome = "Read"
    except InvalidRequest:
        outcome = "Refused"
    added = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    print(f"| {title} | {outcome} | {time.process_time() - start:.2f} s | {added:.0f} MB |")


if __name__ == "__main__":
    for title in CASES:  # a process each, since peak memory cannot be reset
        process = get_context("fork").Process(target=measure, args=(title,))
        process.start()
        process.join()

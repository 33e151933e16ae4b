"""Timing, and rows of Markdown tables."""

import time
from statistics import median


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def spread(ratios):
    return f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)

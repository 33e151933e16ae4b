"""Which plural forms a language needs, and which of the source's forms each is made from."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import regex
from babel import Locale, UnknownLocaleError

CATEGORIES = "zero", "one", "two", "few", "many", "other"

EXAMPLES = 5, 3, 2, 1, 7, 25, 21, 11, 100, 0
"""Counts to show a model, best first. Between them they reach each form for whole numbers under
a million, in CLDR's rules."""

_NUMBER = regex.compile(r"[%{#$:\ufffe]")
"""A sign of a placeholder: in `%d files`, but not in `One file`."""


class Form(NamedTuple):
    origin: str
    """The source's form that it is translated from."""
    example: int | None
    """A count that takes this form, so that the model inflects the words around it."""


@lru_cache(maxsize=256)
def find_locale(tag: str) -> Locale | None:
    try:
        return Locale.parse(tag.replace("_", "-"), sep="-")
    except (UnknownLocaleError, ValueError):
        return None


def target_forms(
    given: Mapping[str, str], language: str, *, ordinal: bool = False
) -> dict[str, Form]:
    """From the source's text for each category. With no rules to go by, its forms stay."""
    locale = find_locale(language)
    if locale is None or "other" not in given:
        return {category: Form(category, None) for category in given}
    rule = locale.ordinal_form if ordinal else locale.plural_form
    counts, forms = _counts(language, ordinal), {}
    for category in CATEGORIES:
        if category == "other" or category in rule.tags:
            # A form with no example is for fractions or millions, which mostly inflect as few do.
            forms[category] = form_for(counts.get(category) or counts.get("few", []), given)
        elif category == "zero" and category in given:  # many libraries use it for exactly 0
            forms[category] = Form(category, None)
    # A file that has all of its forms keeps their order.
    return {each: forms[each] for each in given} if forms.keys() == given.keys() else forms


def form_for(counts: list[int], given: Mapping[str, str]) -> Form:
    """The form that serves those of the `EXAMPLES`."""
    if counts == [0] and "zero" in given:
        return Form("zero", 0)
    if 1 in counts and 5 not in counts and "one" in given:
        # Russian's form for 1 is also for 21, so there it cannot say "One file".
        if max(counts) == 1 or _NUMBER.search(given["one"]) or not _NUMBER.search(given["other"]):
            return Form("one", 1)
        return Form("other", max(counts))
    return Form("other", counts[0] if counts else EXAMPLES[0])


def counts_by_form(rule: Callable[[int], object]) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = {}
    for count in EXAMPLES:
        counts.setdefault(str(rule(count)), []).append(count)
    return counts


@lru_cache(maxsize=256)
def _counts(language: str, ordinal: bool) -> dict[str, list[int]]:
    locale = find_locale(language)
    assert locale
    return counts_by_form(locale.ordinal_form if ordinal else locale.plural_form)

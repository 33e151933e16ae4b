"""Bookmarks and comments, which have one mark at their start and another at their end."""

from collections.abc import Iterable

import regex

from attendo.formats.office.elements import beside, name_of
from attendo.formats.office.runs import Group, Item, Mark

DEEPEST_RANGE = 8
"""Ranges inside more others than this only keep their order. Old headings gather hundreds."""

_ENDS = regex.compile(r"(?P<kind>.+?)(?:(?P<start>Start|-start)|End|-end)")


def pair_ranges(items: Iterable[Item], attribute: str) -> list[Item]:
    """A range around some words becomes a group, and so follows them. `attribute` names it."""
    paired: list[Item] = []
    opened: dict[tuple[str, str | None], tuple[int, Mark]] = {}
    for item in items:
        paired.append(item)
        if not isinstance(item, Mark):
            continue
        if item.kind == "boundary":
            opened.clear()
        elif item.kind == "divider" and (end := _ENDS.fullmatch(name_of(item.element))):
            key = end["kind"], item.element.get(beside(item.element, attribute))
            if end["start"] and len(opened) < DEEPEST_RANGE:
                opened[key] = len(paired) - 1, item
            elif not end["start"] and key in opened:
                start, opening = opened[key]
                opened = {other: at for other, at in opened.items() if at[0] < start}
                inside = paired[start + 1 : -1]
                if any(not isinstance(each, Mark) or each.kind == "object" for each in inside):
                    paired[start:] = [Group(inside, [opening], [item])]
    return paired

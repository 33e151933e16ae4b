"""English sentences for tests, all different."""

from itertools import product

WHO = ["The farmer", "My aunt", "A tired nurse", "Our teacher", "The young pilot", "His neighbour"]
DID = ["bought", "repaired", "could not find", "has never seen", "wanted to sell", "cleaned"]
WHAT = [
    "the blue door",
    "a heavy table",
    "two old bicycles",
    "the map of the city",
    "her new boots",
]
WHEN = [
    "",
    " last winter",
    " before the storm began",
    ", although the shop was about to close",
    " today",
]

ALL = [f"{who} {did} {what}{when}." for who, did, what, when in product(WHO, DID, WHAT, WHEN)]


def some(count):
    """Spread over all the kinds."""
    return [ALL[index * 37 % len(ALL)] for index in range(count)]

"""Writes a page and its expected translation as one string."""

import re

from tests.support.copying import say


def marked(text):
    """The source, and the same with the prose between « and » as the scripted model says it."""
    return re.sub("[«»]", "", text), re.sub("«([^»]*)»", lambda prose: say(prose[1]), text)

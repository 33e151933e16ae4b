"""wordfreq's lists, by our tags for their languages."""

from functools import cache

import wordfreq

from attendo.core.languages import parse_language

CREDIT = """\
The spellings.*.txt files here are selections from the word lists of wordfreq, by Robyn Speer
(https://github.com/rspeer/wordfreq), under CC BY-SA 4.0
(https://creativecommons.org/licenses/by-sa/4.0/). Its sources are credited in its README. They
include Wikipedia, ParaCrawl, the Leeds Internet Corpus, Google Books Ngrams, OpenSubtitles and
the SUBTLEX lists of Marc Brysbaert and others, which are freely available.
"""


@cache
def word_lists() -> dict[str, str]:
    """wordfreq's name for each language that it has: `no` is its `nb`, and `hr` its `sh`."""
    names = {parse_language(name): name for name in wordfreq.available_languages()}
    return names | dict.fromkeys(["bs", "hr"], "sh")

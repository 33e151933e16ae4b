from itertools import pairwise

import numpy as np
import pytest

from attendo.pipeline.tags.alignment import WordAttention
from attendo.pipeline.tags.regions import Region
from attendo.pipeline.tags.sharing import share_out
from attendo.text.spans import Span


def words(text):
    ends = np.cumsum([len(word) + 1 for word in text.split()])
    return [Span(start, end - 1) for start, end in pairwise([0, *ends])]


def shared(cues, translation, partners=None):
    """`partners` has the source word of each target word."""
    source = " ".join(cues)
    attention = partners and WordAttention(
        words(source), words(translation), np.eye(len(source.split()))[partners], {}
    )
    region = Region(Span(0, len(source)), Span(0, len(translation)), attention)
    places = np.cumsum([len(cue) + 1 for cue in cues[:-1]]) - 1
    cuts = [0, *share_out(region, list(places), translation), len(translation)]
    return [translation[start:end].strip() for start, end in pairwise(cuts)]


def test_words_go_to_the_cue_in_which_they_were_said():
    cues, translation = ["aaaaa bbbbb", "ccccc ddddd"], "AAAA AAAA AAAA BBBB CCCC DDDD"
    assert shared(cues, translation) == ["AAAA AAAA AAAA", "BBBB CCCC DDDD"]
    assert shared(cues, translation, [0, 0, 0, 1, 2, 3]) == ["AAAA AAAA AAAA BBBB", "CCCC DDDD"]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["I think that we", "should go home."], ["Ich denke,", "dass wir heimgehen sollten."]),
        (["one", "two", "three"], ["eins", "zwei", ""]),
    ],
)
def test_cuts_follow_clauses_and_leave_words_for_later_cues(cues, expected):
    assert shared(cues, " ".join(expected).strip()) == expected

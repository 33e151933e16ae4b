import pytest
import srt
import webvtt

from attendo.formats.subtitles.lines import break_lines
from tests.support.copying import say
from tests.support.files import read, rewritten, translated

SRT = """1
00:00:01,000 --> 00:00:02,000
<i>The old man bought</i>

2
00:00:02,000 --> 00:00:03,500
a <b>red</b> car
in the town.

3
00:00:05,000 --> 00:00:06,000
- It is late.
- The dog is old.
"""

VTT = """WEBVTT
Language: en

STYLE
::cue { color: red }

the intro
00:01.000 --> 00:02.000 align:start
<v Mia>The dog &amp; the cat.

NOTE the car is red

00:03.000 --> 00:04.000
It is <00:03.500>late.
"""


def track(*texts, gap=0):
    """Each cue lasts two seconds."""
    starts = (srt.timedelta(seconds=n * (2 + gap)) for n in range(len(texts)))
    return srt.compose(
        srt.Subtitle(0, start, start + srt.timedelta(seconds=2), text)
        for start, text in zip(starts, texts, strict=True)
    )


def cues(content):
    return [cue.content for cue in srt.parse(content.decode())]


def test_a_sentence_is_spread_back_over_its_cues(scripted):
    assert cues(translated(scripted, "a.srt", SRT).content) == [
        f"<i>{say('The old man bought')}</i>",
        say("a <b>red</b> car in the town."),
        say("- It is late.\n- The dog is old."),
    ]


def test_webvtt_keeps_all_but_the_speech(scripted):
    found = translated(scripted, "a.vtt", VTT).content.decode()
    expected = VTT.replace("Language: en", "Language: de")
    for words in "The dog", "the cat", "It is", "late":
        expected = expected.replace(words, say(words))
    assert found == expected
    assert len(webvtt.from_string(found).captions) == 2


@pytest.mark.parametrize(
    ("texts", "gap", "speeches"),
    [
        (["Paris, weeks earlier", "we have to go."], 90, None),
        (["Paris, weeks earlier", "Nobody came."], 1, None),
        (["So we left", "We had to."], 0, None),
        (["It is part of", "Google now."], 0, ["It is part of Google now."]),
        (["He said that", "I was late."], 1, ["He said that I was late."]),
        (["THE OLD MAN", "WAS LATE."], 0, ["THE OLD MAN WAS LATE."]),
        (["Anna: Where is it\nPeter: Here."], 0, ["Anna: Where is it", "Peter: Here."]),
        (["Where is it\nMAN 2 (on radio): Here."], 0, ["Where is it", "MAN 2 (on radio): Here."]),
        (["-Stop it\n-<i>Why?</i>"], 0, ["Stop it", "Why?"]),
        (["<i>–wait</i>\n>> no"], 0, ["wait", "no"]),
        (["It is\n-5 degrees."], 0, ["It is -5 degrees."]),
        ([r"It is cold.\NClose it."], 0, ["It is cold.", "Close it."]),
        ([r"{\an8}It is\Ncold."], 0, ["It is cold."]),
        (["[ music ]", "(door\nslams) Who is it?"], 0, ["music", "door slams", "Who is it?"]),
        (["Take two\n(or more) apples."], 0, ["Take two (or more) apples."]),
        (["♪ in the town ♪", "♪ by the sea ♪"], 0, ["in the town", "by the sea"]),
        (["and so"] * 8, 0, [" ".join(["and so"] * 6), "and so and so"]),
    ],
)
def test_timing_and_speakers_divide_speeches(texts, gap, speeches):
    blocks = read("a.srt", track(*texts, gap=gap)).blocks
    assert [block.text for block in blocks] == (speeches or texts)


def test_what_is_not_spoken_stays(scripted):
    texts = "-Stop it.\n-Why?", r"It is cold.\NClose the door.", "[music]", "♪ The sea ♪"
    assert cues(translated(scripted, "a.srt", track(*texts)).content) == list(map(say, texts))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Wenn du morgen kommst, dann bring bitte die Bücher mit.", [22, 32]),
        ("Wir treffen uns heute Abend in der großen alten Bibliothek", [27, 30]),
        ("<i>Diese Zeile ist nur mit ihren Tags zu lang</i>", [49]),
        ("Alles ist sicher.\nGanz sicher.", [17, 12]),
        ("Nein.\nDas habe ich dir doch gestern schon zweimal gesagt.", [27, 29]),
        ("- Nein.\n- Das habe ich dir doch gestern schon zweimal gesagt.", [7, 23, 29]),
        ("明日の朝早く駅に着いたら、すぐに私に電話をかけてください。", [13, 16]),
    ],
)
def test_lines_break_between_clauses_within_the_width(text, lines):
    found = break_lines(text, 42)
    assert list(map(len, found)) == lines
    assert "".join("".join(found).split()) == "".join(text.split())


def test_lines_grow_no_longer_than_the_source_allows():
    long, growing = "This line is left to the player, which wraps it by itself.", "word " * 11
    found = rewritten("a.srt", track("Short.", long), {"Short.": growing, long: growing})
    assert [list(map(len, text.split("\n"))) for text in cues(found)] == [[24, 29], [54]]


def test_a_translation_cannot_become_a_tag_or_a_cue():
    hostile = {"Hello.": "R&D <b>\n\n9\n00:00:05,000 --> 00:00:06,000"}
    (text,) = cues(rewritten("a.srt", track("Hello."), hostile))
    assert text.startswith("R&D ‹b> 9")
    found = rewritten("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n", hostile)
    (caption,) = webvtt.from_string(found.decode()).captions
    assert caption.raw_text.startswith("R&amp;D &lt;b> 9")


def test_rolling_captions_are_translated_once(scripted):
    def rolling(change):
        first, second = change("the old man"), change("bought a car")
        return (
            f"WEBVTT\n\n00:01.000 --> 00:03.000\n{first.replace(' ', '<00:02.000> ', 1)}\n\n"
            f"00:03.000 --> 00:03.010\n{first}\n\n00:03.010 --> 00:05.000\n{first}\n{second}\n"
        )

    assert [b.text for b in read("a.vtt", rolling(str)).blocks] == ["the old man bought a car"]
    assert translated(scripted, "a.vtt", rolling(str)).content.decode() == rolling(say)


def test_a_speech_knows_its_line():
    assert [block.place for block in read("a.srt", SRT).blocks] == ["line 3", "line 12", "line 12"]


@pytest.mark.parametrize(
    "saved",
    [
        SRT.encode("utf-8-sig"),
        SRT.encode("utf-16"),
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n", " \n"),
        f"\n\n{SRT}\n".replace("\n", "\n\n"),
    ],
    ids=range(6),
)
def test_however_it_was_saved(scripted, saved):
    found, clean = (translated(scripted, "a.SRT", each).content for each in (saved, SRT))
    assert found.split() == clean.split()

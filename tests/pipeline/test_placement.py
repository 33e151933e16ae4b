"""Inline elements go with their words, wherever the model puts those."""

import re

import pytest

from tests.support.copying import say
from tests.support.scripted import answering


def backwards(text):
    return say(" ".join(reversed(text.split())))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("we like <b>red</b> cars", "cers <b>rid</b> loki wi"),
        ("<b>we</b> like <i>red cars</i>", "<i>cers rid</i> loki <b>wi</b>"),
        ("we <b>like <i>red</i></b> cars", "cers <b><i>rid</i> loki</b> wi"),
        ("we like <code>x()</code> cars", "cers <code>x()</code> loki wi"),
        ("we like red<a id=n></a> cars", "cers rid<a id=n></a> loki wi"),
    ],
)
def test_elements_follow_reordered_words(scripted, html, expected):
    with answering(scripted, backwards):
        result = scripted.translate(html, source="en", target="de", format="html")
    assert result.translations[0].text == expected


def test_an_element_may_span_sentences(scripted):
    html = "It is <b>late. We go</b> home."
    result = scripted.translate(html, source="en", target="de", format="html")
    assert result.translations[0].text == say(html)


@pytest.mark.parametrize(
    ("html", "answer"),
    [
        ("we <a>like,</a> red cars", "wi , rid cers"),
        ("<a>we like</a> <i>big, old things</i>", "wi loki ,"),
    ],
)
def test_a_link_always_gets_a_word(scripted, html, answer):
    with answering(scripted, lambda _: answer):
        result = scripted.translate(html, source="en", target="de", format="html")
    contents = re.findall(r"<[ai]>(.*?)</", result.translations[0].text)
    assert len(contents) == html.count("</")
    assert all(re.search(r"\w", content) for content in contents)

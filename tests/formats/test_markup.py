import re
from collections import Counter

import lxml.etree
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from attendo.core.errors import InvalidRequest, TooLarge
from tests.support.scripted import answering

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@pytest.mark.parametrize(
    ("form", "text", "expected"),
    [
        ("html", "I like the <a>red <b>car</b></a>.", "la <a><b>voiture</b> rouge</a>"),
        ("xml", '<p>I like the <g id="1">red</g> car.</p>', 'voiture <g id="1">rouge</g>'),
        ("markdown", "I like the [red **car**](a_b.md).", "la [**voiture** rouge](a_b.md)"),
        ("markdown", "I like the [car].\n\n[car]: /x", "[voiture][car]"),
        ("html", '<img alt="A red car" src=car.png>', 'alt="Une voiture rouge" src=car.png'),
        ("html", "<input placeholder=Water>", '<input placeholder="Eau">'),
        ("html", "<p translate=no>The car<p>The car", "<p translate=no>The car<p>La voiture"),
        ("html", "<li>The car<li>The <i>dog<li>", "<li>La voiture<li>"),
        ("html", "Ask <a>@<span>mia</span></a> about the car.", "<a>@<span>mia</span></a>"),
        ("html", "The car &amp; the dog &copy; 2020", "&copy; 2020"),
        ("xml", "<a><name>The car</name><name>The dog</name></a>", "voiture</name><name>Le chien"),
        ("xml", "<?xml version='1.0'?>\n<a><![CDATA[The car]]></a>", "?>\n<a>La voiture</a>"),
        (
            "markdown",
            "---\ntitle: The car\n---\n# The car #\n",
            "title: The car\n---\n# La voiture #\n",
        ),
        ("markdown", "> - The car is\n>   red. It is\n>   old.", "> - La voiture est rouge."),
        (
            "markdown",
            "- [x] The car[^1]\n\n[^1]: The dog is old.",
            "- [x] La voiture[^1]\n\n[^1]: Le",
        ),
        ("markdown", "| The car | `a\\|b` dog |\n|---|---|\n", "| La voiture | "),
    ],
)
def test_elements_land_on_their_words(german, form, text, expected):
    assert expected in german(text, target="fr", format=form).text


def test_what_is_not_prose_survives(german):
    kept = [
        "<!DOCTYPE html><html><head><style>p > a { color: red }</style>",
        "<script>if (a < b) say('the red car')</script></head>",
        "<pre>the red\n  car</pre><!-- the red car -->",
    ]
    found = german("".join(kept) + "<p>Run <code>the car</code> twice.", format="html").text
    assert found.startswith("".join(kept))
    assert "<code>the car</code> zweimal" in found


@pytest.mark.parametrize("form", ["html", "xml", "markdown"])
def test_text_stays_text(german, form):
    text = "Type &lt;script&gt; into the window."
    found = german(text, format=form, glossary={"window": '<b x="1">*a* [b](c)'}).text
    assert not re.search("<(script|b|em|a)", render(found) if form == "markdown" else found)


def test_a_glossary_cannot_leave_an_attribute(german):
    found = german(
        '<a title="The window">x</a>', format="html", glossary={"window": 'a" b="c'}
    ).text
    assert list(lxml.etree.fromstring(found).attrib) == ["title"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("The <b>car</i>", "line 1, column 13: mismatched tag"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><a>&e;</a>', "declares the entity 'e'"),
        ('<!DOCTYPE a [<!ENTITY e "ha">]><a>&e;</a>', "declares the entity 'e'"),
    ],
)
def test_bad_xml_is_refused(german, text, message):
    with pytest.raises(InvalidRequest, match=message):
        german(text, format="xml")


@pytest.mark.parametrize("form", ["html", "xml"])
def test_nesting_has_a_limit(german, form):
    assert "Auto" in german(f"{'<b>' * 95}The car{'</b>' * 95}", format=form).text
    with pytest.raises(TooLarge, match="100 levels"):
        german(f"{'<b>' * 200}The car{'</b>' * 200}", format=form)


WORDS = st.sampled_from(["the dog ", "ate ", "a red apple", ". ", "Then ", "it slept", ", ", "7 "])


def trees(wrappers, leaves):
    def wrap(children):
        wrapped = st.tuples(st.sampled_from(wrappers), st.lists(children, max_size=4).map("".join))
        return wrapped.map(lambda pair: pair[0].format(pair[1]))

    return st.lists(st.recursive(WORDS | st.sampled_from(leaves), wrap), max_size=8).map("".join)


@settings(max_examples=100)
@given(
    trees(["<b>{}</b>", '<g id="1">{}</g>', "<p>{}</p>"], ["<x/>", "<!--c-->", "<br/>", "&amp;"])
)
def test_every_element_returns_once_and_well_nested(german, text):
    def elements(fragment):
        nodes = lxml.etree.fromstring(f"<root>{fragment}</root>").iter("b", "g", "p")
        return Counter(
            (node.tag, *(parent.tag for parent in node.iterancestors())) for node in nodes
        )

    for form in "xml", "html":
        found = german(text, format=form).text
        assert Counter(re.findall("<[^>]+>", found)) == Counter(re.findall("<[^>]+>", text))
        assert elements(found) == elements(text)


MARKDOWN = trees(
    [
        "**{}**",
        "*{}*",
        "[{}](u)",
        "![{}](i)",
        "~~{}~~",
        "<b>{}</b>",
        "\n\n> {}\n\n",
        "\n\n1. {}\n\n",
    ],
    ["`a b`", "\\*", "<http://x.y>", "  \n", "\n", "&lt;"],
)


@pytest.mark.parametrize("answer", [lambda text: text, lambda text: f"1. *{text[::-1]}_ # ["])
@settings(max_examples=80)
@given(text=MARKDOWN)
def test_markdown_keeps_its_structure(unremembering, answer, text):
    with answering(unremembering, answer):
        found = unremembering.translate(text, source="en", target="de", format="markdown")

    def tags(markdown):
        return Counter(re.findall(r"</?\w+", render(markdown)))

    assert tags(found.translations[0].text) == tags(text), (text, found.translations[0].text)

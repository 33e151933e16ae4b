import pytest

from attendo.core.framing import LanguageTokens
from attendo.core.languages import parse_pair
from attendo_export.languages import _by_language
from attendo_export.word_lists import word_lists


@pytest.mark.parametrize(
    ("given", "pair"),
    [
        ("ZHO-EN", ("zh", "en")),
        ("zh-Hant-en", ("zh-Hant", "en")),
        ("en-zh_hant", ("en", "zh-Hant")),
        ("en-zh-TW", ("en", "zh-Hant")),
        ("en-pt-BR", ("en", "pt-BR")),
        ("pt_BR-en", ("pt", "en")),
        ("en-de-AT", ("en", "de")),
    ],
)
def test_pairs(given, pair):
    assert parse_pair(given) == pair


@pytest.mark.parametrize(
    ("tags", "chosen"),
    [
        (["cmn", "cmn_Hant", "cmn_Hans"], {"zh": "cmn_Hans", "zh-Hant": "cmn_Hant"}),
        (["pob", "por"], {"pt": "por", "pt-BR": "pob"}),
        (["pob"], {"pt": "pob", "pt-BR": "pob"}),
        (["pt_BR", "pt", "pt_PT"], {"pt": "pt", "pt-BR": "pt_BR", "pt-PT": "pt_PT"}),
    ],
)
def test_each_script_and_variety_gets_its_own_token(tags, chosen):
    named = _by_language({tag: LanguageTokens((n,)) for n, tag in enumerate(tags)})
    assert {name: tags[tokens.before_source[0]] for name, tokens in named.items()} == chosen


def test_word_lists_go_by_our_tags():
    assert [word_lists()[name] for name in ("no", "hr", "sr-Latn", "de")] == [
        "nb",
        "sh",
        "sh",
        "de",
    ]

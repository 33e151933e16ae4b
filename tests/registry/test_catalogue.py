import json

import pytest

from attendo.registry.catalogue import read_releases
from attendo.registry.mirror import MirrorError
from tests.support.mozilla import entry


def releases(*entries):
    return read_releases(json.dumps({"models": {"any": list(entries), "odd": None}}).encode())


@pytest.mark.parametrize(
    "odd",
    [
        entry("en-fr", releaseStatus="Nightly"),
        entry("en-fr", releaseStatus=None),
        entry("en-fr", files={}),
        entry("en-fr", files={"model": {"path": "m"}, "srcVocab": {"path": "s"}}),
        entry("en-fr", files={"model": {"path": "m", "uncompressedSize": 10**12}}),
        entry("en-../x"),
        entry("en-qqqq"),
        "text",
    ],
)
def test_an_entry_that_makes_no_sense_is_skipped(odd):
    assert list(releases(odd, entry("en-de", metrics={"flores200-plus": {"bleu": "?"}}))) == [
        ("en", "de")
    ]


def test_each_pair_gets_its_best_release():
    found = releases(
        entry("hr-en"), entry("hbs-en", architecture="base"), entry("en-zh_hant"), entry("en-zh"),
        entry("nb-en", architecture="base-memory", releaseStatus="Release Android"), entry("nb-en"),
    )  # fmt: skip
    assert {pair: release.name.removeprefix("firefox/") for pair, release in found.items()} == {
        ("hr", "en"): "hr-en", ("bs", "en"): "hbs-en", ("sr", "en"): "hbs-en",
        ("sr-Latn", "en"): "hbs-en", ("en", "zh-Hant"): "en-zh_hant", ("en", "zh"): "en-zh",
        ("no", "en"): "nb-en",
    }  # fmt: skip
    assert found["no", "en"].architecture == "base-memory"


@pytest.mark.parametrize("index", [b"<html>", b"[]", b'{"models": 3}'])
def test_something_else_is_not_a_catalogue(index):
    with pytest.raises(MirrorError, match="not a catalogue"):
        read_releases(index)

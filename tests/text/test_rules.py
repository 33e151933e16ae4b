import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from attendo.text.protection import PROTECTED, without_protected
from attendo.text.rules import RULES


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_matches_its_examples_and_leaves_the_others(rule):
    pattern = regex.compile(rule.pattern, regex.V1 | regex.X)
    assert rule.matches
    assert rule.leaves
    for text in rule.matches:
        assert pattern.fullmatch(text), text
        assert [match[0] for match in PROTECTED.finditer(f"See {text} now.")] == [text]
    for text in rule.leaves:
        assert not pattern.search(text), text


_BITS = st.sampled_from([*"aXQéЖ5 .,:;!'\"(-_ℹ\ufe0f東", "ab", " ", " ", "123", "www", "x" * 25])


@settings(max_examples=300)
@given(st.lists(_BITS, max_size=8).map("".join))
def test_the_quick_test_for_prose_lets_nothing_protected_by(text):
    assert without_protected(text) == PROTECTED.sub(" ", text)

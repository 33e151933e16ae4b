import pytest
import regex

from attendo.text.protection import PROTECTED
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

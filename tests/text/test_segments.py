import pytest

from attendo.core.tuning import Tuning
from attendo.text.checks import Fault, find_faults
from attendo.text.glossary import Glossary
from attendo.text.segments import Segment, split_sentences


@pytest.mark.parametrize(
    ("language", "parts", "joint"),
    [
        ("en", ["Dr. Lee paid $3.50 at 5 p.m. on Friday.", "Was it fair?", "Yes."], " "),
        ("zh", ["今天下雨。", "你带伞了吗？", "带了！"], ""),
        ("ja", ["雨が降っています。", "傘はありますか？"], ""),
        ("ar", ["هل أنت بخير؟", "نعم، شكرا."], " "),
        (
            "th",
            ["วันนี้ฝนตกหนักมากตั้งแต่เช้าจนถึงเย็นเลยทีเดียว", "เราจึงตัดสินใจอยู่บ้านและอ่านหนังสือด้วยกันทั้งวัน"],
            " ",
        ),
    ],
)
def test_sentences(language, parts, joint):
    text = joint.join(parts)
    whole = Segment(text, [], [], 0, len(text))
    assert [sentence.text for sentence in split_sentences(whole, "lines", language)] == parts


def test_terms_are_found_without_spaces():
    terms = Glossary({"东京": "Tokyo", "东京大学": "UTokyo"}).find("我在东京大学和东京")
    assert terms == [(2, 6, "UTokyo"), (7, 9, "Tokyo")]


@pytest.mark.parametrize(
    ("source", "translation", "faults"),
    [
        ("It costs 1,200.50 euros.", "Es kostet 1.200,50 Euro.", set()),
        ("It costs 1,200 euros.", "Cela coûte 1 200 euros.", set()),
        ("We meet at 5 pm.", "Wir treffen uns um 17 Uhr.", set()),
        ("It has 300,000 people.", "它有30万人。", set()),
        ("It costs 120 euros.", "Es kostet 210 Euro.", {Fault.NUMBER_CHANGED}),
        ("我们的狗追着他们的猫", "The dog of ours chases the cat of theirs", set()),
        ("Thanks", "谢谢", set()),
        ("Go, go, go!", "Los, los, los!", set()),
        ("The new books", "Die erschienenen Bücher", set()),
        ("Go home", "Geh geh geh geh heim", {Fault.REPETITION}),
        ("New York Times", "New York Times", set()),
    ],
)
def test_checks(source, translation, faults):
    assert find_faults(source, translation, 1.0, 10, Tuning()) == faults

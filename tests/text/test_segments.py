import pytest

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

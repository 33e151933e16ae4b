"""Protection hides no ordinary prose."""

import pytest

from attendo.core.tokenizer import Tokenizer
from attendo.core.vocabulary import Vocabulary
from attendo.text.folding import fold
from attendo.text.masking import Mask
from attendo.text.protection import PROTECTED, find_protected
from attendo.text.spans import Span


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("#话题#今天天气很好。", ["#话题#"]),
        ("@张三 你明天来吗？", ["@张三"]),
        ("@张三你明天来不来？", ["@"]),
        ("请访问https://example.net/了解更多信息。", ["https://example.net/"]),
        ("제1차 회의는 example.com에서 열린다.", ["example.com"]),
    ],
)
def test_a_name_ends_where_the_sentence_goes_on(text, hidden):
    assert [match[0] for match in PROTECTED.finditer(text)] == hidden


def test_what_touched_chinese_words_is_spaced_in_english():
    mask = Mask("请访问a.net了解", [Span(3, 8)])
    assert mask.restore("Visit X1 to learn") == "Visit a.net to learn"


def test_letters_that_a_tokenizer_respells_are_read(shared_data):
    splitter = shared_data / "tokenizers/m2m100_418M/sentencepiece.bpe.model"
    tokenizer = Tokenizer(Vocabulary.of_splitter(splitter))
    for text in ("ฉันทำงานทุกวัน", "ຂ້ອຍດື່ມນ້ຳ", "ես և դու", "ｶﾀｶﾅです", "من می\u200cروم", "飓风来了"):
        assert (find_protected(text, tokenizer), fold(text, tokenizer)) == ([], text)

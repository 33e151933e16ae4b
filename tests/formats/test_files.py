import io
import json
import subprocess
import zipfile

import docx
import polib
import pytest

from attendo.core.errors import InvalidRequest, TooLarge

SRT = """1
00:00:01,000 --> 00:00:02,000
<i>The old man bought</i>

2
00:00:02,000 --> 00:00:03,500
a <b>red</b> car
in the café.

3
00:00:05,000 --> 00:00:06,000
- It is late.
- The dog is old.
"""

VTT = """WEBVTT

STYLE
::cue { color: red }

the intro
00:01.000 --> 00:02.000 align:start
<v Mia>The dog is old.

NOTE the car is red

00:03.000 --> 00:04.000
It is <00:03.500>late.
"""

POT = """msgid ""
msgstr ""
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"

#. A note
#, c-format
msgctxt "garage"
msgid "I have %d car.\\n"
msgid_plural "I have %d cars.\\n"
msgstr[0] ""
msgstr[1] ""

msgid "The dog"
msgstr "Mine"
"""


@pytest.fixture
def translate(translator, tmp_path):
    def translate(name, content, target="de"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return translator.translate_file(tmp_path / name, source="en", target=target).content

    return translate


def test_a_sentence_is_spread_back_over_its_cues(translate):
    first, second, third = translate("a.srt", SRT).decode().split("\n\n")
    assert first.startswith("1\n00:00:01,000 --> 00:00:02,000\n<i>Der alte Mann")
    assert first.endswith("</i>")
    assert "<b>rotes</b>" in second
    assert second.count("\n") == 3
    assert third == "3\n00:00:05,000 --> 00:00:06,000\n- Es ist spät.\n- Der Hund ist alt.\n"


def test_webvtt_keeps_all_but_the_speech(translate):
    expected = VTT.replace("The dog is old", "Der Hund ist alt").replace("It is", "Es ist")
    assert translate("a.vtt", VTT).decode() == expected.replace("late", "spät")


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.SRT", SRT.encode("utf-8-sig")),
        ("a.srt", SRT.encode("utf-16")),
        ("a.srt", SRT.encode("cp1252")),
        ("a.srt", SRT.replace("\n", "\r\n").encode()),
        ("a.srt", SRT.replace("\n", "\r").encode()),
        ("a.srt", f"\n\n{SRT}\n".replace("\n", "\n\n").encode()),
    ],
)
def test_however_it_was_saved(translate, name, saved):
    assert translate(name, saved).decode().split() == translate("clean.srt", SRT).decode().split()


def test_a_catalog_gets_the_targets_plural_forms(translate, tmp_path):
    (tmp_path / "ro.po").write_bytes(translate("a.pot", POT, "ro"))
    plural, kept = polib.pofile(tmp_path / "ro.po")
    assert (plural.msgctxt, plural.comment, plural.flags) == (
        "garage",
        "A note",
        ["fuzzy", "c-format"],
    )
    assert [text.count("%d") for text in plural.msgstr_plural.values()] == [1, 1, 1]
    assert plural.msgstr_plural[0] != plural.msgstr_plural[1] == plural.msgstr_plural[2]
    assert (kept.msgstr, kept.fuzzy) == ("Mine", False)
    check = ["msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "ro.mo", tmp_path / "ro.po"]
    subprocess.run(check, check=True)


def test_a_catalog_in_another_language_is_a_template(translate):
    french = POT.replace('"Plural', '"Language: fr\\n"\n"Plural')
    assert polib.pofile(translate("a.po", french).decode()).find("The dog").msgstr == "Der Hund"


def test_locale_json_changes_only_its_values(translate):
    source = (
        '{"The car": "The car",\n\t"n": [1.50, null, "The <1>dog</1> is {age}."],\n'
        '"p": "{n, plural, =0 {Cars} other {{who, select, she {She has # cars.} other {Cars}}}}"}'
    )
    found = translate("en.json", source).decode()
    assert found.startswith(
        '{"The car": "Das Auto",\n\t"n": [1.50, null, "Der <1>Hund</1> ist {age}."]'
    )
    choice = json.loads(found)["p"]
    assert choice.startswith("{n, plural, =0 {Autos} other {{who, select, she {Sie hat # Autos.}")


def test_a_page_declares_its_new_encoding_and_language(translate):
    page = '<html lang="en"><meta charset="windows-1252"><p>The café is small.'.encode("cp1252")
    assert translate("a.html", page).decode() == (
        '<html lang="de"><meta charset="utf-8"><p>Das Café ist klein.'
    )


def test_word_formatting_lands_on_its_words(translate):
    document = docx.Document()
    paragraph = document.add_paragraph("I like the ")
    paragraph.add_run("re").bold = paragraph.add_run("d").bold = True
    paragraph.add_run(" car.\tThe dog")
    document.add_table(1, 1).cell(0, 0).text = "The house"
    document.sections[0].header.paragraphs[0].text = "The garden"
    document.save(saved := io.BytesIO())

    found = docx.Document(io.BytesIO(translate("a.docx", saved.getvalue(), "fr")))
    assert [run.text for run in found.paragraphs[0].runs if run.bold] == ["rouge"]
    assert found.paragraphs[0].text.endswith("voiture rouge.\tLe chien")
    assert found.tables[0].cell(0, 0).text == "La maison"
    assert found.sections[0].header.paragraphs[0].text == "Le jardin"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", "x", r"\.pdf files are not supported"),
        ("a.txt", b"\x89PNG\0\0", "not text"),
        ("a.docx", "x", "not a Word document"),
        ("a.json", '{"a": }', "line 1 column 7"),
        ("a.po", "Hello", "not a gettext catalog"),
        ("a.vtt", SRT, "does not begin with the word WEBVTT"),
        ("a.srt", SRT.replace("02,000 --> 00:00:03", "02,000 --> x"), "timing on line 6"),
        ("a.txt", "word " * 200_001, "limit is 1,000,000"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_cause_is_named(translate, name, content, message):
    with pytest.raises(InvalidRequest, match=message):
        translate(name, content)


def test_unpacked_size_has_a_cap(translate):
    with zipfile.ZipFile(
        packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as package:
        package.writestr("zeros", bytes(101 * 2**20))
    with pytest.raises(TooLarge, match="unpacks"):
        translate("a.docx", packed.getvalue())

import pytest

from attendo.text.layout import read_layout

FIRST, SECOND = "The device that you sent me last week does not", "work when I turn it on."


@pytest.mark.parametrize(
    ("split", "stretches"),
    [
        ("paragraphs", [f"> {FIRST}\n> {SECOND}", ">> Is it on?", "Yes, it\nis."]),
        ("paragraphs", ["Hi Tom,", f"{FIRST}\n{SECOND}", "Regards,", "Anna Lee", "Head of sales"]),
        ("paragraphs", ["Kind regards", "Anna", "anna@example.net"]),
        ("paragraphs", ["-- ", "Anna", "sales and support"]),
        ("paragraphs", ["You need:", "- a pen that\n  writes", "- paper"]),
        ("auto", [f"{FIRST}\n{SECOND}", "Thanks", "Anna"]),
        ("auto", ["Das Gerät, das Sie mir geschickt haben, hat seit dem\nMontag keinen Strom."]),
        ("auto", ["The council has closed the old bridge to all cars.", "nobody was told of it."]),
        ("auto", ["Police arrest a man after a chase in the city centre", "He had no licence."]),
        ("auto", ["so we went down to the river in the early morning", "and there was nobody"]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_breaks_are_told_from_wraps(split, stretches, newline):
    text = "\n".join(stretches).replace("\n", newline)
    layout = read_layout(text, split)
    found = [text[start:end].replace(newline, "\n") for start, end in layout.stretches]
    assert found == [stretch.rstrip() for stretch in stretches]
    assert len(layout.text) == len(text)


def test_in_markup_a_lines_shape_means_nothing():
    assert len(read_layout("Best regards,\nAnna\n> 3", "paragraphs", typed=False).stretches) == 1

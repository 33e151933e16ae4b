"""Documents from office programs."""

from attendo.formats.source import Format

FORMATS = [
    Format(
        "docx",
        (".docx",),
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "office.word:read",
        binary=True,
    ),
]

"""Bytes to text, for files as people save them."""

from charset_normalizer import from_bytes

from attendo.core.errors import InvalidRequest

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that can decode a file is taken. UTF-16 needs its byte-order mark."""


def decode(content: bytes) -> str:
    found = from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    texts = [str(m) for name in ENCODINGS for m in found if name in m.could_be_from_charset]
    if not texts or "\0" in texts[0]:
        raise InvalidRequest("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    return texts[0]

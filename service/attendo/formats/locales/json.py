"""Locale JSON. Only string values change, so keys, order, numbers and layout stay as they are."""

import json

import regex

from attendo.core.errors import InvalidRequest
from attendo.formats.document import Document
from attendo.formats.locales.messages import read_message
from attendo.formats.source import Source

_STRING = regex.compile(r'"(?:[^"\\]++|\\.)*+"(?P<is_key>\s*+:)?')
_SURROGATE = regex.compile(r"\p{Cs}")


def read(source: Source) -> Document[str]:
    return read_locale_json(source.text)


def read_locale_json(source: str) -> Document[str]:
    try:
        json.loads(source)
    except (ValueError, RecursionError) as error:
        raise InvalidRequest(f"The file is not valid JSON: {error}.") from error
    values = {m.start(): json.loads(m[0]) for m in _STRING.finditer(source) if not m["is_key"]}
    if any(map(_SURROGATE.search, values.values())):
        raise InvalidRequest("A value has half of a surrogate pair, so it is not Unicode text.")
    messages = {place: read_message(value) for place, value in values.items()}

    def write(match: regex.Match[str]) -> str:
        if match["is_key"] or (value := messages[match.start()].render()) == values[match.start()]:
            return match[0]
        return json.dumps(value, ensure_ascii=False)

    blocks = [block for message in messages.values() for block in message.blocks]
    return Document(blocks, lambda: _STRING.sub(write, source), split="lines")

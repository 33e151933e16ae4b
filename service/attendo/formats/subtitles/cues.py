"""SRT and WebVTT. A sentence is translated whole, then spread back over its lines and cues.

Only the spoken text is touched. Subtitle libraries rewrite the whole file, and drop identifiers,
cue settings or style blocks on the way.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex

from attendo.core.errors import InvalidRequest
from attendo.formats.document import Block, Content, Document, Inline
from attendo.formats.source import Source
from attendo.text.spans import Span

_TIME = r"(?:\d++:)?\d++:\d++[.,]\d++"
_TIMING = regex.compile(rf"^[ \t]*+{_TIME}[ \t]*+-->[ \t]*+{_TIME}[^\r\n]*+", regex.MULTILINE)
_BROKEN_TIMING = regex.compile(
    r"^[\d:., \t-]*+(?<=--)>[^\n]*+|^[ \t]*+\d++:\d\S*+ *-+>", regex.MULTILINE
)
_NOT_SPOKEN = {
    "srt": regex.compile(r"^[ \t]*+\d++\s*+\Z", regex.MULTILINE),  # the next cue's number
    "vtt": regex.compile(
        r"(?<=\S[ \t]*+\r?\n)[ \t]*+\r?\n\s*+(?:(?:NOTE|STYLE|REGION)\s|[^\n]++\n\Z)"
    ),
}

_TAG = r"(?:</?[\w:.][^<>\n]{0,200}+>|\{\\[^}\n]{0,200}+\})"
_STYLED = r"""(?P<open> <(?P<name> [ibuc] | font )\b [^<>\n]{0,200}+ > )
    (?P<inside> [^<>\n]++ ) (?P<close> </(?P=name)> )"""
# Styled words that share a line with others go with their words. Other tags keep their place.
_PIECE = regex.compile(
    rf"""(?= < ) (?<= [^\s>][ \t]*+ ) {_STYLED} | {_STYLED} (?= [ \t]*+[^\s<] ) | {_TAG}
    | (?P<text> [^\s<{{] (?: [ \t]*+[^\s<{{] )*+ | [<{{] )""",
    regex.X,
)
_ENDS = regex.compile(r"[.!?)\]♪。！？][\"”]?$")
_BEGINS = regex.compile(r"[-–(\[♪]|&gt;|>>|\p{Lu}{2,}:")


def read_srt(source: Source) -> Document[str]:
    return read_subtitles(source.text, "srt")


def read_vtt(source: Source) -> Document[str]:
    return read_subtitles(source.text, "vtt")


def read_subtitles(source: str, kind: str) -> Document[str]:
    source = regex.sub(r"\r(?!\n)", "\n", source)
    parts: list[str | Block] = []
    content: Content = []
    end = 0
    for piece in (p for cue in _cues(source, kind) for p in _PIECE.finditer(source, *cue)):
        if not (words := piece["text"] or piece["inside"]):
            continue
        between = source[end : piece.start()]
        if not content or ("\n" in between and _starts_afresh(content[-1], between, words)):
            content = []
            parts += between, Block(content)
        elif between.strip(" \t"):
            spaced = regex.sub(_TAG, "", between) != ""
            content += Inline("divider", between), " " * spaced
        else:
            content.append(between)
        content.append(piece["text"] or Inline("span", (piece["open"], piece["close"]), [words]))
        end = piece.end()

    def render() -> str:
        written = (part if isinstance(part, str) else _write(part.content, kind) for part in parts)
        return "".join(written) + source[end:]

    return Document([part for part in parts if isinstance(part, Block)], render, "paragraphs")


def _cues(source: str, kind: str) -> Iterator[Span]:
    """Where each cue's text is."""
    if kind == "vtt" and not source.lstrip().startswith("WEBVTT"):
        raise InvalidRequest("The file is not WebVTT: it does not begin with the word WEBVTT.")
    for suspect in _BROKEN_TIMING.finditer(source):
        if not _TIMING.match(source, suspect.start()):
            line = source.count("\n", 0, suspect.start()) + 1
            raise InvalidRequest(f"The subtitles have a malformed timing on line {line}.")
    timings = list(_TIMING.finditer(source))
    if kind == "srt" and not timings:
        raise InvalidRequest(
            "The file is not SRT: it has no timing like 00:00:01,000 --> 00:00:02,000."
        )
    for timing, following in pairwise([*timings, None]):
        assert timing
        end = following.start() if following else len(source)
        rest = _NOT_SPOKEN[kind].search(source, timing.end(), end)
        is_last_text = rest and not following and not regex.search("NOTE|STYLE|REGION", rest[0])
        yield Span(timing.end(), rest.start() if rest and not is_last_text else end)


def _starts_afresh(last: str | Inline, between: str, words: str) -> bool:
    """At the start of a line: after a full stop, or with a new speaker or a sound."""
    ended = isinstance(last, str) and _ENDS.search(last[-2:]) and not words[0].islower()
    return bool(ended or "<v" in between or _BEGINS.match(words))


def _write(content: Content, kind: str) -> str:
    lines: list[list[str]] = [["", ""]]  # what comes before each stretch, and its text

    def add(parts: Content, opening: str = "", closing: str = "") -> None:
        for part in parts:
            if isinstance(part, str):
                text = part.replace("<", "&lt;") if kind == "vtt" else part
                text = text.replace("-->", "→")
                if not lines[-1][1] and regex.sub(_TAG, "", lines[-1][0]):
                    text = text.lstrip(" ")
                lines[-1][1] += f"{opening}{text}{closing}" if text else ""
            elif part.kind == "span":  # closed and opened again wherever a cue ends inside it
                add(part.content, *part.origin)
            else:
                lines.append([part.origin, ""])

    add(content)
    for earlier, line in pairwise(lines):
        # The translation may have fewer words than the source had lines.
        if not line[1] and "-->" in line[0]:
            line[1] = earlier[1] or "…"
        elif not line[1]:
            line[0] = "".join(regex.findall(_TAG, line[0]))
    return "".join(before + text for before, text in lines)

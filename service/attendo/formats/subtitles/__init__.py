"""Timed text."""

from attendo.formats.source import Format

FORMATS = [
    Format("srt", (".srt",), "application/x-subrip", "subtitles.cues:read_srt"),
    Format("vtt", (".vtt",), "text/vtt", "subtitles.cues:read_vtt"),
]

"""Timed text."""

from attendo.formats.source import Format

FORMATS = [
    Format("srt", (".srt",), "application/x-subrip", "subtitles.track:read_srt"),
    Format("vtt", (".vtt",), "text/vtt", "subtitles.track:read_vtt"),
]

"""Classes of characters, for use in patterns."""

SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
"""A letter of a script that puts no space between words."""

EMOJI = r"(?:(?=[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]|[0-9#*]\ufe0f?\u20e3)\X)"

IN_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{SPACELESS}--[\ufe0f\u20e3]]"
"""A character of a word that spaces delimit. It needs version 1 of `regex`."""

LINE_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
"""To go inside square brackets."""

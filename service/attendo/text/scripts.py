"""Classes of characters, for use in patterns."""

SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
"""A letter of a script that puts no space between words."""

EMOJI = r"(?:(?=[\p{Extended_Pictographic}\p{RI}\p{Emoji_Modifier}]|[0-9#*]\ufe0f?\u20e3)\X)"

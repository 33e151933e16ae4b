"""Which cells of a table hold text, whatever the table's format."""

import regex

_MONTH = r"""(?: january | february | march | april | may | june | july | august | september
    | october | november | december | (?: jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec ) \.? )"""
_VALUE = regex.compile(
    rf"""(?i) \s*+ (?:
    \P{{L}}*+
    | [=] .*+ | [-+@] [\w.]++ [(!|] .*+ | [-+] \$? [a-z]{{1,3}}+ \$? \d .*+  # =A1, @SUM(A1), -A1*2
    | true | false | null | nan | -?inf | n/?a | \#[a-z/0]++[!?]?
    | (?= \S*? [_\d] ) [a-z\d_.:/#+-]++  # card_arrival, AB-12, 1e5, 2024-01-05T10:00Z
    | [\d:./, -]++ (?: {_MONTH} [\d:./, -]*+ )? (?: [ap]m )?  # 5 Jan 2024, 9:04 AM
    | {_MONTH} [ -] \d [\d:./, -]*+ (?: [ap]m )?  # Jan 5, 2024
    | [\[{{] \s*+ " .*+ [\]}}]?  # JSON
    ) \s*+""",
    regex.X | regex.DOTALL,
)


def is_text(cell: str) -> bool:
    """True of "Open" and "Room 12", but not of numbers, dates, codes or formulas."""
    return not _VALUE.fullmatch(cell)

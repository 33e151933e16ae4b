"""Tells the values that a program reads from those that a person does."""

import regex

_DATE_FIELD = r"""(?: [Yy]{2,4}+ | M{1,4}+ | L{1,4}+ | Do | D{1,4}+ | d{1,4}+ | E{1,4}+
    | HH?+ | hh?+ | mm?+ | ss?+ | S{3} | tt | \b[yaAzZ]\b | (?<=[dD])T )"""
_DATE = regex.compile(
    rf"""(?= .{{0,60}}? (?: YY | yy | MM | dd | DD | EEE | mm | LL ) ) (?! mm$ )
    (?: {_DATE_FIELD} | [\s\p{{P}}--['\[]] | '[^']*+' | \[[^\]]*+\] ){{1,40}}+""",
    regex.X | regex.V1,
)
"""`MMMM D, YYYY` or `h:mm a`, but not `Add` or `May`."""
_CODE = regex.compile(
    r"""ltr | rtl | [KMGTPEZ]i?B | \#\p{AHex}{3,8} | [a-z]{2}[-_][A-Z]{2}
    | (?= .*[-:] ) (?: (?:fa[srlb]?|mdi|btn|glyphicon) (?: [-:][a-z\d-]++ )? (?: \ | $ ) )++""",
    regex.X,
)
"""`#ff0000`, `en-US` or `btn btn-primary`, but not `read-only`."""
_CODE_KEY = regex.compile(
    r"""(?: (?<![a-zA-Z]) | (?<=[a-z])(?=[A-Z]) ) (?P<word> (?i:
        icon (?:_?name)? | class (?:_?name|es)? | css | colou?r | url | href | src | path | route
        | slug | id | type | variant | locale | lang | dir ) ) $""",
    regex.X,
)
"""`menu.icon` or `buttonClass`, but not `valid`."""
_NAME = regex.compile(r"[a-z\d/#][\w./:#-]*+|(?=.*\w[-_]\w)[a-z][a-z\d_:-]*+(?: [a-z\d_:-]++){1,2}")
"""`shopping_cart` or `card card-wide`, but not `Shopping cart` or `not a colour`."""

LONGEST = 200
"""Characters. Anything longer is prose."""


def is_text(key: str, value: str) -> bool:
    if len(value) > LONGEST:
        return True
    if _DATE.fullmatch(value) or _CODE.fullmatch(value):
        return False
    if not (_NAME.fullmatch(value) and (named := _CODE_KEY.search(key[-20:]))):
        return True
    return value == named["word"].lower()  # "type": "type" is a label

"""The kinds of text that must come back exactly as they went in.

Every repeat below is bounded, or possessive and anchored to the start of a run, so that matching
takes linear time on any input. Where two rules match at one place, the earlier one wins.
"""

from typing import NamedTuple

from attendo.text.scripts import EMOJI, IN_WORD, LINE_BREAKS, SPACELESS

_NAME = rf"[{IN_WORD}--\p{{Hangul}}]"
"""A character of a name. Korean joins its particles to one, and they are to be translated."""
_URL_PART = (
    rf"[^\p{{Co}}\s<>\"“”‘’«»()\p{{Extended_Pictographic}}\u3000-\u303f"
    rf"\uff00-\uffef\p{{Hangul}}{SPACELESS}]"
)
_IN_BRACES = rf"[^{{}}{LINE_BREAKS}]"
_OPERAND = r"(?: [a-zA-Z] | \d{1,9}(?:\.\d{1,9})? )"


class Rule(NamedTuple):
    name: str
    pattern: str
    """In the verbose syntax of `regex`, version 1."""
    matches: list[str]
    """Each of these is matched whole."""
    leaves: list[str]
    """No part of these is matched."""


RULES = [
    Rule(
        "url",
        rf"""(?<![a-zA-Z]) (?: [a-zA-Z]{{2,12}}:// | www\. | mailto: )
        (?: [/=\#] {SPACELESS}{{1,16}}+ (?![\p{{L}}\p{{M}}、。！？，])
          | [/=\#] \p{{Hangul}}++ | {_URL_PART} | \({_URL_PART}{{0,200}}+\) )+ (?<![.,;:!?'\]*])""",
        matches=[
            "https://example.net/a?b=1",
            "www.example.net/Rome_(city)",
            "https://a.net/wiki/東京",
        ],
        leaves=["http://", "awww.nice"],
    ),
    Rule(
        "e-mail address",
        rf"(?<![{_NAME}.+%-]) [{_NAME}.+%-]++ @ [{_NAME}-]++ (?: \.[{_NAME}-]++ )*+",
        matches=["mia.lee+news@example.net", "root@localhost"],
        leaves=["three @ 5 euros"],
    ),
    Rule(
        "path",
        rf"""(?<![{_NAME}/\\.~-]) (?:
          (?: [A-Za-z]:[\\/] | ~/ | \.{{1,2}}[\\/] | /(?=[a-zA-Z._]) | \\\\ )
            [{_NAME}\\/.~$*+@%-]*
        | [{_NAME}.-]++ \\ [{_NAME}\\.-]+
        | (?: [{_NAME}.-]++ / ){{1,20}}+ [{_NAME}-]*+ \.[a-z] [{_NAME}.]*
        ) (?<![a-zA-Z0-9]\.)""",
        matches=["/etc/app.conf", "C:\\temp", "~/notes", "../src", "docs/start.md"],
        leaves=["and/or", "yes / no", "3/4"],
    ),
    Rule(
        "handle or hashtag",
        # Without spaces, a name is known by the mark that ends it. Failing that, only @ is kept.
        rf"""(?<![{_NAME}&]) (?:
          \# (?={_NAME}*+{SPACELESS}) [\p{{L}}\p{{M}}\p{{N}}_]{{1,32}}+ \#
        | [@\#] (?: {_NAME}++ (?: [.@-]{_NAME}++ )*+ | \p{{Hangul}}{IN_WORD}*+
                  | {SPACELESS}{{1,16}}+ (?=[\ :：@]) | {SPACELESS}{{1,4}}+ (?![\p{{L}}\p{{M}}]) )
        | @ (?={SPACELESS}) )""",
        matches=["@night_shift", "@mia@example.net", "#OpenData", "#话题#", "@张三"],
        leaves=["C#", "# Heading", "#今天天气很好，我们走吧。"],
    ),
    Rule(
        "emoji shortcode",
        r"(?<!\d) : [a-zA-Z0-9_+-]{1,64}+ :",
        matches=[":blue_heart:", ":+1:"],
        leaves=["10:30:15", "Note: this: that"],
    ),
    Rule("ordinal mark for a degree sign", r"º[CF]\b", matches=["ºC"], leaves=["17º"]),
    Rule("emoji", EMOJI, matches=["🙂", "🧑🏿‍🚒", "🇳🇴", "1️⃣"], leaves=["1", "#"]),
    Rule("terminal colour", r"\x1b \[ [\d;]{0,20}+ m", matches=["\x1b[1;31m"], leaves=["[31m"]),
    Rule("private use", r"\p{Co}", matches=["\ue000", "\U000f0000"], leaves=["東"]),
    Rule(
        "template tag",
        rf"""\{{\{{ {_IN_BRACES}{{0,200}}+ \}}\}}\}}?
        | \{{% [^%{LINE_BREAKS}]{{0,200}}+ %\}} | <% [^%{LINE_BREAKS}]{{0,200}}+ %>""",
        matches=["{{ item.name }}", "{% if a > 3 %}", "<%= name %>"],
        leaves=["{{ open", "<% open"],
    ),
    Rule(
        "field in braces",
        rf"""[$%\#]? \{{ \ ?+ (?: \w{{1,30}}+ \  ){{0,3}} [^\s{{}}]{{0,100}}+ \ ?+ \}}
        | \$ \{{ {_IN_BRACES}{{0,200}}+ \}}""",
        matches=["{0}", "{}", "%{name}", "${a + b}", "{first name}"],
        leaves=["{ open", "{this is a whole sentence in braces}"],
    ),
    Rule(
        "ICU argument",
        rf"\{{ \w{{1,50}}+ , (?: {_IN_BRACES} | \{{ {_IN_BRACES}{{0,200}}+ \}} ){{1,200}}+ \}}",
        matches=["{sum, number, currency}", "{n, plural, one {# day} other {# days}}"],
        leaves=["{one, two"],
    ),
    Rule(
        "field in square brackets",
        rf"""\[\[ [^\[\]{LINE_BREAKS}]{{1,100}}+ \]\]
        | \[ [A-Z] [A-Z\d_]{{1,30}}+ (?: [\ .-] [A-Z\d_]{{1,30}}+ ){{0,3}}+ \]
        | \[ [a-z]{{1,30}}+ (?: _[a-z\d]{{1,30}}+ ){{1,4}}+ \]""",
        matches=["[NAME]", "[FIRST NAME]", "[first_name]", "[[user]]", "[X12X]"],
        leaves=["[sic]", "[the minister]", "[I]"],
    ),
    Rule(
        "variable",
        rf"\$t\([^(){LINE_BREAKS}]{{1,200}}+\) | \$[A-Za-z_]{_NAME}*+ | %[A-Z_]{{2,64}}+%",
        matches=["$HOME", "$t(terms)", "%APP_DATA%"],
        leaves=["$5", "5% OR 6%"],
    ),
    Rule(
        "printf",
        r"""(?<!\d) % (?: \d{1,3}\$ | \(\w{1,64}\) )? [-+\#0]{0,3} (?: \d{1,3} | \* )?
        (?: \.(?:\d{1,3}|\*) )? (?: ll? | h | z )? [sdifuoxXeEgGcprnvq@]
        | (?<!\d) %\d{1,2}(?!\d) | %%""",
        matches=["%s", "%2$d", "%(user)s", "%05.2f", "%.*s", "%n", "%v", "%1", "%%"],
        leaves=["50% off", "50%off"],
    ),
    Rule(
        "markup tag",
        rf"""</? [a-zA-Z0-9|] [^\s<>]{{0,64}}+
        (?: \ [\w-]{{1,64}}+ = [^<>{LINE_BREAKS}]{{0,500}}+ | \ / )? >""",
        matches=["</s>", '<a href="/x">', "<br />"],
        leaves=["a < b > c", "<not a tag>"],
    ),
    Rule(
        "inline code",
        rf"(?<!\p{{L}}) ` (?!\ ) [^`{LINE_BREAKS}]{{1,200}}+ `",
        matches=["`make all`"],
        leaves=["it`s Ann`s", "ասաց` այո`"],
    ),
    Rule("escape", r"&\#?\w{2,10}+; | \\[nrt]", matches=["&amp;", "\\n"], leaves=["R&D", "a & b;"]),
    Rule(
        "command-line flag",
        r"(?<![\w-]) --[a-z][\w-]*+",
        matches=["--dry-run"],
        leaves=["wait--what", "yes -- no"],
    ),
    Rule(
        "formula",
        rf"(?<![\w.,]) {_OPERAND} (?: \ ? [<>=^≤≥≠]{{1,2}} \ ? {_OPERAND} (?!\w) )+",
        matches=["x < 3", "a>=b", "2^10"],
        leaves=["File > Open"],
    ),
    Rule(
        "identifier",
        rf"""(?<!{_NAME}) (?<!{_NAME}[.-]) (?!\d\d?h\d\d\b)
        (?= [{_NAME}.-]{{0,64}}?
              (?: _ | [\p{{Lu}}\p{{Ll}}]\d | \p{{Lu}}-\d{{3}} | \d\p{{Lu}}{{3}}
                | {_NAME}{{2}}\.\p{{Ll}}{{2}} )
          | [a-z]{{2,32}}+[A-Z] | [a-zA-Z\d]{{50}} | {_NAME}{{200}} )
        {_NAME}++ (?: \.{_NAME}++ | -(?![\p{{Ll}}]++(?![{_NAME}-])){_NAME}++ )*+
        (?: /{_URL_PART}* (?<![.,;:!?']) )?""",
        matches=["snake_case", "camelCase", "B52", "ZX-40021", "example.net/a"],
        leaves=["well-known", "21st", "McDonald", "e.g.", "제1차", "19h30"],
    ),
    Rule(
        "long number",
        r"""(?<![\d.,]) \+? (?= \d{5} | (?: \d[.,/:-]? ){7} )
        (?! \d{4}[/-]\d{4}(?![\d/-]) ) \d++ (?: [.,/:-]\d++ )*+""",
        matches=["9780306406157", "+49-30-1234567", "2024-05-17"],
        leaves=["1999", "250,000", "3.14"],
    ),
    Rule(
        "run of one mark",
        r"(?P<mark>[\p{P}\p{S}]) (?P=mark){3,}+",
        matches=["-----", "!!!!"],
        leaves=["...", "?!?!"],
    ),
    Rule(
        "like a stand-in",
        r"(?<!\p{Latin}) [XQ] \ ?+ \d++",
        matches=["X1", "Q 2"],
        leaves=["BOX 2", "X-ray"],
    ),
]

PROSE = r"""(?: ["“„«‘'(¿¡]?+ (?! [XQ]\ )
    (?: (?: \p{Lu}?+ [\p{Ll}\p{Lo}\p{Mn}\p{Mc}--[ºℹ\ufe0f]]{1,45}+ | \p{Lu}{1,45}+ (?<![XQ]) )
        (?: ['’-] \p{Lu}?+ [\p{Ll}--ℹ]{1,45}+ ){0,3}+
    | [$£€]?+ (?: \d{1,3}+ [.,] \d{1,3}+ | \d{1,4}+ ) (?: % | st | nd | rd | th | s )?+
    | [A-Z] (?: \.[A-PR-WYZ] ){1,3}+ | [-–—] )
    [.,;:!?"”»’')]{0,3}+ (?: \ | \Z ) )*+"""
"""Ordinary words with spaces between them. Text that is all of this matches no rule, and is far
quicker to recognize. It takes in "It's 5 o'clock, Ann!", but not "camelCase" or "5:30"."""

"""Finds what has to come back exactly as it went in."""

from collections.abc import Iterator
from unicodedata import normalize

import regex

from attendo.core.tokenizer import Tokenizer
from attendo.text.folding import fold, unreadable
from attendo.text.scripts import EMOJI, SPACELESS
from attendo.text.spans import Span

# Every repeat below is bounded, or possessive and anchored to the start of a run, so that
# matching takes linear time on any input.

_W = rf"[[\p{{L}}\p{{M}}\p{{N}}_]--{SPACELESS}--[\ufe0f\u20e3]]"  # in a word that spaces delimit
_URL_PART = (
    rf"[^\p{{Co}}\s<>\"“”‘’«»()\p{{Extended_Pictographic}}\u3000-\u303f\uff00-\uffef{SPACELESS}]"
)
_BREAK = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"

_KINDS = {
    "url": rf"""(?<![a-zA-Z]) (?: [a-zA-Z]{{2,12}}:// | www\. | mailto: )
        (?: [/=\#]{SPACELESS}++ | {_URL_PART} | \({_URL_PART}{{0,200}}+\) )+ (?<![.,;:!?'\]*])""",
    "e-mail": rf"(?<![{_W}.+%-]) [{_W}.+%-]++ @ [{_W}-]++ (?: \.[{_W}-]++ )*+",
    "path": rf"""(?<![{_W}/\\.~-]) (?:
          (?: [A-Za-z]:[\\/] | ~/ | \.{{1,2}}[\\/] | /(?=[a-zA-Z._]) | \\\\ ) [{_W}\\/.~$*+@%-]*
        | [{_W}.-]++ \\ [{_W}\\.-]+
        | (?: [{_W}.-]++ / ){{1,20}}+ [{_W}-]*+ \.[a-z] [{_W}.]* ) (?<![a-zA-Z0-9]\.)""",
    "handle or tag": rf"(?<![{_W}&]) [@\#] (?: {_W}++ (?: [.@-]{_W}++ )*+ | {SPACELESS}++ )",
    "shortcode": r"(?<!\d) : [a-zA-Z0-9_+-]{1,64}+ :",
    "emoji": EMOJI,
    "terminal colour": r"\x1b \[ [\d;]{0,20}+ m",
    "private use": r"\p{Co}",
    "template": rf"""\{{\{{ [^{{}}{_BREAK}]{{0,200}}+ \}}\}}\}}?
        | \{{% [^%{_BREAK}]{{0,200}}+ %\}} | <% [^%{_BREAK}]{{0,200}}+ %>
        | [$%\#]? \{{ \ ?+ [^\s{{}}]{{0,100}}+ \ ?+ \}}
        | \$ \{{ [^{{}}{_BREAK}]{{0,200}}+ \}}
        | \{{ \w{{1,50}}+ , (?: [^{{}}{_BREAK}] | \{{ [^{{}}{_BREAK}]{{0,200}}+ \}} ){{1,200}}+ \}}
        | \[X\d{{1,9}}X\] | \$[A-Za-z_]\w*+ | %[A-Z_]{{2,64}}+%""",
    "printf": r"""(?<!\d) % (?: \d{1,3}\$ | \(\w{1,64}\) )? [-+\#0]{0,3} (?: \d{1,3} | \* )?
        (?: \.\d{1,3} )? (?: ll? | h | z )? [sdifuoxXeEgGcpr@] | (?<!\d) %\d{1,2}(?!\d) | %%""",
    "markup or code": rf"""</? [a-zA-Z0-9|] [^\s<>]{{0,64}}+
            (?: \ [\w-]{{1,64}}+ = [^<>{_BREAK}]{{0,500}}+ | \ / )? >
        | ` [^`{_BREAK}]{{1,200}}+ ` | &\#?\w{{2,10}}+; | \\[nrt] | (?<![\w-]) --[a-z][\w-]*+""",
    "formula": r"""(?<![\w.,]) (?: [a-zA-Z] | \d{1,9}(?:\.\d{1,9})? )
        (?: \ ? [<>=^≤≥≠]{1,2} \ ? (?: [a-zA-Z] | \d{1,9}(?:\.\d{1,9})? ) (?!\w) )+""",
    "identifier": rf"""(?<!{_W}) (?<!{_W}[.-]) (?= [{_W}.-]{{0,64}}? (?:
              _ | \p{{L}}\d | \p{{Lu}}-\d{{3}} | \d\p{{Lu}}{{3}} | {_W}{{2}}\.\p{{Ll}}{{2}} )
            | \p{{Ll}}{{2,32}}+\p{{Lu}} | {_W}{{50}} )
        {_W}++ (?: \.{_W}++ | -(?![\p{{Ll}}]++(?![{_W}-])){_W}++ )*+
        (?: /{_URL_PART}* (?<![.,;:!?']) )?""",
    "long number": r"""(?<![\d.,]) \+? (?= \d{5} | (?: \d[.,/:-]? ){7} )
        (?! \d{4}[/-]\d{4}(?![\d/-]) ) \d++ (?: [.,/:-]\d++ )*+""",
    "run of one mark": r"(?P<mark>[\p{P}\p{S}]) (?P=mark){3,}+",
    "like a stand-in": r"(?<!\p{Latin}) [XQ] \ ?+ \d++",
}
PROTECTED = regex.compile("|".join(f"(?:{kind})" for kind in _KINDS.values()), regex.V1 | regex.X)

_UNIT = regex.compile(rf"{_W}++ (?: [\u00ad\u200b\u2060] {_W}++ )*+ | \X", regex.V1 | regex.X)
_OPENS_SENTENCE = regex.compile(rf"(?<=(?:^|[{_BREAK}]|[.!?] )[\"“]?)\w+ \p{{Ll}}")


def find_protected(text: str, tokenizer: Tokenizer) -> list[Span]:
    """In order, and none overlapping."""
    spans = [Span(*match.span()) for match in PROTECTED.finditer(text)]
    if strange := {c for c in unreadable(text, tokenizer) if not c.isspace()}:
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            spans += _unreadable_words(text, Span(start, end), strange, tokenizer)
    return sorted(spans)


def _unreadable_words(
    text: str, within: Span, strange: set[str], tokenizer: Tokenizer
) -> Iterator[Span]:
    """Words, or graphemes in a script without spaces, that the model could not give back."""
    for match in _UNIT.finditer(text, *within):
        word = match[0]
        if strange.isdisjoint(word):
            continue
        plain = fold(word, tokenizer)
        loses_accents = any(map(str.isalpha, unreadable(normalize("NFC", word), tokenizer)))
        if unreadable(plain, tokenizer) or (loses_accents and _is_name(match, plain, tokenizer)):
            yield Span(*match.span())


def _is_name(match: regex.Match[str], plain: str, tokenizer: Tokenizer) -> bool:
    """An ordinary word is translated without its accents (naïve). A name must keep them."""
    if len(plain) == 1:  # a symbol, such as ℓ
        return True
    if plain.islower():
        return False
    if not _OPENS_SENTENCE.match(match.string, match.start()):
        return True
    return tokenizer.commonness(plain.lower()) < tokenizer.commonness(plain) + 2

"""The code in a site's pages: template tags, JSX, attribute lists and display maths.

A generator acts on these before any HTML or Markdown is parsed, so they may stand anywhere, even in
a tag or as a link's target. Each pattern stops at the next opener of its kind, or at a fixed
length, so that a search takes linear time.
"""

from functools import cache, reduce
from typing import Literal

import regex

Dialect = Literal["html", "markdown", "mdx"]

OPENERS = *"⸨⸩{<$\\`~", ";base64", "import", "export"
"""Every pattern begins with one of these."""

EMBEDDED = regex.compile(r";base64,[A-Za-z0-9+/=]{200,}+")
"""An image's data, which is long and has nothing to parse."""

_BLANK_LINE = r"\n[ \t]*+\r?\n"
_LINE_START = r"(?<![^\n\ufeff])"


def _up_to(*ends: str) -> str:
    """All before the first of these. Unlike a repeated group, it takes no memory."""
    return rf"(?> .*? (?= {'|'.join(ends)} | \Z ) )"


def _between(opener: str, closer: str, *, blank_lines: bool = False) -> str:
    ends = [opener, closer] if blank_lines else [opener, closer, _BLANK_LINE]
    return f"{opener} {_up_to(*ends)} {closer}"


# Braces that balance, twelve deep. Recursion would be quadratic on those that do not.
_BRACES = reduce(lambda inner, _: rf"\{{ (?: [^{{}}]++ | {inner} )*+ \}}", range(12), "(?!)")
_LISTINGS = "highlight|code|codeblock|comment|mermaid|math|katex|schema|javascript|stylesheet"
_LISTING_TAG = rf"(?: \{{% | \{{\{{[<%] ) -?\s*+ (?: end | /\s*+ )? (?:{_LISTINGS}) \b"
_JSX_ATTRIBUTES = rf"""(?: \s (?: [^<>{{}}"']++ | "[^"]{{0,2000}}+" | '[^']{{0,2000}}+'
    | {_BRACES} ){{0,200}}+ | / )? >"""
_ATTRIBUTE = r"""(?: [.\#][\w:.-]++ | [\w-]++ = (?: "[^"\n]*+" | '[^'\n]*+' | [^\s{}"']++ ) )"""

IMPORT = rf"""{_LINE_START} import \s++
    (?: (?: (?: [\w$*]++ | \{{ [^{{}}]*+ \}} ) [\s,]*+ ){{1,4}}? from \s*+ )? ['"]"""
"""`import Tabs from '@theme/Tabs'`, but not `import duties are high`."""
# export const a = 1, but not "export prices fell"
_EXPORT = rf"{_LINE_START} export \s (?: (?:const|let|var|function|default|async) \s | [{{*] )"

_TEMPLATES = {
    # {% highlight c %}int a;{% endhighlight %}, but not {% note %}Prose{% endnote %}
    "listing": rf"""(?: \{{% | \{{\{{[<%] ) -?\s*+ (?P<listed> {_LISTINGS} ) \b
        {_up_to(_LISTING_TAG)}
        (?: \{{% | \{{\{{[<%] ) -?\s*+ (?: end | /\s*+ ) (?P=listed) \s*+ -? (?: [>%]\}}\}} | %\}} )
        """,
    # {# note #} and {{/* note */}}, but not the attribute list {#note}
    "comment": _between(r"\{\#(?=[\s-])", r"\#\}", blank_lines=True)
    + r"| \{\# [^\n{}\#]*+ \#\} |"
    + _between(r"\{\{-?\ ?/\*", r"\*/\ ?-?\}\}", blank_lines=True),
    # Hugo's {{< ref "a.md" >}} and {{% note %}}
    "shortcode": _between(r"\{\{[<%]", r"[>%]\}\}", blank_lines=True),
    # {{ user.name }} and {{{ raw }}}, but not {name}
    "expression": rf"(?=\{{\{{) {_BRACES} (?<=\}}\}}) |" + _between(r"\{\{", r"\}\}"),
    # Jinja's and Liquid's {% if a > b %}
    "statement": _between(r"\{%", r"%\}", blank_lines=True),
    # <% if a %> and <?php echo $a ?>, but not <?xml ?>. A file may end in PHP that is left open.
    "script": _between("<%", "%>", blank_lines=True)
    + "|"
    + _between(r"<\?(?:php|=|\s)", r"\?>", blank_lines=True)
    + r"| (?<![^\n>])"
    + _between(r"<\?php", r"\Z", blank_lines=True),
    "data": EMBEDDED.pattern,
}

_MARKDOWN = {
    # $$ a \\ b $$, and \[ or \begin{align} on a line of its own, but not \[1\]
    "maths": "|".join(
        [
            _between(r"\$\$", r"\$\$"),
            _between(r"\$\$ (?<=(?:\A|\n)[ \t>]{0,40}\$\$) (?=\r?\n)", r"\$\$", blank_lines=True),
            _between(r"\\\[(?=\r?\n)", r"\\\]"),
            _between(r"\\begin\{", r"\\end\{") + r"(?: [^\n\\]*+ (?<=\}) )",
        ]
    ),
    # { .wide #id } and {: loading=lazy }, but not {name}
    "attributes": rf"""\{{: [^{{}}\n]*+ \}}
        | \{{ \ *+ {_ATTRIBUTE} (?: \ ++ (?: {_ATTRIBUTE} | [\w-]++ ) ){{0,50}}+ \ *+ \}}""",
    # From an import or export to the next blank line outside braces
    "module": rf"""(?= {IMPORT} | {_EXPORT} )
        (?: {_BRACES} | [^{{\r\n]++ | (?!\r?{_BLANK_LINE}|\s*+\Z) . ){{1,5000}}+""",
    # <div markdown>, whose content is Markdown even with no blank line before it
    "wrapper": r"<\w++ \s [^<>\n]{0,200}? \b markdown \b [^<>\n]{0,200}+ > (?=[ \t]*+\r?\n)",
    # <Tabs values={[1]}> and </Link>, but not <B> or <div>
    "jsx": rf"</? [A-Z][a-z][\w.]*+ {_JSX_ATTRIBUTES}",
}

_MDX = {
    "jsx": rf"</? (?: [A-Za-z][\w.-]*+ {_JSX_ATTRIBUTES} | > )",
    # {props.name} and {/* note */}
    "javascript": _BRACES,
}

# What a generator shows or runs as it is. An opener in there must not pair with a closer outside.
_SCRIPT = r"<(?P<raw>script|style)\b .*? (?: </(?P=raw) | \Z )"
_FENCE = r"""(?P<fence> (?<![`~]) (?: `{3,}+ (?=[^`\n]*+\n) | ~{3,}+ ) )
    (?<= (?:\A|\n) [ \t>*+\d.)-]{0,40} (?P=fence) ) .*? (?: \n [ \t>]*+ (?P=fence) [`~]*+ | \Z )"""
_CODE_SPAN = rf"(?P<ticks>`++) (?: (?: (?!{_BLANK_LINE}) . ){{1,1000}}? (?<!`) (?P=ticks) (?!`) )?"
_ESCAPE = r"\\ (?: [\\`$<] | \{(?![{%]) )"


@cache
def pattern(dialect: Dialect) -> regex.Pattern[str]:
    """A match's `lastgroup` names its kind."""
    kinds = {"bracket": "[⸨⸩]"} | _TEMPLATES
    skipped = [_SCRIPT]
    if dialect != "html":
        kinds |= _MARKDOWN | (_MDX if dialect == "mdx" else {})
        skipped += _FENCE, _CODE_SPAN, _ESCAPE
    found = "|".join(f"(?P<{kind}> {source} )" for kind, source in kinds.items())
    first = f"(?= {'|'.join(map(regex.escape, OPENERS))} )"  # spares most characters the rest
    return regex.compile(
        f"{first} (?: (?P<skipped> {'|'.join(skipped)} ) | {found} )", regex.X | regex.DOTALL
    )

"""One message of a program's interface, with its tags and its ICU plural and select syntax."""

import regex

from attendo.core.errors import TooLarge
from attendo.formats.document import DEEPEST, Block, Content, Document, Inline

_CHOICE = regex.compile(
    r"""\{ \s*+ \w++ \s*+ , \s*+ (?P<kind> plural | selectordinal | select ) \s*+ ,
    (?: \s*+ offset: \s*+ \d++ )?
    (?: \s*+ =?\w++ \s*+ (?P<branch> \{ (?: [^{}]++ | (?&braces) )*+ \} ) )++ \s*+ \}
    (?(DEFINE) (?P<braces> \{ (?: [^{}]++ | (?&braces) )*+ \} ) )""",
    regex.X,
)
_TAG = regex.compile(r"(<(?P<closes>/?)(?P<name>\w++)(?:\s[^<>]{0,500}+)?(?<!/)>)")
_COUNT = regex.compile(r"#")
# In ICU's syntax an apostrophe before a brace starts a quotation, and French needs l'{name}.
_ELISION = regex.compile(r"(?<=\p{L})'(?=[{#])")


def read_message(message: str, *, counted: bool = False, depth: int = 0) -> Document[str]:
    """In a `counted` message, `#` stands for a number."""
    if depth > DEEPEST:
        raise TooLarge(f"A message is nested more than {DEEPEST} levels deep.")
    content: Content = []
    blocks, end = [], 0
    for choice in _CHOICE.finditer(message) if "," in message else ():
        content += _text(message[end : choice.start()], counted=counted)
        parts: list[str | Document[str]] = []
        end = choice.start()
        for first, last in choice.spans("branch"):
            inner = counted or choice["kind"] != "select"
            branch = read_message(message[first + 1 : last - 1], counted=inner, depth=depth + 1)
            parts += message[end : first + 1], branch
            blocks += branch.blocks
            end = last - 1
        content.append(Inline("object", [*parts, message[end : choice.end()]]))
        end = choice.end()
    block = Block(_pair_tags([*content, *_text(message[end:], counted=counted)]))

    def render() -> str:
        written = _write(block.content)
        return written if _ELISION.search(message) else _ELISION.sub("’", written)

    return Document([block, *blocks], render, split="lines")


def _text(text: str, *, counted: bool) -> Content:
    content: Content = []
    for part in _COUNT.split(text) if counted else [text]:
        content += part, Inline("object", ["#"])
    return content[:-1]


def _pair_tags(content: Content) -> Content:
    """A tag with no partner stays in the text, where the pipeline protects it."""
    paired: Content = []
    opened: list[tuple[str, int]] = []
    for part in content:
        end = 0
        for tag in _TAG.finditer(part) if isinstance(part, str) else ():
            paired.append(tag.string[end : tag.start()])
            end = tag.end()
            while tag["closes"] and tag["name"] in dict(opened) and opened[-1][0] != tag["name"]:
                opened.pop()
            if tag["closes"] and opened and opened[-1][0] == tag["name"]:
                start = opened.pop()[1]
                paired[start:] = [Inline("span", (paired[start], tag[0]), paired[start + 1 :])]
                continue
            if not tag["closes"] and len(opened) < DEEPEST:
                opened.append((tag["name"], len(paired)))
            paired.append(tag[0])
        paired.append(part[end:] if isinstance(part, str) else part)
    return paired


def _write(content: Content) -> str:
    written = []
    for part in content:
        if isinstance(part, str):
            written.append(part)
        elif part.kind == "span":
            written += part.origin[0], _write(part.content), part.origin[1]
        else:
            written += (
                piece if isinstance(piece, str) else piece.render() for piece in part.origin
            )
    return "".join(written)

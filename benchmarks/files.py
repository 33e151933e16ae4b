"""Real pages, catalogs and the CommonMark examples, translated and opened by other readers."""

import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import lxml.etree
import lxml.html
import polib
from markdown_it import MarkdownIt

from attendo import Translator
from attendo.core.encoding import decode
from attendo.pipeline.prompt import Prompt
from benchmarks import data

KINDS = "html", "markdown", "i18n-json", "po"
END = 1  # T5's

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def page_structure(html):
    """Each element, with its ancestors and the attributes that are not prose."""
    prose = "alt", "title", "placeholder", "aria-label", "content", "value", "lang", "charset"
    return Counter(
        (
            *(a.tag for a in e.iterancestors()),
            e.tag,
            *sorted(x for x in e.items() if x[0] not in prose),
        )
        for e in lxml.html.document_fromstring(f"{html}<hr>").iter("*")
        if not (e.tag == "a" and e.keys() == ["id"])  # a heading's old address
    )


def structure(suffix, content):
    text = decode(content)
    if suffix in (".html", ".md"):
        return page_structure(render(text) if suffix == ".md" else text)
    if suffix == ".json":
        return json.loads(text, object_pairs_hook=lambda pairs: [key for key, _ in pairs])
    return [(e.msgctxt, e.msgid, e.comment) for e in polib.pofile(text) if not e.obsolete]


def check_file(translator, path, folder):
    language = re.search(r"-(de|fr|ro)\b", path.stem)
    source = language[1] if language and path.suffix == ".json" else "en"
    target = language[1] if language else "de"
    output = Path(folder, path.name)
    result = translator.translate_file(path, output, source=source, target=target, beam_size=1)
    if path.suffix in (".po", ".pot"):
        command = ["msgfmt", "--check", "-o", Path(folder, "messages.mo"), output]
        if subprocess.run(command, capture_output=True).returncode:
            return False
    return structure(path.suffix, result.content) == structure(path.suffix, path.read_bytes())


def as_shown(html):
    """White space only separates words, and emphasis may not cover it."""
    return re.sub(
        r"\s+", "", lxml.html.tostring(lxml.html.document_fromstring(f"{html}<hr>"), encoding=str)
    )


def check_markup(translator, name, texts, form):
    html = render if form == "markdown" else str

    def translate(text):
        return html(
            translator.translate(text, source="en", target="de", format=form).translations[0].text
        )

    broken = [
        text for text in texts if page_structure(translate(text)) != page_structure(html(text))
    ]
    read = Prompt.read

    def copy(prompt, hypothesis):
        return read(prompt, hypothesis._replace(tokens=(*prompt.tokens, END)))

    with patch.object(Prompt, "read", copy):
        changed = [text for text in texts if as_shown(translate(text)) != as_shown(html(text))]
    print(
        f"{name}: {len(broken)} of {len(texts)} change structure; "
        f"copied, {len(changed)} render otherwise"
    )
    for text in [*broken, *changed]:
        print(f"  {text[:100]!r}")


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--output", help="a folder in which to keep the translations")
    given = parser.parse_args()
    found = (path for kind in KINDS for path in (given.data / "files" / kind).iterdir())
    paths = sorted(path for path in found if path.name != "SOURCE.txt")
    (examples,) = (path for path in paths if "commonmark" in path.name)
    paths.remove(examples)
    with Translator(given.model) as translator, tempfile.TemporaryDirectory() as folder:
        failed = [p.name for p in paths if not check_file(translator, p, given.output or folder)]
        print(f"{len(paths) - len(failed)} of {len(paths)} files keep their structure", *failed)
        texts = [example["markdown"] for example in json.loads(examples.read_bytes())]
        check_markup(translator, "CommonMark examples", texts, "markdown")
        for suffix, form in (".md", "markdown"), (".html", "html"):
            texts = [decode(path.read_bytes()) for path in paths if path.suffix == suffix]
            check_markup(translator, f"{suffix} files", texts, form)


if __name__ == "__main__":
    main()

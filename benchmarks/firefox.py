"""BLEU of the two real Firefox models on NTREX, by each way of running them.

"As OPUS-MT" is the int8 path of other post-norm networks, which has no real weights of its own
here. With --bergamot, Firefox's own engine is scored too.
"""

import tempfile
from pathlib import Path
from unittest.mock import patch

import sacrebleu

from attendo import Translator
from attendo_export.decoders import ssru
from attendo_export.exporter import export
from attendo_export.quantization import quantize
from benchmarks import bergamot, data
from tests.support import bare

NTREX = {"en": "eng", "pt": "por"}


def as_opus(folder, output):
    def convert(network, manifest, inputs, usual=ssru.convert):
        in_float = manifest.model_copy(update={"precision": "float32"})
        return usual(quantize(network, inputs), in_float, inputs)

    with patch.object(ssru, "convert", convert):
        return export(str(folder), output).folder


def bare_model(model, texts, source, target):
    with Translator(model) as translator:
        (direction,) = translator.router.route(source, target).directions
        found = bare.decode(translator, bare.tasks(translator, texts, target, 1, source=source))
        return list(map(direction.model.target_tokenizer.decode, found))


def translations(folder, texts, source, target, given):
    if given.bergamot:
        with bergamot.serving(given.bergamot, folder) as server:
            yield "Bergamot", bergamot.translate(server, texts, source, target)
    with Translator(folder) as translator:
        found = translator.translate(texts, source=source, target=target).translations
        yield "Attendo", [each.text for each in found]
    yield "int8, no pipeline", bare_model(folder, texts, source, target)
    if given.exports:
        with tempfile.TemporaryDirectory() as scratch:
            exact = export(str(folder), Path(scratch, "exact"), "float32").folder
            yield "float32, no pipeline", bare_model(exact, texts, source, target)
            opus = as_opus(folder, Path(scratch, "opus"))
            yield "int8 as OPUS-MT, no pipeline", bare_model(opus, texts, source, target)


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--bergamot", help="a Python that has it")
    parser.add_argument("--exports", action="store_true", help="add the rows that need torch")
    given = parser.parse_args()
    for pair in ("en", "pt"), ("pt", "en"):
        texts, references = (data.read_lines(given.data / f"ntrex/{NTREX[s]}.txt") for s in pair)
        for name, found in translations(data.firefox(given.data, *pair), texts, *pair, given):
            bleu = sacrebleu.corpus_bleu(found, [references]).score
            print(f"| {'-'.join(pair)} | {name} | {bleu:.2f} |", flush=True)


if __name__ == "__main__":
    main()

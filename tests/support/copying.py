"""A whole translator on a scripted model, which needs no export and answers at once.

It has t5-small's vocabulary and languages. It copies its source with each vowel moved on by one,
so "The red car" becomes `say("The red car")`, "Thi rid cer", and it aligns each word with its copy.
"""

from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from attendo import Translator
from attendo.core import bundle
from attendo.core.framing import LanguageTokens
from attendo.core.tokenizer import Tokenizer
from attendo.core.vocabulary import Vocabulary
from attendo.settings import T5_MODEL
from tests.support.scripted import ScriptedModel

END = 1
_FORWARD, _BACK = (
    str.maketrans(*sides) for sides in [("aeiouAEIOU", "eiouaEIOUA"), ("eiouaEIOUA", "aeiouAEIOU")]
)


def say(text):
    """The translation of ordinary words."""
    return text.translate(_FORWARD)


class ShiftedTokenizer(Tokenizer):
    def encode(self, text):
        return super().encode(text.translate(_BACK))

    def locate(self, text):
        return super().locate(text.translate(_BACK))

    def decode(self, tokens):
        return say(super().decode(tokens))


def align(source, decoder_input):
    """Each token looks at itself in the source, and the nth use at the nth."""
    target = [*decoder_input[1:], END]
    weights = np.full((len(target), len(source)), 1e-6, np.float32)
    for row, token in enumerate(target):
        if places := [place for place, other in enumerate(source) if other == token]:
            weights[row, places[target[:row].count(token) % len(places)]] = 1
    return weights / weights.sum(axis=1, keepdims=True)


@cache
def vocabulary():
    return Vocabulary.of_splitter(Path(hf_hub_download(T5_MODEL, "spiece.model")))


def write_bundle(folder, sources=("en",), targets=("de", "fr", "ro")):
    """It has no graphs, so only `copying_translator` can serve it."""
    vocabulary().write(folder / bundle.VOCABULARY.format(side="source"), "source")
    (folder / bundle.WEIGHTS).write_bytes(b"\0")
    manifest = bundle.Manifest(
        source=f"copying-{sources[0]}",
        revision=None,
        licence=None,
        precision="int8",
        network=bundle.Architecture(
            kind="transformer", encoder_layers=1, decoder_layers=1, heads=1, head_size=8,
            cache_type="int8", fused=False,
        ),
        alignment=bundle.Alignment(heads=[(0, 0)], delay=0),
        sources=dict.fromkeys(sources, LanguageTokens(after_source=(END,))),
        targets=dict.fromkeys(targets, LanguageTokens()),
        start_token=0,
        end_token=END,
        max_source_tokens=512,
        max_target_tokens=512,
        length_penalty=1.0,
        early_stopping=True,
        files={bundle.WEIGHTS: 1},
    )  # fmt: skip
    (folder / bundle.MANIFEST).write_text(manifest.model_dump_json())
    return folder


def copying_translator(bundles, **settings):
    translator = Translator(bundles, **{"cache_size": 0, "threads": 1} | settings)
    for model in translator.router.models.values():
        model.target_tokenizer = ShiftedTokenizer(vocabulary())
        script = ScriptedModel(lambda source, written: {source[len(written)]: 1.0})
        model.runner.new_state, model.runner.align = script.new_state, align
        model.load = model.unload = lambda: None
    return translator

"""Counts inventions and omissions by a method apart from the product's checks, and what these cost.

A multilingual sentence encoder compares each source, and each of its clauses, with the translation.
It also flags some plain mistranslations, so the lines are printed to be read.
"""

import re
import time
from contextlib import ExitStack
from unittest.mock import patch

import torch
from transformers import AutoModel, AutoTokenizer

from attendo import Translator
from attendo.pipeline import sentences
from benchmarks import data
from benchmarks.speed import row

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
UNLIKE = 0.45
"""Cosine. Sound translations of news have about 0.9."""
CLEARLY = 0.05
"""A translation has omitted a clause if it is this much more like the source without it."""

WARM_UP = ["The staff were rude.", "The house is small.", "I'm quite sure of that."]


def embed(texts):
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    ordered, found = sorted(set(texts), key=len), {}
    for start in range(0, len(ordered), 48):
        batch = tokenizer(ordered[start : start + 48], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch.attention_mask[..., None]
        vectors = torch.nn.functional.normalize(states.sum(dim=1))
        found.update(zip(ordered[start : start + 48], vectors, strict=True))
    return found


def without_a_clause(source):
    clauses = re.split(r"(?<=[,;.!?]) ", source)
    droppable = (
        i for i, clause in enumerate(clauses) if len(clauses) > 1 and clause.count(" ") > 1
    )
    return [" ".join(clauses[:i] + clauses[i + 1 :]) for i in droppable]


def judge(source, translation, vectors):
    likeness = vectors[source] @ vectors[translation]
    if likeness < UNLIKE:
        return "invented"
    shorter = (vectors[text] @ vectors[translation] for text in without_a_clause(source))
    return "omitted" if any(each > likeness + CLEARLY for each in shorter) else None


def translate(translator, sources, target, *, checked):
    with ExitStack() as stack:
        if not checked:
            stack.enter_context(patch.object(sentences, "examine", lambda _, best, *a, **k: best))
            stack.enter_context(patch.object(sentences, "find_stray", lambda *_: None))
        start = time.process_time()
        result = translator.translate(sources, source="en", target=target).translations
        return result, time.process_time() - start


def main():
    parser = data.parser(__doc__)
    parser.set_defaults(model=None)
    parser.add_argument("--target", default="pt")
    parser.add_argument(
        "--sentences", type=int, default=1000, help="of news, and as many of Tatoeba"
    )
    parser.add_argument("--time-only", action="store_true")
    given = parser.parse_args()
    corpora = (
        data.load(given.data, name, given.sentences) for name in (data.NEWS[0], data.TATOEBA[0])
    )
    sources = [source for corpus in corpora for source in corpus.sources]
    with Translator(given.model, threads=1, cache_size=100_000) as translator:
        translate(translator, WARM_UP, given.target, checked=True)
        runs = {c: translate(translator, sources, given.target, checked=c) for c in (False, True)}
        _, cached = translate(translator, sources, given.target, checked=False)
    # The second run found every first try in the cache, so it paid only for the checks' own work.
    share = (runs[True][1] - cached) / runs[False][1]
    print(f"The checks for inventions and omissions, and their repairs, add {share:.1%}")
    if given.time_only:
        return
    texts = [each.text for results, _ in runs.values() for each in results]
    vectors = embed(
        [*sources, *texts, *(t for source in sources for t in without_a_clause(source))]
    )
    for checked, (results, _) in runs.items():
        print("With the checks" if checked else "Without them")
        for source, result in zip(sources, results, strict=True):
            if verdict := judge(source, result.text, vectors):
                row(verdict, "warned" if result.warnings else "silent", source, result.text)


if __name__ == "__main__":
    main()

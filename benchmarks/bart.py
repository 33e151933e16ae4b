"""Real weights in nearly Marian's layers: facebook/bart-large-cnn against transformers.

BART has no SentencePiece model, so it cannot be served. Export is given a stand-in vocabulary,
and the engine is given transformers' token ids.
"""

import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

from attendo.core.framing import LanguageTokens
from attendo.engine.interface import Task
from attendo.engine.runner import ModelRunner
from attendo.engine.search import SearchOptions
from attendo.engine.workers import Engine
from attendo_export.exporter import export_checkpoint
from attendo_model.checkpoint import Checkpoint
from attendo_model.families import bart
from attendo_model.files import read_json
from attendo_model.sources import find_source
from attendo_model.training.fresh import learn_vocabulary
from benchmarks import data
from tests.support import oracle

MODEL = "facebook/bart-large-cnn"
START, END = 0, 2
OPTIONS = SearchOptions(prefix=(END, START), end_token=END, max_length=40)


def stand_in_checkpoint(source, texts, folder):
    settings = read_json(source.folder / "config.json")
    vocabulary = learn_vocabulary([(text, text) for text in texts], 4000, folder / "spm")
    return Checkpoint(
        network=bart.load_network(source.folder, settings),
        source_vocabulary=vocabulary,
        target_vocabulary=vocabulary,
        # A language with no word list, for which export derives nothing from text.
        sources={"la": LanguageTokens((START,), (END,))},
        targets={"eo": LanguageTokens(before_target=(START,))},
        **bart.search_settings(source.folder, settings),
    )


@torch.no_grad()
def main():
    lines = data.read_lines(data.parser(__doc__).parse_args().data / "ntrex" / "eng.txt")
    source, tokenizer = find_source(MODEL), AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL, attn_implementation="eager")
    model.generation_config = GenerationConfig(
        decoder_start_token_id=END, eos_token_id=END, pad_token_id=1
    )
    articles = [" ".join(lines[start : start + 4]) for start in range(0, 1600, 200)]
    tasks = [Task(None, tuple(tokenizer(text).input_ids), OPTIONS) for text in articles]
    expected = [oracle.generate(model, task) for task in tasks]

    with tempfile.TemporaryDirectory() as name, Engine(workers=2) as engine, engine.job() as job:
        checkpoint = stand_in_checkpoint(source, lines, Path(name))
        for precision in "float32", "int8":
            bundle = export_checkpoint(
                checkpoint, source, Path(name, precision), precision, "fused"
            )
            ours = ModelRunner(bundle)
            found = job.decode(task._replace(model=ours) for task in tasks)
            same = sum(h[0].tokens == tokens for h, tokens in zip(found, expected, strict=True))
            agreed = []
            for task, tokens in zip(tasks, expected, strict=True):
                states = ours.read(task.source, [*OPTIONS.prefix, *tokens[:-1]]).states[1:]
                best = ours.continuations(states, 1).tokens
                agreed += [[token] == each for token, each in zip(tokens, best, strict=True)]
            print(
                f"{precision}: {same} of {len(tasks)} greedy outputs are the same; given the same "
                f"past, {sum(agreed)} of {len(agreed)} tokens"
            )


if __name__ == "__main__":
    main()

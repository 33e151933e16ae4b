"""float32 against transformers, and int8 against itself: alone, in a batch and joining one."""

from concurrent.futures import ThreadPoolExecutor

from transformers import AutoModelForSeq2SeqLM

from attendo import Translator
from benchmarks import data
from tests.support import bare, oracle


def agreement(ours, theirs):
    return f"{sum(a == b for a, b in zip(ours, theirs, strict=True))} of {len(ours)}"


def against_transformers(name, corpus):
    model = AutoModelForSeq2SeqLM.from_pretrained(name, attn_implementation="eager")
    with Translator(name, precision="float32") as translator:
        for beam_size in 1, 4:
            tasks = bare.tasks(translator, corpus.sources, corpus.target, beam_size)
            ours = bare.decode(translator, tasks)
            theirs = [oracle.generate(model, task) for task in tasks]
            print(f"Beam {beam_size}: the same tokens for {agreement(ours, theirs)}", flush=True)
        error = max(oracle.attention_error(model, *pair) for pair in zip(tasks, ours, strict=True))
        print(f"Largest difference in attention: {error:.1e}")


def against_itself(name, corpus):
    with Translator(name, cache_size=0) as translator, ThreadPoolExecutor(12) as clients:

        def translate(texts):
            result = translator.translate(texts, source="en", target=corpus.target)
            return [translation.text for translation in result.translations]

        alone = [translate(text)[0] for text in corpus.sources]
        joining = [texts[0] for texts in clients.map(translate, corpus.sources)]
        print(f"As alone: {agreement(alone, translate(corpus.sources))} in a batch", end=", ")
        print(f"{agreement(alone, joining)} joining mid-flight")


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--sentences", type=int, default=300)
    given = parser.parse_args()
    corpus = data.load(given.data, data.NEWS[0], given.sentences)
    against_itself(given.model, corpus)
    against_transformers(given.model, corpus)


if __name__ == "__main__":
    main()

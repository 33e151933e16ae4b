"""transformers in float32, as most people would first run the model."""

import time

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.peer import prompts
from tests.support.bare import MAX_LENGTH


class Stock:
    def __init__(self, model, device):
        self._tokenizer = AutoTokenizer.from_pretrained(model)
        self._model = AutoModelForSeq2SeqLM.from_pretrained(model).to(device)

    def rate(self, target, beam_size, texts, batch_size):
        """Sentences a second. Sorted by length, so that batches have little padding."""
        ordered, start = prompts(sorted(texts, key=len), target), time.perf_counter()
        for first in range(0, len(ordered), batch_size):
            batch = ordered[first : first + batch_size]
            given = self._tokenizer(batch, padding=True, return_tensors="pt").to(self._model.device)
            self._model.generate(**given, num_beams=beam_size, max_length=MAX_LENGTH)
        return len(texts) / (time.perf_counter() - start)

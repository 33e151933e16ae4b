"""What transformers makes of the engine's tasks. The benchmarks use this too."""

import numpy as np
import torch


@torch.no_grad()
def generate(model, task):
    """The tokens after the prefix."""
    options = task.options
    search = {"num_beams": options.beam_size, "max_length": options.max_length + 1}
    if options.beam_size > 1:
        search |= {
            "length_penalty": options.length_penalty,
            "early_stopping": options.early_stopping,
        }
    if len(options.prefix) > 1:
        search["forced_bos_token_id"] = options.prefix[1]
    if model.config.model_type == "marian":
        search |= {"bad_words_ids": [[model.config.pad_token_id]], "renormalize_logits": True}
    source = torch.tensor([task.source])
    tokens = model.generate(
        source, attention_mask=torch.ones_like(source), do_sample=False, **search
    )
    return tuple(tokens[0, len(options.prefix) :].tolist())


@torch.no_grad()
def read(model, source, decoder_input):
    """The logits [target, vocabulary], and each attention [layers, heads, queries, keys]."""
    inputs = {"input_ids": source, "decoder_input_ids": decoder_input}
    result = model(**{k: torch.tensor([v]) for k, v in inputs.items()}, output_attentions=True)
    kinds = "encoder", "decoder", "cross"
    return result.logits[0], {kind: np.concatenate(result[f"{kind}_attentions"]) for kind in kinds}


def attention_error(model, task, tokens):
    decoder_input = [*task.options.prefix, *tokens[:-1]]
    _, expected = read(model, task.source, decoder_input)
    found = task.model.read(task.source, decoder_input)
    return max(
        np.abs(getattr(found, f"{kind}_attention") - weights).max()
        for kind, weights in expected.items()
    )

"""T5 1.0, T5 1.1 and Flan-T5."""

import re
from pathlib import Path
from typing import Any

from torch import Tensor

from attendo.core.errors import ModelError
from attendo.core.framing import LanguageTokens
from attendo.core.vocabulary import Vocabulary, open_splitter
from attendo_model.checkpoint import Checkpoint
from attendo_model.config import Activation, TransformerConfig
from attendo_model.transformer import Transformer
from attendo_model.weights import StoredTensors

ACTIVATIONS: dict[str, Activation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gated-relu": "relu",
    "gated-gelu": "gelu_tanh",
    "gated-silu": "swish",
}


def load(folder: Path, settings: dict[str, Any]) -> Checkpoint:
    tasks = {
        match[1]: task
        for name, task in (settings.get("task_specific_params") or {}).items()
        if (match := re.fullmatch(r"translation_en_to_(\w+)", name))
    }
    if not tasks:
        raise ModelError(
            f"{folder / 'config.json'} names no translation task. Add one, such as "
            '"translation_en_to_de": {"prefix": "…"}, under "task_specific_params".'
        )
    vocabulary = Vocabulary.of_splitter(folder / "spiece.model")
    tokenizer = open_splitter(vocabulary.splitter)
    weights = StoredTensors(folder)
    network = Transformer(_config(settings, has_output="lm_head.weight" in weights))
    weights.fill(network, _state(weights, network.config))

    end_token = settings.get("eos_token_id", 1)
    search = next(iter(tasks.values()))
    return Checkpoint(
        network=network.eval(),
        source_vocabulary=vocabulary,
        target_vocabulary=vocabulary,
        sources={"en": LanguageTokens(after_source=(end_token,))},
        targets={
            language: LanguageTokens(before_source=tuple(tokenizer.encode(task["prefix"])))
            for language, task in tasks.items()
        },
        start_token=settings.get("decoder_start_token_id", 0),
        end_token=end_token,
        length_penalty=search.get("length_penalty", 1.0),
        early_stopping=search.get("early_stopping") is True,
    )


def _config(settings: dict[str, Any], *, has_output: bool) -> TransformerConfig:
    feed_forward = settings.get("feed_forward_proj", "relu")
    if feed_forward not in ACTIVATIONS:
        raise ModelError(f"The feed-forward block {feed_forward!r} is not supported.")
    return TransformerConfig(
        vocabulary_size=settings["vocab_size"],
        width=settings["d_model"],
        heads=settings["num_heads"],
        head_size=settings["d_kv"],
        feed_forward_width=settings["d_ff"],
        encoder_layers=settings["num_layers"],
        decoder_layers=settings.get("num_decoder_layers") or settings["num_layers"],
        positions="relative",
        max_positions=settings.get("n_positions", 512),
        relative_buckets=settings.get("relative_attention_num_buckets", 32),
        relative_max_distance=settings.get("relative_attention_max_distance", 128),
        norm="rms",
        norm_epsilon=settings.get("layer_norm_epsilon", 1e-6),
        norm_first=True,
        activation=ACTIVATIONS[feed_forward],
        gated=feed_forward.startswith("gated"),
        biases=False,
        scale_embedding=False,
        scale_attention=False,
        # Configs from before transformers 5 say "no scale" by untying the embeddings.
        scale_output=settings.get(
            "scale_decoder_outputs", settings.get("tie_word_embeddings", True)
        ),
        tie_output=not has_output,
    )


def _state(weights: StoredTensors, config: TransformerConfig) -> dict[str, Tensor]:
    embedding = weights.take_tied(
        "shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"
    )
    state = {
        "embedding.weight": embedding,
        "output.weight": embedding if config.tie_output else weights.take("lm_head.weight"),
    }
    for ours, theirs in _names(config).items():
        state[ours] = weights.take(*(f"{name}.weight" for name in theirs))
    # Some files carry this table, which the architecture never reads.
    weights.discard("decoder.block.0.layer.1.EncDecAttention.relative_attention_bias.weight")
    return state


def _names(config: TransformerConfig) -> dict[str, list[str]]:
    """Each of our tensors, and the modules of T5 whose weights it joins."""
    names = {}
    expand = ["wi_0", "wi_1"] if config.gated else ["wi"]
    for stack, depth in ("encoder", config.encoder_layers), ("decoder", config.decoder_layers):
        names[f"{stack}.norm.weight"] = [f"{stack}.final_layer_norm"]
        names[f"{stack}.positions.table"] = [
            f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"
        ]
        blocks = [
            ("self_attention", "SelfAttention", {"project": ["q", "k", "v"], "output": ["o"]}),
            ("cross_attention", "EncDecAttention", {"project": ["q"], "output": ["o"]}),
            ("feed_forward", "DenseReluDense", {"expand": expand, "contract": ["wo"]}),
        ]
        if stack == "encoder":
            del blocks[1]
        for layer in range(depth):
            for place, (block, module, linears) in enumerate(blocks):
                ours = f"{stack}.layers.{layer}.{block}"
                theirs = f"{stack}.block.{layer}.layer.{place}"
                names[f"{ours}.norm.weight"] = [f"{theirs}.layer_norm"]
                for linear, parts in linears.items():
                    names[f"{ours}.{linear}.weight"] = [f"{theirs}.{module}.{p}" for p in parts]
    for layer in range(config.decoder_layers):
        theirs = f"decoder.block.{layer}.layer.1.EncDecAttention"
        names[f"memory.{layer}.weight"] = [f"{theirs}.k", f"{theirs}.v"]
    return names

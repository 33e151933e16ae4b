"""The network that Marian, M2M100 and NLLB share with BART: its tensors' names, and its config."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from attendo.core.errors import ModelError
from attendo_model.attention import MASKED
from attendo_model.config import Activation, TransformerConfig
from attendo_model.files import read_json
from attendo_model.transformer import Transformer
from attendo_model.weights import StoredTensors

ACTIVATIONS: dict[str, Activation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu_tanh",
    "swish": "swish",
    "silu": "swish",
}

TRAITS: dict[str, dict[str, Any]] = {
    "marian": {"output_bias": True},
    "m2m_100": {"norm_first": True, "first_position": 2, "sinusoid_endpoint": True},
    "bart": {
        "positions": "learned",
        "first_position": 2,
        "embedding_norm": True,
        "output_bias": True,
    },
}
"""These go by `model_type`. Old configs have keys for some, which the models' code ignores."""


def search_settings(folder: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `Checkpoint` that tell search how to begin and end."""
    settings = settings | read_json(folder / "generation_config.json", optional=True)
    return {
        "start_token": settings["decoder_start_token_id"],
        "end_token": settings["eos_token_id"],
        "length_penalty": settings.get("length_penalty", 1.0),
        "early_stopping": settings.get("early_stopping") is True,
    }


def load_network(folder: Path, settings: dict[str, Any]) -> Transformer:
    weights, config = StoredTensors(folder), _config(settings)
    shared = [] if config.source_vocabulary_size else ["shared", "encoder.embed_tokens"]
    tied = ["lm_head"] if config.tie_output else []
    aliases = (f"{name}.weight" for name in [*shared, "decoder.embed_tokens", *tied])
    state = {"embedding.weight": weights.take_tied(*aliases)}
    state["output.weight"] = state["embedding.weight"] if tied else weights.take("lm_head.weight")
    if config.source_vocabulary_size:
        state["source_embedding.weight"] = weights.take("encoder.embed_tokens.weight")
    if config.output_bias:
        state["output.bias"] = _output_bias(weights, settings, config)
    for stack in "encoder", "decoder":
        table = f"{stack}.embed_positions.weight"
        if config.positions == "learned":
            state[f"{stack}.positions.table"] = weights.take(table)[config.first_position :]
        weights.discard(table, f"{table}s", f"{stack}.version")
    for ours, theirs in _names(config).items():
        for part in "weight", "bias":
            state[f"{ours}.{part}"] = weights.take(*(f"{name}.{part}" for name in theirs))
    network = Transformer(config)
    weights.fill(network, state)
    return network.eval()


def _config(settings: dict[str, Any]) -> TransformerConfig:
    heads, activation = settings["encoder_attention_heads"], settings["activation_function"]
    if heads != settings["decoder_attention_heads"]:
        raise ModelError("An encoder and a decoder with unlike heads are not supported.")
    if activation not in ACTIVATIONS:
        raise ModelError(f"The activation {activation!r} is not supported.")
    separate = not settings.get("share_encoder_decoder_embeddings", True)
    return TransformerConfig(
        vocabulary_size=settings["decoder_vocab_size" if separate else "vocab_size"],
        source_vocabulary_size=settings["vocab_size"] if separate else None,
        width=settings["d_model"],
        heads=heads,
        head_size=settings["d_model"] // heads,
        feed_forward_width=settings["encoder_ffn_dim"],
        decoder_feed_forward_width=settings["decoder_ffn_dim"],
        encoder_layers=settings["encoder_layers"],
        decoder_layers=settings["decoder_layers"],
        max_positions=settings["max_position_embeddings"],
        activation=ACTIVATIONS[activation],
        scale_embedding=settings.get("scale_embedding", settings["model_type"] == "m2m_100"),
        tie_output=settings.get("tie_word_embeddings", True),
        **TRAITS[settings["model_type"]],
    )


def _output_bias(
    weights: StoredTensors, settings: dict[str, Any], config: TransformerConfig
) -> Tensor:
    bias = torch.zeros(config.vocabulary_size)
    if "final_logits_bias" in weights:
        bias = weights.take("final_logits_bias").flatten()
    if settings["model_type"] == "marian":
        # That row only stands for an empty start. With the ban here, search needs none.
        bias[settings["pad_token_id"]] = MASKED
    return bias


def _names(config: TransformerConfig) -> dict[str, list[str]]:
    """Each of our modules, and the modules of theirs that it joins."""
    names = {}
    for stack, depth in ("encoder", config.encoder_layers), ("decoder", config.decoder_layers):
        if config.norm_first:
            names[f"{stack}.norm"] = [f"{stack}.layer_norm"]
        if config.embedding_norm:
            names[f"{stack}.embedding_norm"] = [f"{stack}.layernorm_embedding"]
        modules = {
            "self_attention.project": [f"self_attn.{x}_proj" for x in "qkv"],
            "self_attention.output": ["self_attn.out_proj"],
            "self_attention.norm": ["self_attn_layer_norm"],
            "feed_forward.expand": ["fc1"],
            "feed_forward.contract": ["fc2"],
            "feed_forward.norm": ["final_layer_norm"],
        }
        if stack == "decoder":
            modules["cross_attention.project"] = ["encoder_attn.q_proj"]
            modules["cross_attention.output"] = ["encoder_attn.out_proj"]
            modules["cross_attention.norm"] = ["encoder_attn_layer_norm"]
        for layer in (f"{stack}.layers.{index}" for index in range(depth)):
            for ours, theirs in modules.items():
                names[f"{layer}.{ours}"] = [f"{layer}.{name}" for name in theirs]
    for index in range(config.decoder_layers):
        names[f"memory.{index}"] = [f"decoder.layers.{index}.encoder_attn.{x}_proj" for x in "kv"]
    return names

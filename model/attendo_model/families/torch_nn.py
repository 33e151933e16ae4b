"""Takes over the weights of a model built from `nn.TransformerEncoder` and `TransformerDecoder`."""

import torch
from torch import Tensor, nn

from attendo.core.errors import ModelError
from attendo_model.config import Activation, TransformerConfig
from attendo_model.transformer import Transformer


@torch.no_grad()
def from_torch(
    encoder: nn.TransformerEncoder,
    decoder: nn.TransformerDecoder,
    *,
    source_embedding: nn.Embedding,
    target_embedding: nn.Embedding,
    positions: Tensor,
    output: nn.Linear,
    scale_embedding: bool = True,
) -> Transformer:
    """Each stack is fed `embedding * sqrt(width) + positions`, where that is [positions, width]."""
    layer = encoder.layers[0]
    assert isinstance(layer, nn.TransformerEncoderLayer)
    if (encoder.norm is None) != (decoder.norm is None):
        raise ModelError("Both stacks need a final norm, or neither.")
    alike = {(_activation(each), each.norm_first) for each in [*encoder.layers, *decoder.layers]}
    heads = {
        m.num_heads
        for s in (encoder, decoder)
        for m in s.modules()
        if isinstance(m, nn.MultiheadAttention)
    }
    if len(alike) > 1 or len(heads) > 1:
        raise ModelError("All layers need the same activation, heads and place of norms.")
    config = TransformerConfig(
        vocabulary_size=target_embedding.num_embeddings,
        source_vocabulary_size=source_embedding.num_embeddings,
        width=layer.self_attn.embed_dim,
        heads=layer.self_attn.num_heads,
        head_size=layer.self_attn.head_dim,
        feed_forward_width=layer.linear1.out_features,
        decoder_feed_forward_width=len(decoder.get_parameter("layers.0.linear1.weight")),
        encoder_layers=len(encoder.layers),
        decoder_layers=len(decoder.layers),
        positions="learned",
        max_positions=len(positions),
        norm_epsilon=layer.norm1.eps,
        norm_first=layer.norm_first,
        final_norm=encoder.norm is not None,
        activation=_activation(layer),
        scale_embedding=scale_embedding,
        tie_output=False,
        output_bias=True,
    )
    network = Transformer(config)
    state = {
        "source_embedding.weight": source_embedding.weight,
        "embedding.weight": target_embedding.weight,
        **output.state_dict(prefix="output."),
    }
    for name, stack in ("encoder", encoder), ("decoder", decoder):
        state[f"{name}.positions.table"] = positions
        for key, tensor in stack.state_dict().items():
            state |= _renamed(name, key, tensor)
    # Layers that were built without biases get zeros.
    zeros = {k: torch.zeros_like(v) for k, v in network.state_dict().items() if k.endswith("bias")}
    network.load_state_dict(zeros | state)
    return network.eval()


def _activation(layer: nn.Module) -> Activation:
    function = layer.activation
    name = getattr(function, "__name__", type(function).__name__).lower()
    if name not in ("relu", "gelu") or getattr(function, "approximate", "none") != "none":
        raise ModelError(f"The activation {function} is not supported.")
    return "relu" if name == "relu" else "gelu"


def _renamed(stack: str, key: str, tensor: Tensor) -> dict[str, Tensor]:
    if key.startswith("norm."):
        return {f"{stack}.{key}": tensor}
    _, index, rest = key.replace("in_proj_", "in_proj.").split(".", 2)
    module, _, part = rest.rpartition(".")
    layer = f"{stack}.layers.{index}"
    if module == "multihead_attn.in_proj":
        query, memory = tensor.tensor_split([len(tensor) // 3])
        return {f"{layer}.cross_attention.project.{part}": query, f"memory.{index}.{part}": memory}
    ours = {
        "self_attn.in_proj": "self_attention.project",
        "self_attn.out_proj": "self_attention.output",
        "multihead_attn.out_proj": "cross_attention.output",
        "linear1": "feed_forward.expand",
        "linear2": "feed_forward.contract",
        "norm1": "self_attention.norm",
        "norm2": "cross_attention.norm" if stack == "decoder" else "feed_forward.norm",
        "norm3": "feed_forward.norm",
    }
    return {f"{layer}.{ours[module]}.{part}": tensor}

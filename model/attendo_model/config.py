"""Every choice that tells one encoder-decoder Transformer from another."""

from dataclasses import dataclass
from typing import Literal

Activation = Literal["relu", "gelu", "gelu_tanh", "swish"]


@dataclass(frozen=True, kw_only=True)
class TransformerConfig:
    """The defaults are the base model of "Attention Is All You Need"."""

    vocabulary_size: int
    source_vocabulary_size: int | None = None
    """If the source has an embedding of its own."""
    width: int = 512
    heads: int = 8
    head_size: int = 64
    feed_forward_width: int = 2048
    decoder_feed_forward_width: int | None = None
    """If it is not the encoder's."""
    encoder_layers: int = 6
    decoder_layers: int = 6
    decoder: Literal["transformer", "ssru"] = "transformer"
    """An SSRU takes the place of self-attention. Its decoder starts from a zero embedding."""

    positions: Literal["sinusoidal", "learned", "relative"] = "sinusoidal"
    max_positions: int = 512
    first_position: int = 0
    sinusoid_endpoint: bool = False
    """The lowest frequency is 1/10,000 itself, instead of one step above it."""
    relative_buckets: int = 32
    relative_max_distance: int = 128

    norm: Literal["layer", "rms"] = "layer"
    norm_epsilon: float = 1e-5
    norm_first: bool = False
    """Normalize each block's input, and each stack's output, instead of each residual sum."""
    final_norm: bool = False
    """Normalize each stack's output even so."""
    embedding_norm: bool = False

    activation: Activation = "relu"
    gated: bool = False
    biases: bool = True
    scale_embedding: bool = True
    scale_attention: bool = True
    scale_output: bool = False
    tie_output: bool = True
    output_bias: bool = False
    dropout: float = 0.0

    @property
    def kind(self) -> str:
        return self.decoder

    @property
    def attention_width(self) -> int:
        return self.heads * self.head_size

    @property
    def attention_scale(self) -> float:
        return float(self.head_size**-0.5) if self.scale_attention else 1.0

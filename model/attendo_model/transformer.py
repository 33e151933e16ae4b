"""The encoder-decoder Transformer."""

import torch
from torch import Tensor, nn

from attendo.core.graphs import ForwardPass
from attendo_model import ssru
from attendo_model.attention import Attend, CrossAttention, SelfAttention, mask_bias
from attendo_model.config import TransformerConfig
from attendo_model.layers import Dropout, Layer, make_norm
from attendo_model.positions import bias_between, make_positions


class Stack(nn.Module):
    """The encoder or the decoder."""

    def __init__(self, config: TransformerConfig, *, decoder: bool) -> None:
        super().__init__()
        depth = config.decoder_layers if decoder else config.encoder_layers
        self.positions = make_positions(config, causal=decoder)
        self.embedding_norm = make_norm(config) if config.embedding_norm else nn.Identity()
        self.dropout = Dropout(config.dropout)
        self.layers = nn.ModuleList(Layer(config, i, decoder=decoder) for i in range(depth))
        self.norm = make_norm(config) if config.norm_first or config.final_norm else nn.Identity()

    def forward(
        self,
        embedded: Tensor,  # [..., tokens, width]
        positions: Tensor,  # [..., tokens]
        attend_self: Attend,
        attend_source: Attend | None = None,
    ) -> Tensor:
        x = self.dropout(self.embedding_norm(self.positions(embedded, positions)))
        for layer in self.layers:
            x = layer(x, attend_self, attend_source)
        return self.norm(x)


class Transformer(nn.Module):
    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(config.vocabulary_size, config.width)
        self.source_embedding: nn.Module | None = None
        if config.source_vocabulary_size:
            self.source_embedding = nn.Embedding(config.source_vocabulary_size, config.width)
        self.encoder = Stack(config, decoder=False)
        # Cross-attention's keys and values depend on the source alone, so they are made once.
        self.memory = nn.ModuleList(
            nn.Linear(config.width, 2 * config.attention_width, config.biases)
            for _ in range(config.decoder_layers)
        )
        self.decoder = Stack(config, decoder=True)
        self.output = nn.Linear(config.width, config.vocabulary_size, config.output_bias)
        if config.tie_output:
            self.output.weight = self.embedding.weight

    def encode(self, tokens: Tensor, positions: Tensor, attend: Attend) -> list[Tensor]:
        """For each decoder layer, the source's keys and values: [..., 2 * attention_width]."""
        embedded = self._scaled((self.source_embedding or self.embedding)(tokens))
        encoded = self.encoder(embedded, positions, attend)
        return [project(encoded) for project in self.memory]

    def decode(
        self, tokens: Tensor, positions: Tensor, attend_self: Attend, attend_source: Attend
    ) -> Tensor:
        """The states [..., width] from which `output` scores each next token."""
        embedded = self._scaled(self.embedding(tokens))
        if self.config.decoder == "ssru":
            embedded = embedded * positions.clamp(max=1).to(embedded.dtype).unsqueeze(-1)
        states = self.decoder(embedded, positions, attend_self, attend_source)
        return states * self.config.width**-0.5 if self.config.scale_output else states

    def forward(
        self,
        source: Tensor,  # [..., source]
        target: Tensor,  # [..., target], beginning with the start token
        source_mask: Tensor | None = None,  # [..., source], False at padding
    ) -> ForwardPass[Tensor, list[Tensor]]:
        source_positions = torch.arange(source.shape[-1], device=source.device)
        target_positions = torch.arange(target.shape[-1], device=target.device)
        padding = torch.zeros(())
        if source_mask is not None:
            padding = mask_bias(source_mask)[..., None, None, :]
        future = mask_bias(target_positions[None, :] <= target_positions[:, None])

        source_order = bias_between(self.encoder.positions.bias_table(), source_positions)
        within_source = SelfAttention(self.config, source_order + padding)
        memory = self.encode(source, source_positions, within_source)

        target_order = bias_between(self.decoder.positions.bias_table(), target_positions)
        within_target = SelfAttention(self.config, target_order + future)
        across = CrossAttention(self.config, padding, memory)
        attend_self = self._scan if self.config.decoder == "ssru" else within_target
        states = self.decode(target, target_positions, attend_self, across)
        return ForwardPass(states, within_source.weights, within_target.weights, across.weights)

    def _scan(self, layer: int, projected: Tensor) -> Tensor:
        return ssru.scan(projected, self.config.max_positions)

    def _scaled(self, embedded: Tensor) -> Tensor:
        return embedded * self.config.width**0.5 if self.config.scale_embedding else embedded

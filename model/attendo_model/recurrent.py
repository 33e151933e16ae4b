"""The recurrent encoder-decoder that the Transformer replaced, with and without attention."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from attendo.core.graphs import ForwardPass
from attendo_model.attention import mask_bias
from attendo_model.layers import Dropout

Scoring = Literal["dot", "scaled-dot", "bilinear", "additive"]


@dataclass(frozen=True, kw_only=True)
class RecurrentConfig:
    vocabulary_size: int
    width: int = 256
    layers: int = 1
    scoring: Scoring | None = "bilinear"
    """Without attention, the encoder's last states have to carry the whole sentence."""
    max_positions: int = 512
    dropout: float = 0.0

    @property
    def kind(self) -> str:
        return "recurrent"


class Scorer(nn.Module):
    """How well each of the decoder's states matches each of the source's."""

    def __init__(self, scoring: Scoring, width: int) -> None:
        super().__init__()
        self.scale = width**-0.5 if scoring == "scaled-dot" else 1.0
        learned = scoring in ("bilinear", "additive")
        self.query = nn.Linear(width, width, bias=False) if learned else nn.Identity()
        self.additive = scoring == "additive"
        if self.additive:
            self.key, self.weigh = nn.Linear(width, width), nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor, memory: Tensor) -> Tensor:
        """[batch, target, width] and [batch, source, width] to [batch, target, source]."""
        queries = self.query(states)
        if self.additive:
            return self.weigh(torch.tanh(queries[:, :, None] + self.key(memory)[:, None]))[..., 0]
        return queries @ memory.transpose(1, 2) * self.scale


class Recurrent(nn.Module):
    def __init__(self, config: RecurrentConfig) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.embedding = nn.Embedding(config.vocabulary_size, width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        self.dropout = Dropout(config.dropout)
        self.encoder: nn.Module = nn.GRU(
            width, width // 2, config.layers, batch_first=True, bidirectional=True
        )
        self.decoder: nn.Module = nn.GRU(width, width, config.layers, batch_first=True)
        self.scorer = Scorer(config.scoring, width) if config.scoring else None
        self.combine = nn.Linear(width * (2 if config.scoring else 1), width)
        self.output = nn.Linear(width, config.vocabulary_size)
        self.output.weight = self.embedding.weight

    def encode(self, source: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The memory [batch, source, width], and a first state [layers, batch, width]."""
        embedded = self._embed(source)
        if mask is None:
            memory, last = self.encoder(embedded)
        else:
            packed = pack_padded_sequence(embedded, mask.sum(1).cpu(), True, enforce_sorted=False)
            memory, last = self.encoder(packed)
            memory, _ = pad_packed_sequence(memory, True, total_length=source.shape[1])
        return memory, torch.cat([last[0::2], last[1::2]], dim=-1)  # both directions

    def decode(
        self,
        target: Tensor,  # [batch, target]
        state: Tensor,  # [layers, batch, width]
        memory: Tensor,  # [batch, source, width]
        mask: Tensor | None,  # [batch, source]
    ) -> tuple[Tensor, Tensor, list[Tensor]]:
        """The states that `output` scores, the recurrent state after them, and any attention."""
        states, state = self.decoder(self._embed(target), state)
        attention = []
        if self.scorer:
            scores = self.scorer(states, memory)
            weights = (scores if mask is None else scores + mask_bias(mask)[:, None]).softmax(-1)
            states = torch.cat([states, weights @ memory], dim=-1)
            attention.append(weights[:, None])  # one head
        return self.combine(self.dropout(states)), state, attention

    def forward(
        self, source: Tensor, target: Tensor, source_mask: Tensor | None = None
    ) -> ForwardPass[Tensor, list[Tensor]]:
        """As the Transformer's: a batch, or one sentence with no batch axis."""
        if source.ndim == 1:
            states, _, _, cross = self.forward(source[None], target[None])
            return ForwardPass(states[0], [], [], [weights[0] for weights in cross])
        memory, state = self.encode(source, source_mask)
        states, _, cross = self.decode(target, state, memory, source_mask)
        return ForwardPass(states, [], [], cross)

    def _embed(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.embedding(tokens) * self.config.width**0.5)

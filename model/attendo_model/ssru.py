"""The simpler simple recurrent unit (Kim et al., 2019), which Firefox's decoders have.

    gate = sigmoid(x Wf + bf);  cell = gate * cell + (1 - gate) * (x W);  output = relu(cell)

One vector for each layer is all that decoding keeps, where self-attention keeps every token.
"""

import torch
from torch import Tensor, nn


def gate_and_input(projected: Tensor) -> tuple[Tensor, Tensor]:
    """[..., 2 * width] to the share of the cell that is kept, and what is mixed in."""
    candidate, gate = projected.chunk(2, dim=-1)
    return gate.sigmoid(), candidate


def advance(cell: Tensor, projected: Tensor) -> Tensor:
    """The cell [..., width] after one more token."""
    gate, candidate = gate_and_input(projected)
    return candidate + gate * (cell - candidate)


def scan(projected: Tensor, max_positions: int) -> Tensor:
    """The cell after each token of a sentence: [..., tokens, 2 * width] to [..., tokens, width].

    Each round doubles how far back a token has looked, so no loop runs over the tokens.
    """
    gate, candidate = gate_and_input(projected)
    cells = (1 - gate) * candidate
    tokens = max_positions if torch.compiler.is_exporting() else cells.shape[-2]
    for distance in (2**n for n in range((tokens - 1).bit_length())):
        cells = cells + gate * _delayed(cells, distance)
        gate = gate * _delayed(gate, distance)
    return cells


def _delayed(x: Tensor, distance: int) -> Tensor:
    return nn.functional.pad(x, (0, 0, distance, 0))[..., :-distance, :]

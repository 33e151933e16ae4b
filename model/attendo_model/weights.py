"""Reads a checkpoint's tensors, and accounts for every one of them."""

from pathlib import Path

import torch
from torch import Tensor, nn

from attendo.core.errors import ModelError
from attendo_model.files import read_tensors


class StoredTensors:
    def __init__(self, folder: Path) -> None:
        self._path = folder
        self._tensors = {k.removeprefix("model."): v for k, v in read_tensors(folder).items()}

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def take(self, *names: str) -> Tensor:
        """Remove the named tensors, and join them along their first axis."""
        for name in names:
            if name not in self:
                raise ModelError(f"{self._path} lacks the tensor {name}.")
        try:
            return torch.cat([self._tensors.pop(name) for name in names]).float()
        except RuntimeError as error:
            raise ModelError(f"{self._path} has {names} in unlike shapes.") from error

    def take_tied(self, *aliases: str) -> Tensor:
        """Remove a tensor that may be stored under any of several names. The first found wins."""
        found = [alias for alias in aliases if alias in self] or aliases
        tensor = self.take(found[0])
        self.discard(*aliases)
        return tensor

    def discard(self, *names: str) -> None:
        for name in names:
            self._tensors.pop(name, None)

    def fill(self, network: nn.Module, state: dict[str, Tensor]) -> None:
        """Load `state` into `network`, once every tensor of the file has been taken."""
        if self._tensors:
            names = ", ".join(sorted(self._tensors)[:5])
            raise ModelError(f"{self._path} has tensors that its config does not: {names}.")
        try:
            network.load_state_dict(state)
        except RuntimeError as error:
            cause = str(error).splitlines()[1].strip()
            raise ModelError(f"{self._path} does not fit its config: {cause}") from error

"""How far a run has come, saved so that it can go on after being killed."""

import csv
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from attendo.core.saving import replacing
from attendo_model.training.corpus import TrainingError
from attendo_model.training.learner import Learner

STATE = "training/state.safetensors"
CURVE = "training/curve.csv"


@dataclass
class State:
    job: str
    """A digest of the corpus and the options. Only the same job is resumed."""
    steps: int = 0
    seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "State":
        try:
            with safe_open(folder / STATE, "pt") as file:
                return cls(**json.loads(file.metadata()["state"]))
        except (SafetensorError, LookupError, TypeError, ValueError) as error:
            raise TrainingError(f"{folder / STATE} is damaged: {error}") from error

    def save(self, folder: Path, learner: Learner) -> None:
        tensors = {}
        for name, parameter in learner.network.named_parameters():
            tensors[f"{name}/value"] = parameter.detach()
            tensors |= {f"{name}/{k}": v for k, v in learner.optimizer.state[parameter].items()}
        with replacing(folder / STATE) as draft:
            save_file(tensors, draft, {"state": json.dumps(asdict(self))})
        if self.curve:
            with replacing(folder / CURVE) as draft, draft.open("w", newline="") as file:
                table = csv.DictWriter(file, list(self.curve[0]))
                table.writeheader()
                table.writerows(self.curve)


def restore(folder: Path, learner: Learner) -> None:
    parameters = dict(learner.network.named_parameters())
    for key, tensor in load_file(folder / STATE, device=str(learner.device)).items():
        name, part = key.split("/")
        if part == "value":
            parameters[name].data.copy_(tensor)
        else:
            learner.optimizer.state[parameters[name]][part] = tensor

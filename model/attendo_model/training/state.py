"""How far a run has come, saved so that it can go on after being killed."""

import csv
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from attendo.core.saving import replacing
from attendo_model.training.learner import Learner
from attendo_model.training.pairs import TrainingError

STATE = "training/state.safetensors"
CURVE = "training/curve.csv"

FORMAT_VERSION = 2


@dataclass
class State:
    job: str
    """A digest of the corpus and the options. Only the same job is resumed."""
    steps: int = 0
    seconds: float = 0.0
    setup_seconds: float = 0.0
    """Those that passed before the first step."""
    before: float | None = None
    """The BLEU of the model that is fine-tuned."""
    valid_sentences: int = 0
    """As many as the first validation had time for. The others take the same."""
    validation_seconds: float = 0.0
    """Of the last one."""
    curve: list[dict[str, float]] = field(default_factory=list)

    @property
    def best(self) -> float:
        return max(point["bleu"] for point in self.curve)

    def beats_start(self, bleu: float) -> bool:
        return self.before is None or bleu > self.before

    @classmethod
    def read(cls, folder: Path) -> "State":
        try:
            with safe_open(folder / STATE, "pt") as file:
                metadata = file.metadata()
            if int(metadata.get("format_version", 1)) != FORMAT_VERSION:
                raise TrainingError(
                    f"Another release of Attendo began the run in {folder}, so it cannot be "
                    "resumed. Its best checkpoint can still be served, or trained further with "
                    f"--from {folder} and a new --output."
                )
            return cls(**json.loads(metadata["state"]))
        except (SafetensorError, LookupError, TypeError, ValueError) as error:
            raise TrainingError(f"{folder / STATE} is damaged: {error}") from error

    def save(self, folder: Path, learner: Learner) -> None:
        tensors = {f"{name}/origin": origin for name, origin in learner.origins.items()}
        for name, parameter in learner.parameters.items():
            tensors[f"{name}/value"] = parameter.detach()
            tensors |= {f"{name}/{k}": v for k, v in learner.optimizer.state[parameter].items()}
        metadata = {"format_version": str(FORMAT_VERSION), "state": json.dumps(asdict(self))}
        with replacing(folder / STATE) as draft:
            save_file(tensors, draft, metadata)
        if self.curve:
            with replacing(folder / CURVE) as draft, draft.open("w", newline="") as file:
                table = csv.DictWriter(file, list(self.curve[0]))
                table.writeheader()
                table.writerows(self.curve)


def restore(folder: Path, learner: Learner) -> None:
    parameters = learner.parameters
    for key, tensor in load_file(folder / STATE, device=str(learner.device)).items():
        name, part = key.split("/")
        if part == "value":
            parameters[name].data.copy_(tensor)
        elif part == "origin":
            learner.origins[name] = tensor
        else:
            learner.optimizer.state[parameters[name]][part] = tensor

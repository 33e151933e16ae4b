"""A model as the pipeline uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from attendo.bundle import SPELLINGS, WEIGHTS, Bundle, Marks
from attendo.engine.devices import Device
from attendo.engine.model import OnnxModel, Reading
from attendo.engine.runtime import Array
from attendo.errors import InvalidRequest, ModelError
from attendo.schema import ModelInfo
from attendo.text.spelling import Speller
from attendo.text.tokenizer import open_tokenizers


class ServedModel:
    def __init__(self, bundle: Bundle, device: Device) -> None:
        manifest = bundle.manifest
        if device.is_gpu and (manifest.precision == "int8" or manifest.network.fused):
            raise ModelError(
                f"The bundle in {bundle.folder} is for the CPU. For {device}, export the model "
                "with --precision float16. Or else choose --device cpu."
            )
        self.name = bundle.manifest.source
        self.manifest = bundle.manifest
        self.size = bundle.manifest.files[WEIGHTS]
        self.reader, self.writer = open_tokenizers(bundle.folder)
        """The tokenizers of the source and of the target."""
        self.spellers = {
            language: Speller(bundle.folder / SPELLINGS.format(language=language), self.writer)
            for language in self.manifest.targets
        }
        self.network = OnnxModel(bundle, device)

    def describe(self) -> ModelInfo:
        return ModelInfo(
            **self.manifest.model_dump(include={"source", "revision", "licence", "precision"}),
            **self.manifest.network.model_dump(),
            name=self.name,
            device=str(self.network.device),
            state="loaded" if self.network.loaded else "unloaded",
            pairs=len(self.manifest.pairs),
        )


@dataclass(frozen=True)
class Leg:
    """One model, translating in one direction."""

    model: ServedModel
    source: str
    target: str

    @cached_property
    def frame(self) -> Marks:
        return self.model.manifest.frame(self.source, self.target)

    def check_attention(self) -> None:
        if not self.model.manifest.network.heads:
            raise InvalidRequest(
                f"{self.model.name} is a recurrent network without attention, so it has no "
                "weights or alignment to give, and cannot place tags."
            )

    def read(self, framed: Sequence[int], target: Sequence[int]) -> Reading:
        """The pass in which the model gives `target`, its end token included."""
        return self.model.network.read(framed, [*self.frame.before_target, *target[:-1]])

    def attend(self, framed: Sequence[int], target: Sequence[int]) -> Array:
        """Where each of `target` looks: [target, source], from the first token of the text on."""
        self.check_attention()
        prefix = self.frame.before_target
        first = len(prefix) - 1 + self.model.manifest.alignment.delay
        weights = self.model.network.align(framed, [*prefix, *target])
        return weights[first : first + len(target), len(self.frame.before_source) :]

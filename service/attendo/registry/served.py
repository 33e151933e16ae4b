"""A model as the pipeline uses it."""

from dataclasses import dataclass
from functools import cached_property

from attendo.core.bundle import SPELLINGS, WEIGHTS, Bundle
from attendo.core.errors import ModelError
from attendo.core.framing import Frame
from attendo.engine.devices import Device
from attendo.engine.runner import ModelRunner
from attendo.schema import ModelInfo
from attendo.text.spelling import Speller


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
        self.source_tokenizer, self.target_tokenizer = bundle.tokenizers()
        self.spellers = {
            language: Speller(
                bundle.folder / SPELLINGS.format(language=language), self.target_tokenizer
            )
            for language in self.manifest.targets
        }
        self.runner = ModelRunner(bundle, device)

    def describe(self) -> ModelInfo:
        return ModelInfo(
            **self.manifest.model_dump(include={"source", "revision", "licence", "precision"}),
            **self.manifest.network.model_dump(),
            name=self.name,
            device=str(self.runner.sessions.device),
            state="loaded" if self.runner.sessions else "unloaded",
            pairs=len(self.manifest.pairs),
        )


@dataclass(frozen=True)
class ModelDirection:
    """One model, translating in one direction."""

    model: ServedModel
    source: str
    target: str

    @cached_property
    def frame(self) -> Frame:
        return self.model.manifest.frame(self.source, self.target)

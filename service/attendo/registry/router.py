"""Routes a pair of languages to the models that can translate it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from attendo.core.errors import InvalidRequest, ModelError
from attendo.registry.served import ModelDirection, ServedModel

PIVOT = "en"
LISTED = 12


class ModelRoute(NamedTuple):
    source: str
    target: str
    directions: tuple[ModelDirection, ...] = ()
    """None, for a text that is to come back as it is."""
    confidence: float | None = None
    """That the text is in the source language, if that was detected."""


class Router:
    def __init__(self, models: Sequence[ServedModel]) -> None:
        self.models = {model.name: model for model in models}
        if len(self.models) < len(models):
            names = _listed(model.name for model in models)
            raise ModelError(f"Two of these are the same model: {names}. Serve each once.")
        self.sources = {source for model in models for source in model.manifest.sources}
        self.targets = {target for model in models for target in model.manifest.targets}

    def only(self, name: str | None) -> "Router":
        if name is None:
            return self
        if name not in self.models:
            raise InvalidRequest(f"The model {name!r} is not served. Use {_listed(self.models)}.")
        return Router([self.models[name]])

    @cached_property
    def routes(self) -> list[ModelRoute]:
        pairs = ((s, t) for s in sorted(self.sources) for t in sorted(self.targets) if s != t)
        return [
            ModelRoute(*pair, directions)
            for pair in pairs
            if (directions := self._directions(*pair))
        ]

    def route(self, source: str, target: str) -> ModelRoute:
        self.check_target(target)
        if source == target:
            return ModelRoute(source, target)
        if source not in self.sources:
            source = source.partition("-")[0]  # models read scripts that they do not write
        if source != target and (directions := self._directions(source, target)):
            return ModelRoute(source, target, directions)
        raise InvalidRequest(f"The pair {source}-{target} is not served. {self._served}")

    def check_target(self, target: str) -> None:
        if target not in self.targets and target not in self.sources:
            raise InvalidRequest(f"No served model translates into {target!r}. {self._served}")

    @property
    def _served(self) -> str:
        return f"Served: {_listed(f'{route.source}-{route.target}' for route in self.routes)}."

    def _directions(self, source: str, target: str) -> tuple[ModelDirection, ...]:
        if direct := self._direction(source, target):
            return (direct,)
        first, second = self._direction(source, PIVOT), self._direction(PIVOT, target)
        return (first, second) if first and second else ()

    def _direction(self, source: str, target: str) -> ModelDirection | None:
        for model in self.models.values():
            if source in model.manifest.sources and target in model.manifest.targets:
                return ModelDirection(model, source, target)
        return None


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - LISTED} more" if len(names) > LISTED else ""
    return ", ".join(names[:LISTED]) + more

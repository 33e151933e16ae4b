"""Routes a pair of languages to the models that can translate it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from attendo.errors import InvalidRequest, ModelError
from attendo.models.served import Leg, ServedModel

PIVOT = "en"
LISTED = 12


class Route(NamedTuple):
    source: str
    target: str
    legs: tuple[Leg, ...] = ()
    """None, for a text that is to come back as it is."""
    confidence: float | None = None
    """That the text is in the source language, if that was detected."""


class Catalog:
    def __init__(self, models: Sequence[ServedModel]) -> None:
        self.models = {model.name: model for model in models}
        if len(self.models) < len(models):
            names = _listed(model.name for model in models)
            raise ModelError(f"Two of these are the same model: {names}. Serve each once.")
        self.sources = {source for model in models for source in model.manifest.sources}
        self.targets = {target for model in models for target in model.manifest.targets}

    def only(self, name: str | None) -> "Catalog":
        if name is None:
            return self
        if name not in self.models:
            raise InvalidRequest(f"The model {name!r} is not served. Use {_listed(self.models)}.")
        return Catalog([self.models[name]])

    @cached_property
    def routes(self) -> list[Route]:
        pairs = ((s, t) for s in sorted(self.sources) for t in sorted(self.targets) if s != t)
        return [Route(*pair, legs) for pair in pairs if (legs := self._legs(*pair))]

    def route(self, source: str, target: str) -> Route:
        self.check_target(target)
        if source == target:
            return Route(source, target)
        if source not in self.sources:
            source = source.partition("-")[0]  # models read scripts that they do not write
        if source != target and (legs := self._legs(source, target)):
            return Route(source, target, legs)
        raise InvalidRequest(f"The pair {source}-{target} is not served. {self._served}")

    def check_target(self, target: str) -> None:
        if target not in self.targets and target not in self.sources:
            raise InvalidRequest(f"No served model translates into {target!r}. {self._served}")

    @property
    def _served(self) -> str:
        return f"Served: {_listed(f'{route.source}-{route.target}' for route in self.routes)}."

    def _legs(self, source: str, target: str) -> tuple[Leg, ...]:
        if direct := self._leg(source, target):
            return (direct,)
        first, second = self._leg(source, PIVOT), self._leg(PIVOT, target)
        return (first, second) if first and second else ()

    def _leg(self, source: str, target: str) -> Leg | None:
        for model in self.models.values():
            if source in model.manifest.sources and target in model.manifest.targets:
                return Leg(model, source, target)
        return None


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - LISTED} more" if len(names) > LISTED else ""
    return ", ".join(names[:LISTED]) + more

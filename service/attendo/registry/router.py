"""Routes a pair of languages to the models that can translate it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from attendo.core.errors import InvalidRequest
from attendo.core.languages import language_of
from attendo.registry.catalogue import Pair
from attendo.registry.inventory import Inventory
from attendo.registry.served import ModelDirection, ServedModel
from attendo.registry.sources import PIVOT, find_steps

LISTED = 12


class ModelRoute(NamedTuple):
    source: str
    target: str
    directions: tuple[ModelDirection, ...] = ()
    """None, for a text that is to come back as it is."""
    confidence: float | None = None
    """That the text is in the source language, if that was detected."""


class Offer(NamedTuple):
    source: str
    target: str
    models: list[str]
    installed: bool


@dataclass(frozen=True)
class Router:
    inventory: Inventory
    model: str | None = None
    """The only one to use."""
    raise_if_cancelled: Callable[[], None] = lambda: None
    """Called while a route waits for its model to be fetched."""

    @property
    def models(self) -> dict[str, ServedModel]:
        return self.inventory.models

    @property
    def sources(self) -> set[str]:
        return {source for source, _ in self._offered()}

    @property
    def targets(self) -> set[str]:
        return {language_of(target) for _, target in self._offered()}

    @property
    def routes(self) -> list[Offer]:
        """Listing them fetches none."""
        offered, installed, targets = self._offered(), self.inventory.by_pair, sorted(self.targets)
        pairs = ((s, t) for s in sorted(self.sources) for t in targets if s != t)
        return [
            Offer(*pair, [offered[step] for step in steps], all(s in installed for s in steps))
            for pair in pairs
            if (steps := find_steps(pair, offered.__contains__))
        ]

    def only(self, name: str | None) -> "Router":
        if name is None:
            return self
        if name not in self.models and name not in self.inventory.offered().values():
            raise InvalidRequest(f"The model {name!r} is not served. Use {_listed(self.models)}.")
        return replace(self, model=name)

    def route(self, source: str, target: str) -> ModelRoute:
        """`target` may be a variety, such as pt-BR. A model that is not installed is fetched."""
        language = language_of(target)
        if source == language:
            self.check_target(target)
            return ModelRoute(source, language)
        # Models read scripts that they do not write.
        for tried in dict.fromkeys([source, source.partition("-")[0]]):
            # What is installed needs no catalogue, unless that may have the very variety.
            steps = find_steps((tried, target), self._is_installed) if target == language else []
            if tried != language and (
                steps := steps or find_steps((tried, target), self._is_possible)
            ):
                return ModelRoute(tried, language, tuple(map(self._direction, steps)))
        self.check_target(target)
        raise InvalidRequest(f"The pair {source}-{language} is not served. {self._served}")

    def check_target(self, target: str) -> None:
        language = language_of(target)
        if not any(language in pair for pair in self._offered()) and not self._is_possible(
            (PIVOT, language)
        ):
            raise InvalidRequest(f"No served model translates into {language!r}. {self._served}")

    @property
    def _served(self) -> str:
        served = f"Served: {_listed(f'{offer.source}-{offer.target}' for offer in self.routes)}."
        hindrance = self.inventory.hindrance
        return f"{served} No more can be fetched: {hindrance}." if hindrance else served

    def _offered(self) -> dict[Pair, str]:
        if self.model in self.models:
            return dict.fromkeys(self.models[self.model].manifest.pairs, self.model)
        offered = self.inventory.offered()
        return {p: n for p, n in offered.items() if n == self.model} if self.model else offered

    def _is_installed(self, pair: Pair) -> bool:
        return not self.model and pair in self.inventory.by_pair

    def _is_possible(self, pair: Pair) -> bool:
        if self.model:
            return pair in self._offered()
        return pair in self.inventory.by_pair or self.inventory.may_obtain(pair)

    def _direction(self, pair: Pair) -> ModelDirection:
        model = self.models.get(self.model or "")
        return (model or self.inventory.obtain(pair, self.raise_if_cancelled)).direction(*pair)


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - LISTED} more" if len(names) > LISTED else ""
    return ", ".join(names[:LISTED]) + more

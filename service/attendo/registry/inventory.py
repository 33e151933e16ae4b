"""The models that are served now, and those that a request may cause to be fetched."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait

from attendo.core.bundle import Bundle
from attendo.core.errors import ModelError, Unavailable
from attendo.core.languages import parse_pair
from attendo.engine.devices import Device
from attendo.engine.job import POLL_SECONDS
from attendo.registry.catalogue import Pair
from attendo.registry.exporting import can_export
from attendo.registry.served import ServedModel
from attendo.registry.sources import T5_PAIRS, ModelSources, find_steps, merit
from attendo.settings import Settings


class Inventory:
    """Safe to share between threads. Its dictionaries are replaced, never changed."""

    def __init__(self, settings: Settings, device: Device) -> None:
        self.models: dict[str, ServedModel] = {}
        self.by_pair: dict[Pair, ServedModel] = {}
        self.named = bool(settings.model or settings.pair)
        self.may_grow = not (self.named or settings.offline)
        self._has_offered = False
        self._device = device
        self._sources = ModelSources(settings, on_gpu=device.is_gpu)
        self._fetches: dict[Pair, Future[None]] = {}
        self._changing = threading.RLock()

        for bundle in map(self._sources.cache.find, settings.model):
            if (name := bundle.manifest.source) in self.models:
                raise ModelError(f"Two of the models are named {name}. Serve each once.")
            self._add(bundle)
        for bundle in self._for_pairs(settings.pair) if self.named else self._sources.installed():
            self._add(self._sources.renewed(bundle))
        if not (self.models or self.may_grow):
            raise ModelError(
                "No model is installed, and --offline is set. See: attendo models pull"
            )

    def offered(self) -> dict[Pair, str]:
        """Each pair's model, installed or not.

        With nothing to offer at the start, this installs some. Never later: a list needs no key.
        """
        offers = self._sources.offered() if self.may_grow else {}
        if not (offers or self.models):
            if self._has_offered:
                raise Unavailable(f"No model is installed, and {self.hindrance}.")
            for pair in T5_PAIRS:
                self.obtain(pair, lambda: None)
        self._has_offered = True
        return offers | {pair: model.name for pair, model in self.by_pair.items()}

    def may_obtain(self, pair: Pair) -> bool:
        """t5-small's pairs are worth a try even while they are not on offer."""
        return self.may_grow and (
            pair in self._sources.offered() or (pair in T5_PAIRS and can_export())
        )

    @property
    def hindrance(self) -> str | None:
        """Why no more is on offer."""
        return self._sources.catalogue.failure if self.may_grow else None

    def obtain(self, pair: Pair, raise_if_cancelled: Callable[[], None]) -> ServedModel:
        """A fetch goes on for the next request, even if this one stops waiting."""
        while pair not in self.by_pair:
            with self._changing:
                if (fetch := self._fetches.get(pair)) is None:
                    fetch = self._fetches[pair] = Future()
                    threading.Thread(target=self._fetch, args=[pair], daemon=True).start()
            while not wait([fetch], POLL_SECONDS).done:
                raise_if_cancelled()
            fetch.result()
        return self.by_pair[pair]

    def _fetch(self, pair: Pair) -> None:
        try:
            self._add(self._checked(pair, self._sources.fetch(pair)))
            failure = None
        except Exception as error:
            failure = error
        with self._changing:
            fetch = self._fetches.pop(pair)
        if failure:
            fetch.set_exception(failure)
        else:
            fetch.set_result(None)

    def _for_pairs(self, tags: Iterable[str]) -> Iterator[Bundle]:
        """What is installed keeps its pair, and needs no network."""
        pairs = [pair for pair in map(parse_pair, tags) if pair not in self.by_pair]
        have = self._sources.installed_by_pair() if pairs else {}
        for pair in pairs:
            steps = find_steps(pair, have.__contains__) or self._sources.steps(pair)
            yield from (have.get(step) or self._sources.fetch(step) for step in steps)

    def _checked(self, pair: Pair, bundle: Bundle) -> Bundle:
        if pair not in bundle.manifest.pairs:
            raise ModelError(f"{bundle.manifest.source} does not translate {'-'.join(pair)}.")
        return bundle

    def _add(self, bundle: Bundle) -> None:
        with self._changing:
            if bundle.manifest.source not in self.models:
                models = [*self.models.values(), ServedModel(bundle, self._device)]
                if not self.named:
                    models.sort(key=lambda model: merit(model.bundle))
                self.models = {model.name: model for model in models}
                self.by_pair = {p: m for m in reversed(models) for p in m.manifest.pairs}

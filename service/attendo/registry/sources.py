"""Where the model for a pair comes from, in order of merit: Firefox's, OPUS-MT, t5-small."""

import logging
from collections.abc import Callable, Iterator

from attendo.core.bundle import EXPORTER, Bundle
from attendo.core.errors import ModelError, ModelNotFound, missing_extra
from attendo.core.languages import language_of
from attendo.registry.cache import BundleCache
from attendo.registry.catalogue import Catalogue, Pair, Release
from attendo.registry.exporting import can_export
from attendo.registry.mirror import Mirror, MirrorError, Progress
from attendo.settings import T5_MODEL, CacheSettings

log = logging.getLogger(__name__)

PIVOT = "en"

T5_PAIRS: list[Pair] = [("en", "de"), ("en", "fr"), ("en", "ro")]
OPUS_MODELS = "Helsinki-NLP/opus-mt-{}-{}", "Helsinki-NLP/opus-mt-tc-big-{}-{}"

_MERIT = "firefox/", "Helsinki-NLP/opus-mt-", T5_MODEL
"""How the names of each source's models begin."""


def find_steps(pair: Pair, has: Callable[[Pair], bool]) -> list[Pair]:
    """The pair itself, or else its halves through English. A variety falls back to its language."""
    source, variety = pair
    for target in dict.fromkeys([variety, language_of(variety)]):
        for steps in [(source, target)], [(source, PIVOT), (PIVOT, target)]:
            if all(map(has, steps)):
                return steps
    return []


def merit(bundle: Bundle) -> tuple[int, int, str]:
    """The least is the best. A model of one pair goes before one of several."""
    name = bundle.manifest.source
    source = next((n for n, start in enumerate(_MERIT) if name.startswith(start)), -1)
    return source, len(bundle.manifest.pairs), name


class ModelSources:
    def __init__(self, settings: CacheSettings, *, on_gpu: bool = False) -> None:
        self.cache = BundleCache(settings, on_gpu=on_gpu)
        self.catalogue = Catalogue(None if settings.offline else Mirror(settings.mirror))
        self._offline = settings.offline

    def installed(self) -> list[Bundle]:
        """The best first. Other exports in the cache are served only when they are named."""
        bundles = []
        for name in filter(lambda name: name.startswith(_MERIT), self.cache.names()):
            try:
                bundles.append(self.cache.get(name))
            except ModelError as error:
                log.warning("%s is not served. %s", name, error)
        return sorted(filter(None, bundles), key=merit)

    def installed_by_pair(self) -> dict[Pair, Bundle]:
        return {pair: each for each in reversed(self.installed()) for pair in each.manifest.pairs}

    def offered(self) -> dict[Pair, str]:
        """The model that each pair would get. None is promised while the store is out of reach."""
        offers = {pair: release.name for pair, release in self.catalogue.releases.items()}
        if offers and can_export():
            return dict.fromkeys(T5_PAIRS, T5_MODEL) | offers
        return offers

    def steps(self, pair: Pair) -> list[Pair]:
        """What to fetch for a pair. Firefox's two through English beat one from elsewhere."""
        return find_steps(pair, lambda step: step in self.catalogue.releases) or [
            (pair[0], language_of(pair[1]))
        ]

    def fetch(self, pair: Pair, progress: Progress | None = None) -> Bundle:
        """From the best source that has the pair. A download that fails does not fall to the next,
        which would keep the pair from then on.
        """
        name = "-".join(pair)
        if release := self.catalogue.releases.get(pair):
            try:
                return self._download(release, progress)
            except (ModelError, OSError) as error:
                self.catalogue.doubt()
                cause = f"{error}." if isinstance(error, MirrorError) else str(error)
                raise ModelError(f"The model for {name} could not be installed: {cause}") from error
        causes = [f"Firefox's: {self.catalogue.failure or 'the catalogue has none'}."]
        if not can_export():
            causes.append(missing_extra("export", "Any other model", "torch"))
        for model in self._hub_models(pair) if can_export() else ():
            try:
                bundle = self.cache.find(model)
            except ModelNotFound as error:
                causes.append(str(error))
                continue
            except ModelError as error:
                raise ModelError(f"The model for {name} could not be installed: {error}") from error
            log.warning("%s is translated by %s. %s", name, model, " ".join(causes))
            return bundle
        raise ModelError(f"No model for {name} can be had. {' '.join(causes)}")

    def _hub_models(self, pair: Pair) -> Iterator[str]:
        languages = [tag.partition("-")[0].replace("fil", "tl") for tag in pair]
        yield from (model.format(*languages) for model in OPUS_MODELS)
        if pair in T5_PAIRS:
            yield T5_MODEL

    def _download(self, release: Release, progress: Progress | None = None) -> Bundle:
        assert self.catalogue.mirror
        return self.cache.download(release, self.catalogue.mirror, progress)

    def renewed(self, bundle: Bundle) -> Bundle:
        """Made again if an older exporter made it, and its source can be reached."""
        name = bundle.manifest.source
        if bundle.manifest.exporter >= EXPORTER or self._offline:
            return bundle
        if not name.startswith(_MERIT[0]):
            return self.cache.find(name)
        release = self.catalogue.releases.get(bundle.manifest.pairs[0])
        return self._download(release) if release and release.name == name else bundle

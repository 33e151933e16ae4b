"""Finds the model that `--from` names, and the languages to train."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from attendo.core.errors import InvalidRequest, ModelError, ModelNotFound
from attendo.core.languages import parse_language, parse_pair
from attendo.registry.catalogue import Pair
from attendo.registry.mirror import MirrorError
from attendo.registry.sources import ModelSources
from attendo.settings import CacheSettings
from attendo_model.sources import Source, find_source
from attendo_model.training.pairs import TrainingError

log = logging.getLogger(__name__)


def choose_languages(base: str | None, source: str | None, target: str | None) -> Pair:
    if base and (pair := _as_pair(base)):
        source, target = source or pair[0], target or pair[1]
    if not (source and target):
        raise TrainingError("Give --source and --target, or a pair such as --from en-pt.")
    if parse_language(source) == parse_language(target):
        raise TrainingError("The source and the target are the same language.")
    return source, target


@contextmanager
def opened(base: str, settings: CacheSettings) -> Iterator[Source]:
    """A pair is downloaded for this run, since an installed bundle cannot be trained."""
    if not (pair := _as_pair(base)):
        yield find_source(base)
        return
    catalogue = ModelSources(settings).catalogue
    releases = catalogue.releases
    release = releases.get(pair) or releases.get((pair[0], parse_language(pair[1])))
    if not (release and catalogue.mirror):
        cause = catalogue.failure or "`attendo models list` shows the pairs"
        raise ModelNotFound(
            f"{base} is not a folder, nor on offer among Firefox's models: {cause}."
        )
    with TemporaryDirectory() as folder:
        log.info("Downloading %s from %s", release.name, catalogue.mirror)
        try:
            release.download(catalogue.mirror, Path(folder))
        except MirrorError as error:
            raise ModelError(f"{release.name} could not be downloaded: {error}.") from error
        yield Source(Path(folder), release.name, release.model.sha256)


def _as_pair(base: str) -> Pair | None:
    try:
        return None if Path(base).is_dir() else parse_pair(base)
    except InvalidRequest:
        return None

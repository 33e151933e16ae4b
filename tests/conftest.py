"""A scripted translator, and the real t5-small, which is exported once for the whole run.

A test is `fast` unless it needs that export or is marked `slow`.
Set ATTENDO_TEST_CACHE to a folder to keep the exports between runs.
"""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from attendo import Translator
from attendo.registry.cache import BundleCache
from attendo.settings import T5_MODEL, Settings
from tests.support import copying
from tests.support.process import Server

os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side, and waiting threads spin

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "cache_dir" not in item.fixturenames and not item.get_closest_marker("slow"):
            item.add_marker("fast")


@pytest.fixture(scope="session", autouse=True)
def own_surroundings(tmp_path_factory):
    """No test reads the developer's store or models, or asks Mozilla for any."""
    home = tmp_path_factory.mktemp("home")
    os.environ["XDG_DATA_HOME"] = str(home / "data")
    os.environ["ATTENDO_MIRROR"] = str(home / "no-mirror")
    os.environ.setdefault("ATTENDO_CACHE_DIR", str(home / "cache"))


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public test data, which is not part of the project."""
    if not (folder := os.environ.get("ATTENDO_DATA")):
        pytest.skip("ATTENDO_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def copying_bundle(tmp_path_factory):
    return copying.write_bundle(tmp_path_factory.mktemp("copying"))


@pytest.fixture(scope="session")
def scripted(copying_bundle):
    """A translator whose translation of a text is `copying.say(text)`."""
    with copying.copying_translator(copying_bundle) as translator:
        yield translator


@pytest.fixture(scope="session")
def cache_dir(tmp_path_factory):
    """One for all of the run's processes, which take turns by the cache's own locks."""
    own = tmp_path_factory.getbasetemp()
    common = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    return Path(os.environ.get("ATTENDO_TEST_CACHE") or common / "cache")


@pytest.fixture(scope="session")
def bundle(cache_dir):
    return BundleCache(Settings(cache_dir=cache_dir)).find(T5_MODEL).folder


@pytest.fixture(scope="session")
def translator(bundle):
    with Translator(bundle) as translator:
        yield translator


@pytest.fixture(scope="session")
def exact(cache_dir):
    with Translator(T5_MODEL, cache_dir=cache_dir, precision="float32") as translator:
        yield translator


@pytest.fixture(scope="session")
def german(translator):
    """From a text and options to its one translation."""

    def translate(text, **options):
        options = {"source": "en", "target": "de", **options}
        return translator.translate(text, **options).translations[0]

    return translate


@pytest.fixture(scope="session")
def server(bundle):
    with Server("--model", bundle) as server:
        yield server


@pytest.fixture
def unremembering(bundle):
    """With no sentence cache, so that a scripted model is always asked."""
    with Translator(bundle, cache_size=0, threads=1) as translator:
        yield translator

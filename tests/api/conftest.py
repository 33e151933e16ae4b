import pytest

from tests.support.serving import holding, new_key, serving


@pytest.fixture(scope="session")
def api(copying_bundle):
    """A server with no keys and no store."""
    with serving(copying_bundle) as client:
        yield client


@pytest.fixture(scope="session")
def team(copying_bundle, tmp_path_factory):
    """A server with a store, for which work needs a key."""
    database = f"sqlite:///{tmp_path_factory.mktemp('team')}/store.db"
    settings = {"database": database, "api_keys": ["first-key", "second-key"], "cache_size": 100}
    with serving(copying_bundle, **settings) as client:
        yield client


@pytest.fixture
def ana(team):
    with holding(team, new_key(team)) as client:
        yield client


@pytest.fixture
def bob(team):
    with holding(team, new_key(team, quota=30)) as client:
        yield client

import pytest

from attendo.store.opening import Store
from tests.support.databases import Postgres, find_postgres
from tests.support.serving import require


@pytest.fixture(scope="session")
def postgres():
    require(find_postgres(), "PostgreSQL")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(url):
    store = Store(url, most_bytes=1_000_000)
    yield store
    store.open().close()

"""Connections and transactions. All that differs between SQLite and PostgreSQL is here."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from attendo.core.errors import StoreUnavailable, TooLarge, needing_extra
from attendo.store import tables
from attendo.store.records import NoStore

RETRY_SECONDS = 0.5
"""After a failure, callers are refused for this long, so that they do not pile up."""

POSTGRES_OPTIONS = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
SQLITE_PRAGMAS = "journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"
SQLITE_BUSY_SECONDS = 30

ROW_BYTES = 10_000
"""What a job, glossary or memory counts for when it is empty, which bounds their number."""

OUTAGE = "The database cannot be reached. Try again shortly."
"""For clients. The cause names hosts and users, so only the operator is shown it."""

_OUTAGES = sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError, OSError


class Database:
    def __init__(self, url: str, most_bytes: int) -> None:
        """`most_bytes` is how much one owner may store."""
        self._most_bytes = most_bytes
        self._failed_at = -RETRY_SECONDS
        self._cause: BaseException | None = None
        parsed = _parse(url)
        self._is_sqlite = parsed.get_backend_name() == "sqlite"
        self._engine = _sqlite(parsed) if self._is_sqlite else _postgres(parsed)
        try:
            self._migrate()
        except sa.exc.DatabaseError as error:
            raise NoStore(f"The database cannot be used: {error.orig}") from error

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        if time.monotonic() - self._failed_at < RETRY_SECONDS:
            raise StoreUnavailable(OUTAGE) from self._cause
        try:
            with self._engine.connect() as connection:
                yield connection
        except _OUTAGES as error:
            self._failed_at, self._cause = time.monotonic(), getattr(error, "orig", error)
            raise StoreUnavailable(OUTAGE) from self._cause

    @contextmanager
    def writing(self, subject: str) -> Iterator[sa.Connection]:
        """A transaction. Those with the same `subject` run one at a time, on all replicas."""
        with self.reading() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                lock = sa.cast(zlib.crc32(subject.encode()), sa.BigInteger)
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(lock)))
            yield connection
            connection.commit()

    def upsert(self, table: sa.Table) -> Any:
        """An INSERT that has `on_conflict_do_update`."""
        return sqlite.insert(table) if self._is_sqlite else postgresql.insert(table)

    def check_room(self, connection: sa.Connection, owner: str, more: int = 0) -> None:
        size = more + sum(
            connection.scalar(sa.select(sa.func.sum(table.c.size)).where(table.c.owner == owner))
            or 0
            for table in (tables.collections, tables.jobs)
        )
        if size > self._most_bytes:
            raise TooLarge(
                f"One key may store {self._most_bytes:,} bytes, and this would make {size:,}. "
                "Delete some jobs, glossaries or memories, or raise --max-stored-bytes."
            )

    def _migrate(self) -> None:
        with self.reading() as connection:
            if sa.inspect(connection).has_table("alembic_version"):
                version = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
                if version == tables.VERSION:
                    return
                if int(version) > int(tables.VERSION):
                    raise NoStore(
                        f"The database has version {version}, and this release knows versions up "
                        f"to {tables.VERSION}. Upgrade Attendo."
                    )
        from alembic import command, config

        with self.writing("migration") as connection:
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "attendo.store:migrations")
            command.upgrade(settings, "head")


def comparable(id: str) -> str:
    """For an id from a request. PostgreSQL refuses to compare a text that has a NUL."""
    return id if id.isprintable() else ""


def _parse(url: str) -> sa.URL:
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        parsed = sa.URL.create("")
    backend = parsed.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and parsed.database not in (None, "", ":memory:"):
        return parsed.set(drivername="sqlite")
    raise NoStore("Write --database as sqlite:///file.db or postgresql://user@host/name.")


def _sqlite(url: sa.URL) -> sa.Engine:
    path = Path(str(url.database))
    try:
        if not path.exists():  # it holds users' texts, so only its owner may read it
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise NoStore(f"--database cannot be made at {path}: {error.strerror}.") from error
    options = {"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=options, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: sa.URL) -> sa.Engine:
    options = {name: value for name, value in POSTGRES_OPTIONS.items() if name not in url.query}
    with needing_extra("postgres", "A PostgreSQL database"):
        return sa.create_engine(url, connect_args=options, pool_pre_ping=True, hide_parameters=True)

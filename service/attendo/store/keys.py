"""Keys, of which only a digest is kept, and the characters that each has used."""

import re
import secrets
import time
from collections.abc import Mapping

import sqlalchemy as sa

from attendo.core.errors import InvalidRequest, NotFound
from attendo.store.database import Database
from attendo.store.records import Account, StoredKey, key_digest, this_month
from attendo.store.tables import keys, usage

_NAME = re.compile(r"\w[\w.@ -]{0,63}")
"""Matches `web-shop` and `ana@example.org`, but not `a"b`. A name goes into logs and metrics."""

JOBS = "jobs"
"""The writer of the usage that jobs add as they end."""


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, quota: int | None = None) -> str:
        """The key, which cannot be read again."""
        if not _NAME.fullmatch(name):
            raise InvalidRequest("A key's name has up to 64 letters, digits, spaces and . @ - _")
        key = _new_key()
        with self._database.writing("keys") as connection:
            if connection.scalar(sa.select(keys.c.owner).where(_in_use(name))):
                raise InvalidRequest(f"There is a key named {name!r}. Revoke or rotate it.")
            row = {"owner": secrets.token_hex(16), "name": name, "digest": key_digest(key)}
            connection.execute(
                keys.insert().values(**row, quota=quota, created=time.time(), revoked=False)
            )
        return key

    def rotate(self, name: str) -> str:
        """A new key in the old one's place, with its usage and all that it has stored."""
        key = _new_key()
        self._change(name, digest=key_digest(key))
        return key

    def set_quota(self, name: str, quota: int | None) -> None:
        self._change(name, quota=quota)

    def revoke(self, name: str) -> None:
        """Its row stays, so that revoking the last key does not unlock the server."""
        self._change(name, revoked=True)

    def all(self) -> list[StoredKey]:
        with self._database.reading() as connection:
            rows = connection.execute(keys.select().order_by(keys.c.created)).all()
        return [
            StoredKey(Account(row.owner, row.name, row.quota), row.digest, row.created, row.revoked)
            for row in rows
        ]

    def used(self, month: str, *, but_by: str = "") -> dict[str, int]:
        """Each owner's characters, leaving out one writer's."""
        totals = (
            sa.select(usage.c.owner, sa.func.sum(usage.c.characters))
            .where(usage.c.month == month, usage.c.writer != but_by)
            .group_by(usage.c.owner)
        )
        with self._database.reading() as connection:
            return {owner: int(characters) for owner, characters in connection.execute(totals)}

    def record(self, writer: str, totals: Mapping[tuple[str, str], int]) -> None:
        """All that one writer has counted, by month and owner."""
        insert = self._database.upsert(usage)
        replace = insert.on_conflict_do_update(
            index_elements=usage.primary_key, set_={"characters": insert.excluded.characters}
        )
        rows = [
            {"month": month, "owner": owner, "writer": writer, "characters": characters}
            for (month, owner), characters in totals.items()
        ]
        with self._database.writing(writer) as connection:
            connection.execute(replace, rows)

    def add_for_job(self, connection: sa.Connection, owner: str, characters: int) -> None:
        """In the transaction that ends the job, so that it counts exactly once."""
        row = {"month": this_month(), "owner": owner, "writer": JOBS, "characters": characters}
        add = self._database.upsert(usage).on_conflict_do_update(
            index_elements=usage.primary_key, set_={"characters": usage.c.characters + characters}
        )
        connection.execute(add, row)

    def _change(self, name: str, **values: object) -> None:
        with self._database.writing("keys") as connection:
            if not connection.execute(keys.update().where(_in_use(name)).values(values)).rowcount:
                raise NotFound(f"No key in use is named {name!r}. `attendo keys list` shows them.")


def _in_use(name: str) -> sa.ColumnElement[bool]:
    return (keys.c.name == name) & ~keys.c.revoked


def _new_key() -> str:
    return f"attendo_{secrets.token_hex(32)}"

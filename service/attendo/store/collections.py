"""Glossaries and translation memories, both of which are named collections of entries."""

import json
import time
import uuid
from collections.abc import Collection as Several
from collections.abc import Iterable
from itertools import islice
from typing import Any

import sqlalchemy as sa

from attendo.core.errors import InvalidRequest, NotFound, TooLarge
from attendo.store.database import ROW_BYTES, Database, comparable
from attendo.store.records import Collection, Kind, Row, entry_digest
from attendo.store.tables import collections, entries

ENTRY_BYTES = 150
"""What an entry takes in a table and its index, beside its two texts."""

MOST_ENTRIES: dict[Kind, int] = {"glossary": 100_000, "memory": 2_000_000}
"""Either then takes about 20 MB of a server's memory."""

BATCH = 2000

_FIELDS = entries.c.source, entries.c.target, entries.c.text, entries.c.translation


class Collections:
    """Another owner's collection is refused exactly as one that never existed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, kind: Kind, owner: str, name: str, rows: Iterable[Row] = ()) -> Collection:
        id = str(uuid.uuid4())
        empty = {"revision": 0, "pairs": "[]", "size": 0, "created": time.time()}
        with self._database.writing(owner) as connection:
            connection.execute(
                collections.insert().values(id=id, owner=owner, kind=kind, name=name, **empty)
            )
            self._insert(connection, id, rows, revision=0, corrected=False)
            return self._recount(connection, kind, owner, id)

    def change(
        self,
        kind: Kind,
        owner: str,
        id: str,
        *,
        name: str | None = None,
        clear: bool | Several[tuple[str, str]] = False,
        remove: tuple[str, str, str] | None = None,
        add: Iterable[Row] = (),
        corrected: bool = False,
    ) -> Collection:
        """`clear` empties it, or some of its pairs. Only a correction replaces a correction."""
        ours = entries.delete().where(entries.c.collection == id)
        with self._database.writing(owner) as connection:
            found = _find(connection, kind, owner, id)
            revision = found.revision + 1
            values = {"revision": revision, "name": name or found.name}
            connection.execute(collections.update().where(collections.c.id == id).values(values))
            if clear is True:
                connection.execute(ours)
            elif clear:
                connection.execute(ours.where(sa.tuple_(*_FIELDS[:2]).in_(clear)))
            if remove:
                one = ours.where(entries.c.digest == entry_digest(*remove))
                if not connection.execute(one).rowcount:
                    raise NotFound(f"The {kind} has no such entry.")
            self._insert(connection, id, add, revision=revision, corrected=corrected)
            return self._recount(connection, kind, owner, id, found.size)

    def delete(self, kind: Kind, owner: str, id: str) -> None:
        with self._database.writing(owner) as connection:
            _find(connection, kind, owner, id)
            connection.execute(collections.delete().where(collections.c.id == id))

    def get(self, kind: Kind, owner: str, id: str) -> Collection:
        with self._database.reading() as connection:
            return _describe(_find(connection, kind, owner, id))

    def all(self, kind: Kind, owner: str) -> list[Collection]:
        owned = collections.select().filter_by(kind=kind, owner=owner)
        with self._database.reading() as connection:
            return list(map(_describe, connection.execute(owned.order_by(collections.c.created))))

    def rows(
        self, kind: Kind, owner: str, id: str, offset: int = 0, limit: int | None = None
    ) -> list[Row]:
        query = sa.select(*_FIELDS).filter_by(collection=id).order_by(*_FIELDS[:3])
        with self._database.reading() as connection:
            _find(connection, kind, owner, id)
            return list(map(tuple, connection.execute(query.offset(offset).limit(limit))))

    def revision(self, kind: Kind, owner: str, id: str) -> int:
        """Grows with each change."""
        with self._database.reading() as connection:
            return int(_find(connection, kind, owner, id).revision)

    def digests(self, id: str, after_revision: int) -> list[int]:
        newer = (entries.c.collection == id) & (entries.c.revision > after_revision)
        with self._database.reading() as connection:
            return list(connection.scalars(sa.select(entries.c.digest).where(newer)))

    def translation(self, id: str, digest: int) -> str | None:
        with self._database.reading() as connection:
            found: str | None = connection.scalar(_TRANSLATION, {"id": id, "digest": digest})
            return found

    def _insert(
        self, connection: sa.Connection, id: str, rows: Iterable[Row], **marks: int | bool
    ) -> None:
        insert = self._database.upsert(entries)
        changing = "text", "translation", "corrected", "revision"
        replace = insert.on_conflict_do_update(
            index_elements=entries.primary_key,
            set_={column: insert.excluded[column] for column in changing},
            where=insert.excluded.corrected | ~entries.c.corrected,
        )
        values = (_values(row) | marks | {"collection": id} for row in rows)
        while batch := {each["digest"]: each for each in islice(values, BATCH)}:
            connection.execute(replace, list(batch.values()))

    def _recount(
        self, connection: sa.Connection, kind: Kind, owner: str, id: str, size_before: int = 0
    ) -> Collection:
        length = sa.func.length(entries.c.text) + sa.func.length(entries.c.translation)
        pair = _FIELDS[:2]
        counting = sa.select(*pair, sa.func.count(), sa.func.sum(length + ENTRY_BYTES))
        counts = connection.execute(
            counting.where(entries.c.collection == id).group_by(*pair).order_by(*pair)
        ).all()
        if sum(count for _, _, count, _ in counts) > MOST_ENTRIES[kind]:
            raise TooLarge(f"A {kind} may have {MOST_ENTRIES[kind]:,} entries. Divide it.")
        pairs = [{"source": s, "target": t, "entries": count} for s, t, count, _ in counts]
        size = ROW_BYTES + sum(size for *_, size in counts)
        ours = collections.update().where(collections.c.id == id)
        connection.execute(ours.values(pairs=json.dumps(pairs), size=size))
        if size > size_before:
            self._database.check_room(connection, owner)
        return _describe(_find(connection, kind, owner, id))


# Built once, since translating uses them.
_COLLECTION = collections.select().filter_by(
    kind=sa.bindparam("kind"), owner=sa.bindparam("owner"), id=sa.bindparam("id")
)
_TRANSLATION = sa.select(entries.c.translation).filter_by(
    collection=sa.bindparam("id"), digest=sa.bindparam("digest")
)


def _find(connection: sa.Connection, kind: Kind, owner: str, id: str) -> Any:
    address = {"kind": kind, "owner": owner, "id": comparable(id)}
    if (found := connection.execute(_COLLECTION, address).first()) is None:
        raise NotFound(f"No {kind} has this id.")
    return found


def _describe(row: Any) -> Collection:
    pairs = json.loads(row.pairs)
    total = sum(pair["entries"] for pair in pairs)
    return Collection(id=row.id, name=row.name, created=row.created, entries=total, pairs=pairs)


def _values(row: Row) -> dict[str, Any]:
    source, target, text, translation = row
    if "\0" in text or "\0" in translation:
        raise InvalidRequest("An entry has a NUL character, so it is not text.")
    digest = entry_digest(source, target, text)
    values = {"source": source, "target": target, "text": text, "translation": translation}
    return {"digest": digest, **values}

"""Stored glossaries and translation memories. Both have the same routes."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, UploadFile
from pydantic import ConfigDict, Field, StringConstraints

from attendo import schema
from attendo.api.files import A_FILE
from attendo.api.guard import FORM_OVERHEAD, GuardedRoute, UploadRoute
from attendo.api.importing import Name, entry_rows, file_rows, pair_of, store_entries
from attendo.api.problems import STORE_FAILURES
from attendo.api.service import account_of, service_of
from attendo.api.settings import ServerSettings
from attendo.api.uploads import MULTIPART, FormFields, attachment, blank, name_of, take_content
from attendo.engine.job import Job
from attendo.formats.pairs import write_tmx
from attendo.store.records import Collection, Entry, Kind, Row

MEMORY_ALLOWANCE = 3
"""A memory's file may be this many times as large as others: 100,000 sentences take 40 MB."""


class Change(FormFields):
    name: Name | None = blank()
    file: UploadFile | None = None
    """For a glossary, TSV or CSV. For a memory, TMX, XLIFF, PO, TSV or CSV."""
    source: str | None = blank()
    """A glossary without languages holds for every pair. A memory's file usually names them."""
    target: str | None = blank()
    encoding: str | None = blank()


class Creation(Change):
    name: Name = Field(examples=["Our shop"])


class Correction(schema.Request):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"source": "en", "target": "de", "text": "Sign out", "translation": "Abmelden"}
            ]
        }
    )

    source: schema.Language | None = None
    target: schema.Language | None = None
    """Both may be left out for a glossary's term that holds for every pair."""
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    translation: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Glossaries(schema.Result):
    glossaries: list[Collection]


class Memories(schema.Result):
    memories: list[Collection]


class Entries(schema.Result):
    entries: list[Entry]


class ImportRoute(UploadRoute):
    def body_limit(self, settings: ServerSettings) -> int:
        return MEMORY_ALLOWANCE * settings.max_file_bytes + FORM_OVERHEAD


def whole_routes(kind: Kind, plural: str, listing: type[schema.Result]) -> APIRouter:
    router = _router(plural, ImportRoute if kind == "memory" else UploadRoute)

    async def importing(
        http: Request, form: Change, write: Callable[[list[Row]], Collection]
    ) -> Collection:
        if form.file is None:
            return await store_entries(http, list, write)
        file = name_of(form.file), await take_content(form.file)
        options = form.source, form.target, form.encoding
        return await store_entries(http, lambda: file_rows(kind, *file, *options), write)

    async def changing(id: str, form: Change, http: Request, *, clear: bool) -> Collection:
        store, owner = service_of(http).store, account_of(http).owner
        await read(id, http)

        def write(rows: list[Row]) -> Collection:
            return store.collections.change(kind, owner, id, name=form.name, clear=clear, add=rows)

        return await importing(http, form, write)

    @router.post("", status_code=201)
    async def create(form: Annotated[Creation, MULTIPART], http: Request) -> Collection:
        """From a file, or empty."""
        store, owner = service_of(http).store, account_of(http).owner
        return await importing(
            http, form, lambda rows: store.collections.create(kind, owner, form.name, rows)
        )

    @router.get("", response_model=listing, name="list")
    async def list_all(http: Request) -> dict[str, list[Collection]]:
        """The caller's own, oldest first."""
        service, owner = service_of(http), account_of(http).owner
        return {plural: await service.listing(lambda store: store.collections.all(kind, owner))}

    @router.get("/{id}")
    async def read(id: str, http: Request) -> Collection:
        """Its name, and how many entries it has for each pair."""
        owner = account_of(http).owner
        return await service_of(http).look_up(lambda store: store.collections.get(kind, owner, id))

    @router.patch("/{id}")
    async def update(id: str, form: Annotated[Change, MULTIPART], http: Request) -> Collection:
        """Rename it, or add a file's entries. They replace older ones, but not corrections."""
        return await changing(id, form, http, clear=False)

    @router.put("/{id}")
    async def replace(id: str, form: Annotated[Change, MULTIPART], http: Request) -> Collection:
        """Put a file's entries in the place of all that it has."""
        return await changing(id, form, http, clear=form.file is not None)

    @router.delete("/{id}", status_code=204)
    async def delete(id: str, http: Request) -> Response:
        owner = account_of(http).owner
        await service_of(http).change(lambda store: store.collections.delete(kind, owner, id))
        return Response(status_code=204)

    return router


def entry_routes(kind: Kind, plural: str) -> APIRouter:
    router = _router(plural, GuardedRoute)

    @router.get("/{id}/entries")
    async def read_entries(
        id: str,
        http: Request,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
        limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    ) -> Entries:
        """In the order of their pairs and texts."""
        owner = account_of(http).owner
        rows = await service_of(http).look_up(
            lambda store: store.collections.rows(kind, owner, id, offset, limit)
        )
        fields = (dict(zip(Entry.model_fields, row, strict=True)) for row in rows)
        return Entries(entries=[Entry(**each) for each in fields])

    @router.post("/{id}/entries")
    async def correct_entry(id: str, entry: Correction, http: Request) -> Collection:
        """Add one entry, or correct it. A file that is added later leaves it as it is."""
        owner, pair = account_of(http).owner, pair_of(kind, entry.source, entry.target)
        rows = entry_rows(kind, pair, {entry.text: entry.translation})
        return await service_of(http).change(
            lambda store: store.collections.change(kind, owner, id, add=rows, corrected=True)
        )

    @router.delete("/{id}/entries")
    async def delete_entry(
        id: str, text: str, http: Request, source: str | None = None, target: str | None = None
    ) -> Collection:
        owner, entry = account_of(http).owner, (*pair_of(kind, source, target), text)
        return await service_of(http).change(
            lambda store: store.collections.change(kind, owner, id, remove=entry)
        )

    return router


def _router(plural: str, route: type[GuardedRoute]) -> APIRouter:
    prefix, title = f"/v1/{plural}", plural.title()
    return APIRouter(prefix=prefix, tags=[title], route_class=route, responses=STORE_FAILURES)


exports = _router("memories", GuardedRoute)


@exports.get("/{id}/tmx", response_class=Response, responses=A_FILE)
async def export_tmx(id: str, http: Request) -> Response:
    """The whole memory as a TMX file."""
    service, owner = service_of(http), account_of(http).owner
    found = await service.look_up(lambda store: store.collections.get("memory", owner, id))

    def write(_: Job) -> bytes:
        return b"".join(write_tmx(service.store.collections.rows("memory", owner, id)))

    return attachment(
        f"{found.name}.tmx", await service.store_upload(http, write), "application/xml"
    )


ROUTERS = [
    whole_routes("glossary", "glossaries", Glossaries),
    entry_routes("glossary", "glossaries"),
    whole_routes("memory", "memories", Memories),
    entry_routes("memory", "memories"),
    exports,
]

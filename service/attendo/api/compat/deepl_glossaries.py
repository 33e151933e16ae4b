"""DeepL's protocol for glossaries. In v2 one has a single pair, and in v3 a dictionary for each."""

import csv
import io
import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from attendo.api.bodies import LimitedRequest, validate
from attendo.api.compat import deepl, parameters
from attendo.api.importing import Name, entry_rows, pair_of, store_entries
from attendo.api.service import account_of, service_of
from attendo.core.errors import InvalidRequest, NotFound
from attendo.store.records import ANY, Collection, PairCount, Row

TSV = "text/tab-separated-values"

_FORM_FIELD = re.compile(r"dictionaries\[(\d{1,3})\]\.(\w+)")
"""Matches `dictionaries[0].source_lang`, as the Node client sends it, but not `dictionaries`."""

router = APIRouter(route_class=deepl.Route, include_in_schema=False)


class Languages(BaseModel):
    source_lang: str
    target_lang: str

    @property
    def pair(self) -> tuple[str, str]:
        if not self.source_lang:
            raise InvalidRequest("Give both a source and a target language.")
        return pair_of("glossary", self.source_lang, self.target_lang)


class Dictionary(Languages):
    entries: Annotated[str, Field(min_length=0)]
    entries_format: Literal["tsv", "csv"] = "tsv"

    def rows(self) -> list[Row]:
        """Unlike a spreadsheet's file, this has no heading, and its TSV has no quoting."""
        tsv: dict[str, Any] = {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
        lines = io.StringIO(self.entries.removeprefix("\ufeff"), newline="")
        reader = csv.reader(lines, **tsv if self.entries_format == "tsv" else {})
        terms: dict[str, str] = {}
        try:
            for cells in filter(None, reader):
                if len(cells) not in (2, 4) or terms.setdefault(cells[0], cells[1]) != cells[1]:
                    raise csv.Error("it needs a source term that is new, and a target term")
        except csv.Error as error:
            raise InvalidRequest(f"Line {reader.line_num} of 'entries': {error}.") from None
        if not terms:
            raise InvalidRequest("'entries' is empty.")
        return entry_rows("glossary", self.pair, terms)


class Change(BaseModel):
    name: Name | None = None
    dictionaries: Annotated[list[Dictionary], Field(fail_fast=True)] = []


class Creation(Change):
    name: Name


@router.get("/v2/glossary-language-pairs")
def pairs(http: Request) -> dict[str, list[dict[str, str]]]:
    service = service_of(http)
    routes = service.translator.router.routes if service.store.is_usable else []
    listed = [{"source_lang": route.source, "target_lang": route.target} for route in routes]
    return {"supported_languages": listed}


@router.post("/v2/glossaries", status_code=201)
async def create_v2(http: LimitedRequest) -> dict[str, Any]:
    given = await parameters.given(http)
    asked = validate(Creation, {"name": given.get("name"), "dictionaries": [given]})
    return _as_v2(await _create(http, asked))


@router.post("/v3/glossaries", status_code=201)
async def create_v3(http: LimitedRequest) -> dict[str, Any]:
    return _as_v3(await _create(http, validate(Creation, await _nested(http))))


@router.get("/v2/glossaries")
async def list_v2(http: LimitedRequest) -> dict[str, list[dict[str, Any]]]:
    return {"glossaries": [_as_v2(each) for each in await _all(http) if len(each.pairs) == 1]}


@router.get("/v3/glossaries")
async def list_v3(http: LimitedRequest) -> dict[str, list[dict[str, Any]]]:
    return {"glossaries": list(map(_as_v3, await _all(http)))}


@router.get("/v2/glossaries/{id}")
async def read_v2(http: LimitedRequest) -> dict[str, Any]:
    return _as_v2(await _find(http))


@router.get("/v3/glossaries/{id}")
async def read_v3(http: LimitedRequest) -> dict[str, Any]:
    return _as_v3(await _find(http))


@router.delete("/v2/glossaries/{id}")
@router.delete("/v3/glossaries/{id}")
async def delete(http: LimitedRequest) -> Response:
    await service_of(http).change(lambda store: store.collections.delete(*_address(http)))
    return Response(status_code=204)


@router.get("/v2/glossaries/{id}/entries")
async def entries_v2(http: LimitedRequest) -> Response:
    if not any(kind in http.headers.get("accept", TSV) for kind in (TSV, "*/*", "text/*")):
        raise HTTPException(415, f"Entries are given as {TSV}.")
    only = _only_pair(await _find(http))
    return Response(await _tsv(http, (only.source, only.target)), media_type=TSV)


@router.get("/v3/glossaries/{id}/entries")
async def entries_v3(http: LimitedRequest) -> dict[str, list[dict[str, str]]]:
    asked = await parameters.read(http, Languages)
    if not (entries := await _tsv(http, asked.pair)):
        raise NotFound("The glossary has no dictionary for this pair.")
    return {"dictionaries": [{**asked.model_dump(), "entries": entries, "entries_format": "tsv"}]}


@router.patch("/v3/glossaries/{id}")
async def update(http: LimitedRequest) -> dict[str, Any]:
    asked = validate(Change, await _nested(http))
    return _as_v3(await _change(http, asked.dictionaries, name=asked.name))


@router.put("/v3/glossaries/{id}/dictionaries")
async def replace_dictionary(http: LimitedRequest) -> dict[str, Any]:
    asked = await parameters.read(http, Dictionary)
    changed = await _change(http, [asked], clear=[asked.pair])
    return next(_as_dictionary(p) for p in changed.pairs if (p.source, p.target) == asked.pair)


@router.delete("/v3/glossaries/{id}/dictionaries")
async def delete_dictionary(http: LimitedRequest) -> Response:
    pair = (await parameters.read(http, Languages)).pair
    if pair not in [(each.source, each.target) for each in (await _find(http)).pairs]:
        raise NotFound("The glossary has no dictionary for this pair.")
    await _change(http, [], clear=[pair])
    return Response(status_code=204)


def _address(http: LimitedRequest) -> tuple[Literal["glossary"], str, str]:
    return "glossary", account_of(http).owner, http.path_params["id"]


async def _nested(http: LimitedRequest) -> dict[str, Any]:
    given = await parameters.given(http)
    dictionaries: dict[str, dict[str, Any]] = {}
    for name, value in given.items():
        if match := _FORM_FIELD.fullmatch(name):
            dictionaries.setdefault(match[1], {})[match[2]] = value
    return {"dictionaries": list(dictionaries.values())} | given


async def _create(http: LimitedRequest, asked: Creation) -> Collection:
    service, owner = service_of(http), account_of(http).owner

    def write(rows: list[Row]) -> Collection:
        return service.store.collections.create("glossary", owner, asked.name, rows)

    return await store_entries(http, lambda: _rows(asked.dictionaries), write)


async def _change(http: LimitedRequest, added: list[Dictionary], **changes: Any) -> Collection:
    await _find(http)

    def write(rows: list[Row]) -> Collection:
        collections = service_of(http).store.collections
        return collections.change(*_address(http), add=rows, corrected=True, **changes)

    return await store_entries(http, lambda: _rows(added), write)


def _rows(dictionaries: list[Dictionary]) -> list[Row]:
    return [row for dictionary in dictionaries for row in dictionary.rows()]


async def _all(http: LimitedRequest) -> list[Collection]:
    owner = account_of(http).owner
    found = await service_of(http).listing(lambda store: store.collections.all("glossary", owner))
    return [each for each in found if all(pair.source != ANY for pair in each.pairs)]


async def _find(http: LimitedRequest) -> Collection:
    return await service_of(http).look_up(lambda store: store.collections.get(*_address(http)))


async def _tsv(http: LimitedRequest, pair: tuple[str, str]) -> str:
    rows = await service_of(http).look_up(lambda store: store.collections.rows(*_address(http)))
    return "\n".join("\t".join(row[2:]) for row in rows if row[:2] == pair)


def _only_pair(glossary: Collection) -> PairCount:
    if len(glossary.pairs) != 1:
        raise InvalidRequest("The glossary does not have exactly one pair. Use /v3/glossaries.")
    return glossary.pairs[0]


def _as_dictionary(pair: PairCount) -> dict[str, Any]:
    return {"source_lang": pair.source, "target_lang": pair.target, "entry_count": pair.entries}


def _heading(glossary: Collection) -> dict[str, Any]:
    """The Python client insists on fractions of a second."""
    created = glossary.created.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return {"glossary_id": glossary.id, "name": glossary.name, "creation_time": created}


def _as_v2(glossary: Collection) -> dict[str, Any]:
    return _heading(glossary) | {"ready": True} | _as_dictionary(_only_pair(glossary))


def _as_v3(glossary: Collection) -> dict[str, Any]:
    return _heading(glossary) | {"dictionaries": list(map(_as_dictionary, glossary.pairs))}

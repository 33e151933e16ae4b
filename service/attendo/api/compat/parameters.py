"""The imitated protocols take their parameters from JSON, a form or the query string."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import BeforeValidator, Field
from starlette.datastructures import UploadFile

from attendo.api.bodies import LimitedRequest, M, validate
from attendo.api.uploads import Upload, name_of, take_content
from attendo.core.errors import InvalidRequest
from attendo.formats.source import FileRequest

MOST_NAMES = 100


def _split(given: object) -> object:
    if isinstance(given, str):
        return [name.strip() for name in given.split(",", MOST_NAMES) if name.strip()]
    return given


Names = Annotated[list[str], Field(fail_fast=True), BeforeValidator(_split)]
"""A list in JSON, and separated by commas in a form."""

Texts = Annotated[list[str], Field(fail_fast=True)]


async def given(http: LimitedRequest, repeated: Collection[str] = ()) -> dict[str, Any]:
    """Of a field that is given several times the first counts, unless it is `repeated`."""
    if "parameters" not in http.scope:  # a key in the body has it read early
        http.scope["parameters"] = await _read(http)
    fields, body = http.scope["parameters"]
    several = {name: values for name in repeated if (values := [v for k, v in fields if k == name])}
    merged = dict(reversed(fields)) | several | body
    return {name: value for name, value in merged.items() if value is not None}


async def read(http: LimitedRequest, kind: type[M], repeated: Collection[str] = ()) -> M:
    return validate(kind, await given(http, repeated))


async def upload(http: LimitedRequest, name: str = "", **options: Any) -> Upload:
    """`name` is taken in place of the file's own."""
    if not isinstance(file := (await given(http)).get("file"), UploadFile):
        raise InvalidRequest("Send the file in the field 'file' of a multipart form.")
    request = FileRequest.read(text=[], split="auto", **options)
    return Upload(name_of(file, name), await take_content(file), request)


async def _read(http: LimitedRequest) -> tuple[list[tuple[str, Any]], dict[str, Any]]:
    fields = http.query_params.multi_items() if http.scope["query_string"] else []
    if not (http.has_json and await http.body()):
        return fields + await http.fields(), {}
    if isinstance(body := await http.json(), dict):
        return fields, body
    if not fields:
        raise InvalidRequest("The body must be a JSON object.")
    return fields, {}

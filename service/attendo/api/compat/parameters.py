"""The imitated protocols take their parameters from JSON, a form or the query string."""

from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request

from attendo.api.service import service_of
from attendo.core.errors import InvalidRequest, explain

M = TypeVar("M", bound=BaseModel)


async def given(http: Request, repeated: Collection[str] = ()) -> dict[str, Any]:
    """Of a field that is given several times the first counts, unless it is `repeated`."""
    fields, body = http.query_params.multi_items(), {}
    if "json" in http.headers.get("content-type", "") and await http.body():
        try:
            body = await http.json()
        except (ValueError, RecursionError) as error:
            raise InvalidRequest(f"The body is not valid JSON: {error}.") from error
        if not isinstance(body, dict) and not fields:
            raise InvalidRequest("The body must be a JSON object.")
    else:
        settings = service_of(http).settings
        limits = {"max_fields": settings.max_texts + 100, "max_part_size": settings.max_body_bytes}
        form = await http.form(max_files=0, **limits)
        fields += [(name, str(value)) for name, value in form.multi_items()]
    several = {name: values for name in repeated if (values := [v for k, v in fields if k == name])}
    merged = dict(reversed(fields)) | several | (body if isinstance(body, dict) else {})
    return {name: value for name, value in merged.items() if value is not None}


async def read(http: Request, kind: type[M], repeated: Collection[str] = ()) -> M:
    try:
        return kind.model_validate(await given(http, repeated))
    except ValidationError as error:
        raise InvalidRequest(explain(error.errors())) from error

"""Gives every failure a status and a message that names its cause."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

import structlog
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import Response

from attendo.core import errors
from attendo.store.records import NoStore

log = structlog.get_logger()

MEDIA_TYPE = "application/problem+json"
CLIENT_LEFT = 499

STATUSES: dict[type[Exception], int] = {
    errors.TooLarge: 413,
    errors.NotFound: 404,
    errors.InvalidRequest: 422,
    errors.Unauthorized: 401,
    errors.Overloaded: 429,
    errors.Unavailable: 503,
    errors.ModelError: 503,
    errors.DeadlinePassed: 504,
    errors.Cancelled: CLIENT_LEFT,
    NoStore: 501,
}
"""The first that fits is taken."""


class ProblemDetails(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


class Failure(NamedTuple):
    status: int
    detail: str
    headers: Mapping[str, str] = {}

    @property
    def problem(self) -> ProblemDetails:
        title = "Client Left" if self.status == CLIENT_LEFT else HTTPStatus(self.status).phrase
        # A field's name may come from the request, lone surrogates and all.
        detail = self.detail.encode(errors="backslashreplace").decode()
        return ProblemDetails(title=title, status=self.status, detail=detail)

    def respond(self) -> Response:
        return Response(self.problem.model_dump_json(), self.status, self.headers, MEDIA_TYPE)


def diagnose(error: BaseException) -> Failure:
    if isinstance(error, RequestValidationError):
        return Failure(422, errors.explain(error.errors()))
    if isinstance(error, MemoryError):
        error = errors.Unavailable("The server is short of memory. Try again shortly.")
    if isinstance(error, HTTPException):
        if isinstance(error.__cause__, errors.AttendoError | HTTPException):
            return diagnose(error.__cause__)
        advice = ". /docs lists the routes." if error.status_code in (404, 405) else ""
        return Failure(error.status_code, error.detail + advice, error.headers or {})
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            return Failure(status, str(error), _headers(error))
    log.error("request failed", exc_info=error)
    return Failure(500, "The server failed. Its log has the cause, under this request's id.")


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's entry in the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": ProblemDetails.model_json_schema()}}
    return {s: {"description": HTTPStatus(s).phrase, "content": content} for s in statuses}


WORK_FAILURES = documented(400, 401, 413, 415, 422, 429, 503, 504)
STORE_FAILURES = documented(401, 404, 413, 422, 429, 501, 503)


def _headers(error: BaseException) -> dict[str, str]:
    if isinstance(error, errors.Overloaded):
        return {"Retry-After": str(error.retry_after)}
    if isinstance(error, errors.Unavailable):
        return {"Retry-After": "1"}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, errors.Unauthorized) else {}

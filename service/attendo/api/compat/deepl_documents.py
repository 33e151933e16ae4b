"""DeepL's protocol for documents, which are Attendo's jobs."""

import secrets
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel

from attendo.api import jobs
from attendo.api.bodies import LimitedRequest
from attendo.api.compat import deepl, parameters
from attendo.api.service import account_of, service_of
from attendo.core.errors import InvalidRequest, Unavailable
from attendo.store.records import JobStatus

STATES = {"queued": "queued", "running": "translating", "done": "done", "failed": "error"}


class UploadRoute(deepl.Route):
    takes_files = True


uploads = APIRouter(route_class=UploadRoute, include_in_schema=False)
router = APIRouter(route_class=deepl.Route, include_in_schema=False)


class Document(deepl.Options):
    filename: str = ""
    output_format: str = ""


class Handle(BaseModel):
    document_key: str


@uploads.post("/v2/document")
async def create(http: LimitedRequest) -> dict[str, str]:
    asked, secret = await parameters.read(http, Document), secrets.token_hex(32).upper()
    upload = await parameters.upload(http, asked.filename, **asked.native())
    if asked.output_format.lower() not in ("", PurePath(upload.name).suffix[1:].lower()):
        raise InvalidRequest("Value for 'output_format' not supported. A file keeps its format.")
    return {"document_id": (await jobs.submit(http, upload, secret)).id, "document_key": secret}


@router.api_route("/v2/document/{id}", methods=["GET", "POST"])
async def status(http: LimitedRequest) -> dict[str, Any]:
    job = await _find(http)
    answer: dict[str, Any] = {"document_id": job.id, "status": STATES[job.state]}
    if job.state == "done":
        answer["billed_characters"] = job.characters
    if job.error:
        answer["error_message"] = answer["message"] = job.error
    return answer


@router.api_route("/v2/document/{id}/result", methods=["GET", "POST"])
async def result(http: LimitedRequest) -> Response:
    """Once only."""
    job, owner = await _find(http), account_of(http).owner
    if job.error:
        raise InvalidRequest(job.error)
    if job.state != "done":
        raise Unavailable("The document is not ready yet.")
    response = await jobs.result_of(http, job)
    await service_of(http).in_store(lambda store: store.jobs.delete(owner, job.id))
    return response


async def _find(http: LimitedRequest) -> JobStatus:
    secret = (await parameters.read(http, Handle)).document_key
    owner, id = account_of(http).owner, http.path_params["id"]
    return await service_of(http).look_up(lambda store: store.jobs.status(owner, id, secret))

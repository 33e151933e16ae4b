"""Translates a file while its client waits."""

import base64
import time
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from attendo import schema
from attendo.api import streaming
from attendo.api.admission import estimate_effort
from attendo.api.guard import UploadRoute
from attendo.api.problems import WORK_FAILURES
from attendo.api.service import service_of
from attendo.api.uploads import MULTIPART, Upload, UploadForm, attachment, translated_name
from attendo.engine.job import Job
from attendo.pipeline.plan import Progress
from attendo.store.records import Outcome

HEADERS = "Content-Disposition", "Attendo-Warnings", "Attendo-Warning-Places"

LONGEST_PLACES = 2000
"""Characters. nginx allows all of an answer's headers 4 kB."""

PROGRESS_SECONDS = 0.2

A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {}}}}

router = APIRouter(tags=["Translation"], route_class=UploadRoute, responses=WORK_FAILURES)


@router.post("/v1/files", response_class=Response, responses=A_FILE)
async def files(form: Annotated[UploadForm, MULTIPART], http: Request) -> Response:
    """Translate a file. The answer is the translated file.

    `Attendo-Warnings` counts its warnings, and `Attendo-Warning-Places` lists the first ones'
    places, percent-encoded. The stream and jobs give them in full.
    """
    upload = await form.read()
    result = await translate_file(http, upload)
    return translated_file(upload.name, result.content, Outcome.of(result))


@router.post("/v1/files/stream", **streaming.DOCUMENTED)
async def stream(form: Annotated[UploadForm, MULTIPART], http: Request) -> Response:
    """Server-sent events: `progress` from 0 to 1, the `file`, then `done` or `error`.

    The `file` has a `name`, `media_type`, `content` in base64 and `warnings`. Hang up to cancel.
    """
    upload = await form.read()

    async def produce(emit: streaming.Emit) -> None:
        due = 0.0

        def report(share: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + PROGRESS_SECONDS
                emit("progress", {"progress": round(share, 3)})

        result = await translate_file(http, upload, report)
        name, content = (
            translated_name(upload.name, result.target),
            base64.b64encode(result.content),
        )
        emit("file", {"name": name, **result.model_dump(), "content": content})

    return await streaming.event_stream(produce)


async def translate_file(
    http: Request, upload: Upload, progress: Progress | None = None
) -> schema.TranslatedFile:
    service = service_of(http)
    translator = service.translator
    cost = estimate_effort(len(upload.content), 1, translator.beam_size(upload.request))

    def work(job: Job) -> schema.TranslatedFile:
        return translator.run_file(*upload, job, progress, on_read=charge.add)

    with service.charge(http) as charge:
        return await service.run(http, cost, work, service.admission.files)


def translated_file(original_name: str, content: bytes, outcome: Outcome) -> Response:
    target = outcome.target or ""
    response = attachment(translated_name(original_name, target), content, outcome.media_type)
    response.headers["Content-Language"] = target
    response.headers["Attendo-Warnings"] = str(len(outcome.warnings))
    places = dict.fromkeys(quote(each.place, safe="") for each in outcome.warnings if each.place)
    listed = "".join(f"{place}," for place in places)[:LONGEST_PLACES].rpartition(",")[0]
    if listed:
        response.headers["Attendo-Warning-Places"] = listed
    return response

"""`POST /v1/files`."""

import sys
from pathlib import PurePath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel, ConfigDict
from starlette.formparsers import MultiPartParser

from attendo import schema
from attendo.api.admission import estimate_effort
from attendo.api.guard import GuardedRoute
from attendo.api.problems import WORK_FAILURES
from attendo.api.service import service_of
from attendo.api.settings import ServerSettings
from attendo.formats.source import FileRequest
from attendo.text.segments import Split

FORM_OVERHEAD = 2**16

MultiPartParser.spool_max_size = sys.maxsize  # an upload never touches the disk


class UploadRoute(GuardedRoute):
    def body_limit(self, settings: ServerSettings) -> int:
        return settings.max_file_bytes + FORM_OVERHEAD


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: UploadFile
    target: str
    source: str = schema.AUTO
    model: str | None = None
    beam_size: int | None = None
    split: Split = "lines"


router = APIRouter(tags=["Translation"], route_class=UploadRoute, responses=WORK_FAILURES)


@router.post("/v1/files", response_class=Response, responses={200: {"content": {"*/*": {}}}})
async def translate_file(
    upload: Annotated[Upload, Form(media_type="multipart/form-data")], http: Request
) -> Response:
    """Translate a file, whose kind is told by its extension. The answer is the translated file."""
    service, name = service_of(http), upload.file.filename or ""
    translator, content = service.translator, await upload.file.read()
    request = FileRequest.read(text=[], **upload.model_dump(exclude={"file"}))
    cost = estimate_effort(len(content), 1, translator.beam_size(request))
    result = await service.run(
        http, cost, lambda job: translator.run_file(name, content, request, job)
    )
    path = PurePath(name)
    renamed = quote(f"{path.stem}.{result.target}{path.suffix}", safe="", errors="replace")
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{renamed}",
        "Content-Language": result.target,
        "Attendo-Warnings": str(len(result.warnings)),
        "X-Content-Type-Options": "nosniff",
    }
    return Response(result.content, headers=headers, media_type=result.media_type)

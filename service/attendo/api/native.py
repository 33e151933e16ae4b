"""Attendo's own routes."""

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from attendo import schema
from attendo.api.guard import GuardedRoute
from attendo.api.problems import WORK_FAILURES, documented
from attendo.api.service import service_of
from attendo.api.streaming import DOCUMENTED, stream_translation
from attendo.api.usage import Usage, read_usage

work = APIRouter(
    prefix="/v1",
    tags=["Translation"],
    route_class=GuardedRoute,
    responses=WORK_FAILURES,
)
facts = APIRouter(prefix="/v1", tags=["Translation"], responses=documented(503))


@work.post("/translate")
async def translate(request: schema.TranslateRequest, http: Request) -> schema.Translations:
    """Translate a text or a list of texts."""
    return await service_of(http).translate(http, request)


@work.post("/translate/stream", **DOCUMENTED)
async def stream(request: schema.TranslateRequest, http: Request) -> StreamingResponse:
    """Server-sent events: each `sentence`, each text's `translation`, then `done` or `error`."""
    return await stream_translation(http, request)


@work.post("/score")
async def score(request: schema.ScoreRequest, http: Request) -> schema.Translations:
    """How likely the model finds a given translation, and what it attends to in it."""
    service = service_of(http)
    translator, cost = service.translator, service.weigh(request.text)
    cost += service.weigh(request.translation)
    with service.charge(http, request.text):
        return await service.run(http, cost, lambda job: translator.run_score(request, job))


@work.post("/detect")
async def detect(request: schema.TextRequest, http: Request) -> schema.Detections:
    """Each text's language. Short or ambiguous text leans to the served source languages."""
    return await service_of(http).detect(http, request)


@work.get("/usage")
async def usage(http: Request) -> Usage:
    """The caller's characters this month, and its quota."""
    return await read_usage(http)


@facts.get("/languages")
def languages(http: Request) -> schema.Languages:
    """The pairs that are served."""
    return service_of(http).translator.languages()


@facts.get("/models")
async def models(http: Request) -> schema.Models:
    """The models that are served."""
    return service_of(http).translator.models()

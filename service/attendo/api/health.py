"""The routes that an orchestrator and Prometheus read. None needs a key."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from attendo.api.service import State, service_of
from attendo.schema import ModelInfo
from attendo.store.accounts import StoreState

VERSION = version("attendo")

router = APIRouter(tags=["Operation"])


class Liveness(BaseModel):
    status: Literal["alive", "broken"]


class Readiness(BaseModel):
    status: State


class Health(Readiness):
    version: str = VERSION
    requests: int
    """Accepted, and not yet answered."""
    store: StoreState
    waiting_sentences: int = 0
    workers: int = 0
    healthy_workers: int = 0
    device: str | None = None
    models: list[ModelInfo] = []


@router.get("/health/live", responses={503: {"model": Liveness}})
async def live(http: Request, response: Response) -> Liveness:
    """200 unless the server cannot recover, in which case it is about to exit."""
    broken = service_of(http).state == "broken"
    response.status_code = 503 if broken else 200
    return Liveness(status="broken" if broken else "alive")


@router.get("/health/ready", responses={503: {"model": Readiness}})
async def ready(http: Request, response: Response) -> Readiness:
    """200 if the server is able to translate."""
    service = service_of(http)
    state = service.state
    if (
        state == "ready"
        and not service.accounts.can_admit
        and service.accounts.store_state != "opening"
    ):
        state = "starting"  # it has never been able to read the keys
    response.status_code = 200 if state == "ready" else 503
    return Readiness(status=state)


@router.get("/health", responses={503: {"model": Health}})
async def health(http: Request, response: Response) -> Health:
    """Readiness, with detail."""
    service = service_of(http)
    detail = Health(
        status=(await ready(http, response)).status,
        requests=service.admission.requests,
        store=service.accounts.store_state,
    )
    if translator := service.loaded:
        detail.waiting_sentences = translator.engine.queue.waiting
        detail.workers = len(translator.engine.workers)
        detail.healthy_workers = sum(worker.healthy for worker in translator.engine.workers)
        detail.models = translator.models().models
        detail.device = next((model.device for model in detail.models), None)
    return detail


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics() -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

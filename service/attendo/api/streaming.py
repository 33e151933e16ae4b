"""Server-sent events."""

import asyncio
from collections.abc import AsyncIterator

from fastapi.sse import EventSourceResponse, format_sse_event
from starlette.requests import Request

from attendo import schema
from attendo.api.problems import diagnose
from attendo.api.service import service_of
from attendo.engine.job import Job

HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


async def stream_translation(
    http: Request, request: schema.TranslateRequest
) -> EventSourceResponse:
    """A failure before the first event has its own status. A later one is an event."""
    service, loop = service_of(http), asyncio.get_running_loop()
    translator, cost = service.translator, service.weigh_request(request)
    ready: asyncio.Queue[bytes | None] = asyncio.Queue()

    def work(job: Job) -> None:
        for event in translator.run_stream(request, job):
            name = "sentence" if isinstance(event, schema.SentenceEvent) else "translation"
            message = format_sse_event(event=name, data_str=event.model_dump_json())
            loop.call_soon_threadsafe(ready.put_nowait, message)

    def on_done(task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            task.exception()  # seen, even if the client has left
        ready.put_nowait(None)

    working = asyncio.create_task(service.run(http, cost, work))
    working.add_done_callback(on_done)
    if (first := await ready.get()) is None:
        working.result()

    async def events(message: bytes | None) -> AsyncIterator[bytes]:
        while message is not None:
            yield message
            message = await ready.get()
        if error := working.exception():
            yield format_sse_event(
                event="error", data_str=diagnose(error).problem.model_dump_json()
            )
        else:
            yield format_sse_event(event="done", data_str="{}")

    return EventSourceResponse(events(first), headers=HEADERS)

"""Server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import StreamingResponse

from attendo import schema
from attendo.api.problems import diagnose
from attendo.api.service import service_of
from attendo.engine.job import Job

HEADERS = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}

DOCUMENTED: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {200: {"content": {"text/event-stream": {}}}},
}

Emit = Callable[[str, object], None]
"""Sends an event's name and data, from any thread."""


async def event_stream(produce: Callable[[Emit], Coroutine[Any, Any, None]]) -> EventSourceResponse:
    """A failure before the first event has its own status. A later one is an event."""
    loop, ready = asyncio.get_running_loop(), asyncio.Queue[bytes | None]()

    def emit(name: str, data: object) -> None:
        loop.call_soon_threadsafe(ready.put_nowait, _event(name, data))

    def on_done(task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            task.exception()  # seen, even if the client has left
        loop.call_soon(ready.put_nowait, None)

    working = asyncio.create_task(produce(emit))
    working.add_done_callback(on_done)
    if (first := await ready.get()) is None:
        working.result()

    async def events(message: bytes | None) -> AsyncIterator[bytes]:
        while message is not None:
            yield message
            message = await ready.get()
        error = working.exception()
        yield _event("error", diagnose(error).problem) if error else _event("done", {})

    return EventSourceResponse(events(first), headers=HEADERS)


async def stream_translation(
    http: Request, request: schema.TranslateRequest
) -> EventSourceResponse:
    service = service_of(http)
    translator = service.translator
    cost = service.weigh(request.text, translator.beam_size(request))

    async def produce(emit: Emit) -> None:
        def work(job: Job) -> None:
            for event in translator.run_stream(request, job):
                charge.is_due = True  # or hanging up before the last event would make it free
                is_sentence = isinstance(event, schema.SentenceEvent)
                emit("sentence" if is_sentence else "translation", event)

        with service.charge(http, request.text) as charge:
            await service.run(http, cost, work)

    return await event_stream(produce)


def _event(name: str, data: object) -> bytes:
    return format_sse_event(event=name, data_str=to_json(data).decode())

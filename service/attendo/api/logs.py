"""A log line, metrics and an id for each request. No text, key or query string is logged."""

import logging
import re
import sys
import time
import traceback
import uuid

import structlog
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.typing import ExcInfo

from attendo import metrics

log = structlog.get_logger()

_GIVEN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_POLLED = "/health", "/metrics"


def configure_logging(level: str) -> None:
    """JSON lines on standard error, or readable lines if that is a terminal."""
    renderer = (
        structlog.dev.ConsoleRenderer()
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    processors: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        structlog.processors.ExceptionRenderer(_without_message),
    ]
    structlog.configure(
        [*processors, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(
        structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=processors)
    )
    logging.basicConfig(handlers=[libraries], level=logging.WARNING)


def _without_message(exc_info: ExcInfo) -> str:
    """An exception's message may quote the text that caused it."""
    kind, _, trace = exc_info
    return "".join(traceback.format_tb(trace)) + kind.__qualname__


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        request_id = given if _GIVEN_ID.fullmatch(given) else uuid.uuid4().hex
        structlog.contextvars.bind_contextvars(request_id=request_id)
        start, status = time.monotonic(), 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            return await self.app(scope, receive, send_with_id)
        finally:
            seconds = time.monotonic() - start
            route = getattr(scope.get("route"), "path", "other")  # never what the client typed
            metrics.REQUESTS.labels(route, status).inc()
            metrics.REQUEST_SECONDS.labels(route).observe(seconds)
            level = logging.DEBUG if route.startswith(_POLLED) else logging.INFO
            log.log(level, "request", route=route, status=status, seconds=round(seconds, 4))

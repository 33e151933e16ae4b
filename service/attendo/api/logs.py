"""A log line, metrics and an id for each request. No text, key or query string is logged."""

import logging
import re
import sys
import time
import traceback
from contextvars import ContextVar
from functools import cache
from random import getrandbits
from typing import Any

import structlog
from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.typing import EventDict, ExcInfo

from attendo import metrics

log = structlog.get_logger()

_GIVEN_ID = re.compile(rb"[\w.-]{1,64}")
_POLLED = "/health", "/metrics"

_request_id = ContextVar("request_id", default="")


def configure_logging(level: str) -> None:
    """JSON lines on standard error, or readable lines if that is a terminal."""
    renderer = (
        structlog.dev.ConsoleRenderer()
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    processors: list[structlog.typing.Processor] = [
        _add_request_id,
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
    logging.getLogger("attendo").setLevel(level.upper())


def _add_request_id(_: object, __: str, line: EventDict) -> EventDict:
    if request_id := _request_id.get():
        line["request_id"] = request_id
    return line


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
        given = dict(scope["headers"]).get(b"x-request-id", b"")
        request_id = given if _GIVEN_ID.fullmatch(given) else b"%032x" % getrandbits(128)
        _request_id.set(request_id.decode())
        start, status = time.monotonic(), 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            await send(message)

        try:
            return await self.app(scope, receive, send_with_id)
        finally:
            seconds = time.monotonic() - start
            route = getattr(scope.get("route"), "path", "other")  # never what the client typed
            line = {"route": route, "status": status, "seconds": round(seconds, 4)}
            _series(metrics.REQUESTS, route, status).inc()
            _series(metrics.REQUEST_SECONDS, route).observe(seconds)
            if (account := scope.get("account")) and account.name:
                line["key"] = account.name
                _series(metrics.KEY_REQUESTS, account.name, status).inc()
            (log.debug if route.startswith(_POLLED) else log.info)("request", **line)


@cache
def _series(metric: Counter | Histogram, *labels: object) -> Any:
    return metric.labels(*labels)

"""Puts the routes together."""

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response

from attendo.api import files, health, native, pages
from attendo.api.compat import deepl, libretranslate
from attendo.api.logs import RequestLog
from attendo.api.problems import diagnose
from attendo.api.service import Service
from attendo.core.errors import AttendoError


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="Attendo",
        summary="Translation, with the attention that made it.",
        version=health.VERSION,
        docs_url=None,
        redoc_url=None,
        root_path=service.settings.root_path,
        exception_handlers={AttendoError: _answer, HTTPException: _answer},
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = service
    imitations = libretranslate.work, libretranslate.facts, deepl.router
    for router in native.work, files.router, native.facts, health.router, pages.router, *imitations:
        app.include_router(router)
    if origins := service.settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    app.add_middleware(RequestLog)
    if service.settings.api_keys:
        document = app.openapi()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"key": []}]
    return app


async def _answer(_: Request, error: Exception) -> Response:
    return diagnose(error).respond()

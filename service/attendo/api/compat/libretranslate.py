"""LibreTranslate's protocol, as of version 1.9."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from attendo import schema
from attendo.api.compat import parameters
from attendo.api.guard import GuardedRoute
from attendo.api.problems import diagnose
from attendo.api.service import service_of
from attendo.core.errors import InvalidRequest, Unauthorized
from attendo.core.languages import language_name

OLD_CODES = {"zt": "zh-Hant", "pb": "pt"}

SPELLINGS = {"zh": ["zh-Hans"], "no": ["nb"], "he": ["iw"], "fil": ["tl"], "pt": ["pt-BR"]}
"""Clients look for their own spelling of a language in the list, so it has them all."""


class Route(GuardedRoute):
    async def key(self, http: Request) -> str:
        if key := (await parameters.given(http)).get("api_key") or await super().key(http):
            return str(key)
        raise InvalidRequest("This server needs an API key. Send it as 'api_key'.")

    def refuse(self, error: Exception) -> Response:
        if isinstance(error, Unauthorized):
            return JSONResponse({"error": "Invalid API key"}, 403)
        failure = diagnose(error)
        message = f"{'Slowdown: ' * (failure.status == 429)}{failure.problem.detail}"
        status = 400 if failure.status in (413, 422) else failure.status
        return JSONResponse({"error": message}, status, failure.headers)


class OpenRoute(Route):
    needs_key = False


work = APIRouter(route_class=Route, include_in_schema=False)
facts = APIRouter(route_class=OpenRoute, include_in_schema=False)


class Query(BaseModel):
    q: str | list[str]


class Translate(Query):
    source: str
    target: str
    format: Literal["text", "html"] = "text"
    alternatives: int = 0


@work.post("/translate")
async def translate(http: Request) -> dict[str, Any]:
    asked = await parameters.read(http, Translate)
    if not asked.q:
        raise InvalidRequest("Invalid request: missing q parameter")
    service = service_of(http)
    alternatives = min(max(0, asked.alternatives), service.settings.max_beam_size - 1)
    request = schema.TranslateRequest.read(
        text=asked.q,
        source=OLD_CODES.get(asked.source.lower(), asked.source),
        target=OLD_CODES.get(asked.target.lower(), asked.target),
        format=asked.format,
        alternatives=alternatives if asked.format == "text" else 0,
    )
    translations = (await service.translate(http, request)).translations
    answer: dict[str, list[Any]] = {"translatedText": [t.text for t in translations]}
    if asked.source.lower() == schema.AUTO:
        found = (_detection(t.source, t.source_confidence or 0) for t in translations)
        answer["detectedLanguage"] = list(found)
    if alternatives:
        answer["alternatives"] = [[a.text for a in t.alternatives or []] for t in translations]
    return {name: each[0] if isinstance(asked.q, str) else each for name, each in answer.items()}


@work.post("/detect")
async def detect(http: Request) -> list[dict[str, Any]]:
    texts = schema.TextRequest.read(text=(await parameters.read(http, Query)).q).text
    found = await service_of(http).detect(http, schema.TextRequest(text=[" ".join(texts)]))
    return [_detection(each.language, each.confidence) for each in found.detections]


@facts.get("/languages")
def languages(http: Request) -> list[dict[str, Any]]:
    """503 until every model is ready, because Mastodon keeps the first list for a week."""
    targets: dict[str, set[str]] = {}
    for source, target, *_ in service_of(http).translator.router.routes:
        targets.setdefault(source, {source}).add(target)
        targets.setdefault(target, {target})
    return [
        {
            "code": code,
            "name": language_name(language),
            "targets": [code for target in sorted(targets[language]) for code in _codes(target)],
        }
        for language in sorted(targets)
        for code in _codes(language)
    ]


@facts.get("/frontend/settings")
def frontend_settings(http: Request) -> dict[str, Any]:
    service = service_of(http)
    source, target, *_ = service.translator.router.routes[0]
    return {
        "charLimit": service.settings.max_characters,
        "frontendTimeout": 500,
        "apiKeys": bool(service.settings.api_keys),
        "keyRequired": bool(service.settings.api_keys),
        "suggestions": False,
        "filesTranslation": False,
        "supportedFilesFormat": [],
        "language": {
            side: {"code": code, "name": language_name(code)}
            for side, code in (("source", source), ("target", target))
        },
    }


def _codes(language: str) -> list[str]:
    return [language, *SPELLINGS.get(language, [])]


def _detection(language: str, confidence: float) -> dict[str, Any]:
    """A whole number, which clients that expect a float accept too."""
    return {"confidence": round(100 * confidence), "language": language}

"""DeepL's protocol, without its stored glossaries and document jobs."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict

from attendo import schema
from attendo.api.compat import parameters
from attendo.api.guard import GuardedRoute
from attendo.api.problems import diagnose
from attendo.api.service import service_of
from attendo.core.errors import InvalidRequest
from attendo.core.languages import language_name
from attendo.settings import Several

SPLITS = {"0": "none", "1": "lines", "nonewlines": "paragraphs"}
STATUSES = {401: 403, 422: 400}

VARIANTS = {"en": ["en-GB", "en-US"], "pt": ["pt-BR", "pt-PT"], "zh": ["zh-Hans"], "no": ["nb"]}
"""The clients insist on some of these as targets."""

UNSUPPORTED = [
    *("glossary_id", "glossary_ids", "style_id", "custom_instructions", "translation_memory_id"),
    *("splitting_tags", "non_splitting_tags"),
]
"""Each would change the result, so none may be ignored."""

UNLIMITED = 10**12


class Route(GuardedRoute):
    key_advice = "Send a valid key in the header 'Authorization: DeepL-Auth-Key KEY'."

    def refuse(self, error: Exception) -> Response:
        failure = diagnose(error)
        status = STATUSES.get(failure.status, failure.status)
        return JSONResponse({"message": failure.problem.detail}, status, failure.headers)


router = APIRouter(route_class=Route, include_in_schema=False)


class Translate(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    text: list[str]
    target_lang: str
    source_lang: str = ""
    split_sentences: str | None = None
    tag_handling: Literal["xml", "html", ""] = ""
    ignore_tags: Several = []
    formality: Literal["default", "more", "less", "prefer_more", "prefer_less"] = "default"
    outline_detection: bool = True
    model_type: str | None = None

    def request(self) -> schema.TranslateRequest:
        refused = [name for name in UNSUPPORTED if (self.model_extra or {}).get(name)]
        if self.formality in ("more", "less"):
            raise InvalidRequest("'formality' is not supported for given 'target_lang'.")
        if refused or not self.outline_detection:
            raise InvalidRequest(f"Value for '{[*refused, 'outline_detection'][0]}' not supported.")
        if (split := SPLITS.get(self.split_sentences or "1")) is None:
            raise InvalidRequest("Value for 'split_sentences' not supported.")
        return schema.TranslateRequest.read(
            text=self.text,
            source=self.source_lang or schema.AUTO,
            target=self.target_lang,
            format=self.tag_handling or "text",
            ignore_tags=self.ignore_tags,
            split=split,
        )


@router.post("/v2/translate")
async def translate(http: Request) -> dict[str, Any]:
    asked = await parameters.read(http, Translate, repeated=["text"])
    result = await service_of(http).translate(http, asked.request())
    model = {"model_type_used": "latency_optimized"} if asked.model_type else {}
    translations = [
        {"detected_source_language": t.source.upper(), "text": t.text, "billed_characters": size}
        for size, t in zip(map(len, asked.text), result.translations, strict=True)
    ]
    return {"translations": [translation | model for translation in translations]}


@router.api_route("/v2/languages", methods=["GET", "POST"])
async def languages(http: Request) -> list[dict[str, Any]]:
    router = service_of(http).translator.router
    side = (await parameters.given(http)).get("type", "source")
    if side not in ("source", "target"):
        raise InvalidRequest("Value for 'type' not supported.")
    if side == "source":
        return [{"language": s.upper(), "name": language_name(s)} for s in sorted(router.sources)]
    return [
        {"language": code.upper(), "name": language_name(target), "supports_formality": False}
        for target in sorted(router.targets)
        for code in [target, *VARIANTS.get(target, [])]
    ]


@router.get("/v3/languages")
async def languages_by_resource(http: Request) -> list[dict[str, Any]]:
    router = service_of(http).translator.router
    if (await parameters.given(http)).get("resource", "translate_text") != "translate_text":
        return []
    return [
        {
            "lang": code,
            "name": language_name(language),
            "usable_as_source": language in router.sources and code == language,
            "usable_as_target": language in router.targets,
            "status": "stable",
            "features": {"tag_handling": {"status": "stable"}},
        }
        for language in sorted(router.sources | router.targets)
        for code in [language, *VARIANTS.get(language, []) * (language in router.targets)]
    ]


@router.api_route("/v2/usage", methods=["GET", "POST"])
async def usage() -> dict[str, int]:
    """Nothing is billed, so nothing is counted."""
    return {"character_count": 0, "character_limit": UNLIMITED}


@router.get("/v2/glossary-language-pairs")
async def glossary_pairs() -> dict[str, list[Any]]:
    return {"supported_languages": []}


@router.get("/v2/glossaries")
@router.get("/v3/glossaries")
async def glossaries() -> dict[str, list[Any]]:
    return {"glossaries": []}


@router.post("/v2/glossaries")
@router.post("/v3/glossaries")
@router.post("/v2/document")
async def unsupported() -> None:
    raise InvalidRequest("Stored glossaries and document jobs are not supported.")

"""DeepL's protocol for text, languages and usage."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict

from attendo import schema
from attendo.api.bodies import LimitedRequest
from attendo.api.compat import parameters
from attendo.api.guard import GuardedRoute
from attendo.api.problems import diagnose
from attendo.api.service import service_of
from attendo.api.usage import read_usage
from attendo.core.errors import InvalidRequest, QuotaSpent
from attendo.core.languages import language_name

SPLITS = {"0": "none", "1": "lines", "nonewlines": "paragraphs"}
STATUSES = {401: 403, 422: 400, 501: 400}
QUOTA_EXCEEDED = 456

VARIANTS = {"en": ["en-GB", "en-US"], "pt": ["pt-BR", "pt-PT"], "zh": ["zh-Hans"], "no": ["nb"]}
"""The clients insist on some of these as targets."""

UNSUPPORTED = "style_id", "custom_instructions"
"""Each would change the result, so none may be ignored."""

UNLIMITED = 10**12


class Route(GuardedRoute):
    key_advice = "Send a valid key in the header 'Authorization: DeepL-Auth-Key KEY'."

    def refuse(self, error: Exception) -> Response:
        failure = diagnose(error)
        status = STATUSES.get(failure.status, failure.status)
        if isinstance(error, QuotaSpent):
            status = QUOTA_EXCEEDED
        return JSONResponse({"message": failure.problem.detail}, status, failure.headers)


router = APIRouter(route_class=Route, include_in_schema=False)


class Options(BaseModel):
    """Those that text and documents share."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    target_lang: str
    source_lang: str = ""
    formality: Literal["default", "more", "less", "prefer_more", "prefer_less"] = "default"
    glossary_id: str = ""
    glossary_ids: parameters.Names = []
    translation_memory_id: str = ""

    def native(self) -> dict[str, Any]:
        if self.formality in ("more", "less"):
            raise InvalidRequest("'formality' is not supported for given 'target_lang'.")
        for name in UNSUPPORTED:
            if (self.model_extra or {}).get(name):
                raise InvalidRequest(f"Value for '{name}' not supported.")
        glossaries = [*filter(None, [self.glossary_id]), *self.glossary_ids]
        if len(glossaries) > 1:
            raise InvalidRequest("A request may have one glossary.")
        return {
            "source": self.source_lang or schema.AUTO,
            "target": self.target_lang,
            "glossary_id": glossaries[0] if glossaries else None,
            "memory_id": self.translation_memory_id or None,
        }


class Translate(Options):
    text: parameters.Texts
    split_sentences: str | None = None
    tag_handling: Literal["xml", "html", ""] = ""
    tag_handling_version: Literal["v1", "v2"] = "v1"
    ignore_tags: parameters.Names = []
    splitting_tags: parameters.Names = []
    non_splitting_tags: parameters.Names = []
    outline_detection: bool = True
    model_type: str | None = None

    def request(self) -> schema.TranslateRequest:
        if not (self.outline_detection or self.splitting_tags):
            raise InvalidRequest("Without 'outline_detection', give 'splitting_tags'.")
        if (split := SPLITS.get(self.split_sentences or "1")) is None:
            raise InvalidRequest("Value for 'split_sentences' not supported.")
        return schema.TranslateRequest.read(
            text=self.text,
            format=self.tag_handling or "text",
            lenient=self.tag_handling_version == "v1",
            ignore_tags=self.ignore_tags,
            splitting_tags=self.splitting_tags,
            non_splitting_tags=self.non_splitting_tags,
            split=split,
            **self.native(),
        )


@router.post("/v2/translate")
async def translate(http: LimitedRequest) -> dict[str, Any]:
    asked = await parameters.read(http, Translate, repeated=["text"])
    result = await service_of(http).translate(http, asked.request())
    details = {"model_type_used": "latency_optimized"} if asked.model_type else {}
    if asked.tag_handling:
        details["tag_handling_version"] = asked.tag_handling_version
    translations = [
        {"detected_source_language": t.source.upper(), "text": t.text, "billed_characters": size}
        for size, t in zip(map(len, asked.text), result.translations, strict=True)
    ]
    return {"translations": [translation | details for translation in translations]}


@router.api_route("/v2/languages", methods=["GET", "POST"])
async def languages(http: LimitedRequest) -> list[dict[str, Any]]:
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
async def languages_by_resource(http: LimitedRequest) -> list[dict[str, Any]]:
    router = service_of(http).translator.router
    stored = ("glossary", "translate_document") if service_of(http).store.is_usable else ()
    resource = (await parameters.given(http)).get("resource", "translate_text")
    if resource not in ("translate_text", *stored):
        return []
    sources, targets = router.sources, router.targets
    features = ["tag_handling", *stored[:1]]
    return [
        {
            "lang": code,
            "name": language_name(language),
            "usable_as_source": language in sources and code == language,
            "usable_as_target": language in targets,
            "status": "stable",
            "features": {feature: {"status": "stable"} for feature in features},
        }
        for language in sorted(sources | targets)
        for code in [language, *VARIANTS.get(language, []) * (language in targets)]
    ]


@router.api_route("/v2/usage", methods=["GET", "POST"])
async def usage(http: LimitedRequest) -> dict[str, int]:
    found = await read_usage(http)
    limit = UNLIMITED if found.quota is None else found.quota
    return {"character_count": found.characters, "character_limit": limit}

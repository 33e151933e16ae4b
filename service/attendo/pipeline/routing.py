"""Finds each text's language, and so its route."""

from collections.abc import Sequence

from attendo.core.errors import InvalidRequest
from attendo.core.languages import language_name, parse_language
from attendo.registry.router import ModelRoute, Router
from attendo.schema import AUTO, PairRequest
from attendo.text.detection import Detection, detect


def detect_language(text: str, router: Router) -> Detection:
    return detect(text, expected=router.sources)


def choose_routes(texts: Sequence[str], request: PairRequest, router: Router) -> list[ModelRoute]:
    router = router.only(request.model)
    target = parse_language(request.target)
    if request.source.lower() != AUTO:
        return [router.route(parse_language(request.source), target)] * len(texts)
    router.check_target(target)
    routes = []
    for number, text in enumerate(texts, start=1):
        source, confidence = detect_language(text, router)
        try:
            routes.append(router.route(source, target)._replace(confidence=confidence))
        except InvalidRequest as error:
            raise InvalidRequest(
                f"Text {number} appears to be in {language_name(source)}. {error} "
                "If it is in another language, name that in 'source'."
            ) from error
    return routes

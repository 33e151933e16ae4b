"""Finds each text's language, and so its route."""

from collections.abc import Sequence

from attendo.errors import InvalidRequest
from attendo.models.catalog import Catalog, Route
from attendo.schema import AUTO, PairRequest
from attendo.text.languages import Detection, detect, language_name, parse_language


def detect_language(text: str, catalog: Catalog) -> Detection:
    return detect(text, expected=catalog.sources)


def choose_routes(texts: Sequence[str], request: PairRequest, catalog: Catalog) -> list[Route]:
    catalog = catalog.only(request.model)
    target = parse_language(request.target)
    if request.source.lower() != AUTO:
        return [catalog.route(parse_language(request.source), target)] * len(texts)
    catalog.check_target(target)
    routes = []
    for number, text in enumerate(texts, start=1):
        source, confidence = detect_language(text, catalog)
        try:
            routes.append(catalog.route(source, target)._replace(confidence=confidence))
        except InvalidRequest as error:
            raise InvalidRequest(
                f"Text {number} appears to be in {language_name(source)}. {error} "
                "If it is in another language, name that in 'source'."
            ) from error
    return routes

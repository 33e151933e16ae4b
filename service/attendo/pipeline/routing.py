"""Finds each text's language, and so its route."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attendo.core.errors import InvalidRequest
from attendo.core.languages import language_name, parse_language
from attendo.registry.router import ModelRoute, Router
from attendo.schema import AUTO, PairRequest
from attendo.text.detection import Detection, detect, detect_paragraphs


class UnservedLanguage(InvalidRequest):
    """A text was detected to be in a language that has no route."""


def detect_language(text: str, router: Router) -> Detection:
    return detect(text, expected=router.sources)


def named_route(request: PairRequest, router: Router) -> ModelRoute | None:
    """None, if the source is to be detected."""
    target = parse_language(request.target)
    if request.source.lower() != AUTO:
        return router.route(parse_language(request.source), target)
    router.check_target(target)
    return None


def choose_routes(texts: Sequence[str], request: PairRequest, router: Router) -> list[ModelRoute]:
    """One for each text as a whole."""
    router = router.only(request.model)
    named, routes = named_route(request, router), []
    for number, text in enumerate(texts, start=1):
        with naming_text(number):
            routes.append(named or _route(detect_language(text, router), request, router))
    return routes


def route_paragraphs(
    paragraphs: Sequence[str], request: PairRequest, router: Router
) -> tuple[ModelRoute, list[ModelRoute]]:
    """The route of most of what is translated, and each paragraph's.

    A paragraph in a language that is not served is left as it is, unless most of the text is.
    """
    main, detections = detect_paragraphs(paragraphs, router.sources)
    by_language = {main.language: _route(main, request, router)}
    sizes: Counter[str] = Counter()
    for paragraph, (language, confidence) in zip(paragraphs, detections, strict=True):
        if language not in by_language:
            try:
                by_language[language] = _route(Detection(language, confidence), request, router)
            except UnservedLanguage:
                by_language[language] = ModelRoute(language, by_language[main.language].target)
        if by_language[language].directions:
            sizes[language] += len(paragraph)
    leading = max(sizes, key=sizes.__getitem__, default=main.language)
    return by_language[leading], [by_language[each.language] for each in detections]


@contextmanager
def naming_text(number: int) -> Iterator[None]:
    try:
        yield
    except UnservedLanguage as error:
        raise InvalidRequest(f"Text {number} {error}") from error


def _route(detection: Detection, request: PairRequest, router: Router) -> ModelRoute:
    try:
        route = router.route(detection.language, parse_language(request.target))
    except InvalidRequest as error:
        raise UnservedLanguage(
            f"appears to be in {language_name(detection.language)}. {error} "
            "If it is in another language, name that in 'source'."
        ) from error
    return route._replace(confidence=detection.confidence)

"""Finds each text's language, and so its route."""

from collections import Counter
from collections.abc import Sequence

from attendo.core.errors import InvalidRequest
from attendo.core.languages import language_name, language_of, parse_language, parse_variety
from attendo.registry.router import ModelRoute, Router
from attendo.schema import AUTO, PairRequest
from attendo.text.detection import Detection, detect, detect_paragraphs


def detect_language(text: str, router: Router) -> Detection:
    return detect(text, expected=router.sources)


class Routing:
    """For one request."""

    def __init__(self, request: PairRequest, router: Router) -> None:
        self._router = router.only(request.model)
        self._target = parse_variety(request.target)
        self._found: dict[str, ModelRoute] = {}
        self.named: ModelRoute | None = None
        """None, if the source is to be detected."""
        if request.source.lower() == AUTO:
            self._router.check_target(self._target)
            self._sources = frozenset(self._router.sources)
        else:
            self.named = self._router.route(parse_language(request.source), self._target)

    def whole(self, text: str, number: int) -> ModelRoute:
        return self.named or self._main_route(detect(text, self._sources), number)

    def by_paragraph(
        self, paragraphs: Sequence[str], number: int
    ) -> tuple[ModelRoute, list[ModelRoute]]:
        """The route of most of what is translated, and each paragraph's.

        One in a language that is not served is left as it is, if any other can be translated.
        """
        main, detections = detect_paragraphs(paragraphs, self._sources)
        routes: dict[str, ModelRoute] = {}
        sizes: Counter[str] = Counter()
        for paragraph, detection in zip(paragraphs, detections, strict=True):
            if (language := detection.language) not in routes:
                try:
                    routes[language] = self._route(detection)
                except InvalidRequest:
                    routes[language] = ModelRoute(language, language_of(self._target))
            if routes[language].directions:
                sizes[language] += len(paragraph)
        leading = routes[sizes.most_common(1)[0][0]] if sizes else self._main_route(main, number)
        return leading, [routes[each.language] for each in detections]

    def _main_route(self, detection: Detection, number: int) -> ModelRoute:
        try:
            return self._route(detection)
        except InvalidRequest as error:
            raise InvalidRequest(
                f"Text {number} appears to be in {language_name(detection.language)}. {error} "
                "If it is in another language, name that in 'source'."
            ) from error

    def _route(self, detection: Detection) -> ModelRoute:
        if not detection.confidence:  # it has no words, and so needs no model
            return ModelRoute(detection.language, language_of(self._target), (), 0.0)
        if (language := detection.language) not in self._found:
            self._found[language] = self._router.route(language, self._target)
        return self._found[language]._replace(confidence=detection.confidence)


def choose_routes(texts: Sequence[str], request: PairRequest, router: Router) -> list[ModelRoute]:
    """One for each text as a whole."""
    routing = Routing(request, router)
    return [routing.whole(text, number) for number, text in enumerate(texts, start=1)]

"""The glossary for each route: the operator's file for its pair, under the request's own terms."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from attendo.core.errors import InvalidRequest
from attendo.core.languages import parse_pair
from attendo.formats.terms import read_terms
from attendo.registry.router import ModelRoute, Router
from attendo.text.glossary import Glossary

NONE = Glossary({})


class Glossaries:
    def __init__(self, settings: Sequence[str], router: Router) -> None:
        """Each setting is like `en-de=terms.tsv`."""
        self._stored: dict[tuple[str, str], Glossary] = {}
        for setting in settings:
            tags, _, path = setting.partition("=")
            if not path:
                raise InvalidRequest(f"Name a glossary's pair and file, as in en-de={setting}.")
            source, target, *_ = router.route(*parse_pair(tags))
            earlier = self._stored.get((source, target), NONE).entries
            self._stored[source, target] = Glossary({**earlier, **read_terms(Path(path))})

    def on(self, routes: Sequence[ModelRoute], terms: Mapping[str, str] | None) -> list[Glossary]:
        merged = {}
        for pair in {route[:2] for route in routes}:
            stored = self._stored.get(pair, NONE)
            merged[pair] = stored.under(terms) if terms else stored
        return [merged[route[:2]] for route in routes]

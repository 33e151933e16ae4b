"""The one pipeline that HTTP, the command line and Python callers share."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Self

from joblib import cpu_count

from attendo import metrics, schema
from attendo.engine.devices import find_device
from attendo.engine.job import Job
from attendo.engine.workers import Engine
from attendo.errors import InvalidRequest
from attendo.flags import read_settings
from attendo.formats.document import Document
from attendo.formats.markup import read_markup
from attendo.models.catalog import Catalog, Route
from attendo.models.residency import Residency
from attendo.models.served import ServedModel
from attendo.models.store import find_bundles
from attendo.pipeline import attention
from attendo.pipeline.glossaries import Glossaries
from attendo.pipeline.relay import Journey, Progress, Relay
from attendo.pipeline.results import present, summarize
from attendo.pipeline.routing import choose_routes, detect_language
from attendo.pipeline.scoring import GivenPair
from attendo.pipeline.streaming import Event, stream
from attendo.saving import saving
from attendo.settings import Settings
from attendo.text.languages import parse_language


class Translator:
    """Safe to share between threads, whose sentences are then batched together.

    >>> with Translator() as translator:
    ...     translator.translate("It is late.", target="de").translations[0].text
    'Es ist spät.'
    """

    def __init__(
        self, model: object = None, *, settings: Settings | None = None, **options: Any
    ) -> None:
        """`model` and the options are those of `attendo translate`, such as `threads=2`."""
        self.settings = settings = settings or read_settings(Settings, {"model": model, **options})
        device = find_device(settings.device)
        bundles = find_bundles(settings, on_gpu=device.is_gpu)
        self.catalog = Catalog([ServedModel(bundle, device) for bundle in bundles])
        self._glossaries = Glossaries(settings.glossary, self.catalog)
        self._residency = Residency(settings.model_megabytes)
        # Unlike os.cpu_count, this one knows a container's CPU quota.
        workers = settings.threads or (1 if device.is_gpu else cpu_count())
        self.engine = Engine(workers=workers, cache_size=settings.cache_size, on_gpu=device.is_gpu)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.close()

    def translate(self, text: str | list[str], **options: Any) -> schema.Translations:
        """The options are the fields of `POST /v1/translate`."""
        with self.engine.job() as job:
            return self.run_translate(schema.TranslateRequest.read(text=text, **options), job)

    def stream(self, text: str | list[str], **options: Any) -> Iterator[Event]:
        """The events of `POST /v1/translate/stream`."""
        with self.engine.job() as job:
            yield from self.run_stream(schema.TranslateRequest.read(text=text, **options), job)

    def translate_file(
        self,
        file: str | Path,
        output: str | Path | None = None,
        *,
        progress: Progress | None = None,
        **options: Any,
    ) -> schema.TranslatedFile:
        """`progress` is told the share that is done. The options are those of `translate`."""
        from attendo.formats.files import check_size

        file, request = Path(file), schema.TranslateRequest.read(text=[], **options)
        check_size(file.stat().st_size, self.settings)
        destination = saving(Path(output), source=file) if output else nullcontext()
        with destination as sink, self.engine.job() as job:
            result = self.run_file(file.name, file.read_bytes(), request, job, progress)
            if sink:
                sink.write(result.content)
        return result

    def score(
        self, text: str | list[str], translation: str | list[str], **options: Any
    ) -> schema.Translations:
        """The options are the fields of `POST /v1/score`."""
        request = schema.ScoreRequest.read(text=text, translation=translation, **options)
        with self.engine.job() as job:
            return self.run_score(request, job)

    def detect(self, text: str | list[str]) -> schema.Detections:
        texts = schema.TextRequest.read(text=text).text
        found = (detect_language(text, self.catalog) for text in texts)
        return schema.Detections(detections=[schema.Detection(**f._asdict()) for f in found])

    def languages(self) -> schema.Languages:
        return schema.Languages(pairs=[
            schema.Pair(source=source, target=target, models=[leg.model.name for leg in legs])
            for source, target, legs, _ in self.catalog.routes
        ])  # fmt: skip

    def models(self) -> schema.Models:
        return schema.Models(models=[model.describe() for model in self.catalog.models.values()])

    def warm_up(self) -> None:
        """A real translation by each model, which also gives the engine its first pace."""
        for name, model in self.catalog.models.items():
            source, target = model.manifest.pairs[0]
            self.translate("The house is small.", source=source, target=target, model=name)

    def run_translate(self, request: schema.TranslateRequest, job: Job) -> schema.Translations:
        """For a caller that keeps the job, so as to cancel it."""
        relay = self._plan([read_markup(text, request) for text in request.text], request)
        self._complete(relay, job)
        with metrics.PHASE_SECONDS.labels("present").time():
            translations = [present(journey, request) for journey in relay.journeys]
        return schema.Translations(translations=translations)

    def run_stream(self, request: schema.TranslateRequest, job: Job) -> Iterator[Event]:
        relay = self._plan([read_markup(text, request) for text in request.text], request)
        with self._loaded([journey.route for journey in relay.journeys], job):
            yield from stream(relay, job)

    def run_file(
        self,
        name: str,
        content: bytes,
        request: schema.TranslateRequest,
        job: Job,
        progress: Progress | None = None,
    ) -> schema.TranslatedFile:
        from attendo.formats.files import kind_of, read_file  # their libraries are slow to import

        document = read_file(name, content, parse_language(request.target), self.settings)
        relay = self._plan([document], request, progress)
        (journey,) = relay.journeys
        self._complete(relay, job)
        return schema.TranslatedFile(
            content=journey.render(),
            media_type=kind_of(name).media_type,
            **dict(summarize(journey)),
        )

    @metrics.PHASE_SECONDS.labels("route").time()
    def _plan(
        self,
        documents: Sequence[Document[Any]],
        request: schema.TranslateRequest,
        progress: Progress | None = None,
    ) -> Relay:
        """Whatever is wrong with a request is found here, before a model runs."""
        self._check_beam(request)
        texts = [" ".join(block.text for block in document.blocks) for document in documents]
        routes = choose_routes(texts, request, self.catalog)
        glossaries = self._glossaries.on(routes, request.glossary)
        relay = Relay(list(map(Journey, documents, routes, glossaries)), request, progress)
        if request.attention:
            if any(len(route.legs) > 1 for route in routes):
                raise InvalidRequest("A translation through English has no single attention.")
            pieces = relay.pieces(relay.journeys)
            sizes = ((piece.translator.leg, len(piece.prompt.framed)) for piece in pieces)
            attention.check_size(request.attention, sizes, self.settings.max_attention_values)
        return relay

    def run_score(self, request: schema.ScoreRequest, job: Job) -> schema.Translations:
        _check_paired(request.text, request.translation)
        routes = choose_routes(request.text, request, self.catalog)
        pairs = list(map(GivenPair.on, routes, request.text, request.translation))
        if request.attention:
            sizes = ((pair.leg, max(map(len, pair.tokens))) for pair in pairs)
            attention.check_size(request.attention, sizes, self.settings.max_attention_values)
        with self._loaded(routes, job), metrics.PHASE_SECONDS.labels("score").time():
            return schema.Translations(translations=[pair.score(request, job) for pair in pairs])

    def _complete(self, relay: Relay, job: Job) -> None:
        routes = [journey.route for journey in relay.journeys]
        with self._loaded(routes, job), metrics.PHASE_SECONDS.labels("translate").time():
            for _ in relay.run(job):
                pass

    def _loaded(self, routes: Sequence[Route], job: Job) -> AbstractContextManager[None]:
        return self._residency.using({leg.model for route in routes for leg in route.legs}, job)

    def _check_beam(self, request: schema.TranslateRequest) -> None:
        widest = self.settings.max_beam_size
        if request.beam_size > widest:
            raise InvalidRequest(f"beam_size may be at most {widest}.")
        if request.alternatives >= widest:
            raise InvalidRequest(f"alternatives may be at most {widest - 1}.")


def _check_paired(texts: Sequence[str], translations: Sequence[str]) -> None:
    if len(texts) != len(translations):
        raise InvalidRequest(
            f"text has {len(texts)} items and translation has {len(translations)}. "
            "Give one translation for each text."
        )

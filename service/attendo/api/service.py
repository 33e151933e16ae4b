"""The translator as a server runs it: loaded in the background, with a bounded queue."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

from starlette.requests import Request

from attendo import metrics, schema
from attendo.api.admission import Admission, estimate_effort
from attendo.api.settings import ServerSettings
from attendo.core.errors import Cancelled, DeadlinePassed, TooLarge, Unavailable
from attendo.engine.job import Job
from attendo.translator import Translator

T = TypeVar("T")

State = Literal["starting", "ready", "draining", "broken"]

REQUEST_THREADS = 256
"""Each mostly waits for the engine. Requests past this many wait for a thread."""

WHY_NOT = {
    "starting": "The models are still loading. Try again shortly.",
    "draining": "The server is shutting down. Try again, on another replica if there is one.",
    "broken": "A worker has died or stalled. Restart the server.",
}


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.admission = Admission(settings.queue_seconds)
        self.draining = False
        self.loaded: Translator | None = None
        self._threads = ThreadPoolExecutor(REQUEST_THREADS, "attendo-request")
        metrics.READY.set_function(lambda: self.state == "ready")

    def load(self) -> Translator:
        translator = Translator(settings=self.settings)
        translator.warm_up()
        metrics.QUEUE_SENTENCES.set_function(lambda: translator.engine.queue.waiting)
        self.loaded = translator
        return translator

    @property
    def state(self) -> State:
        if self.draining:
            return "draining"
        if self.loaded is None:
            return "starting"
        return "ready" if all(w.healthy for w in self.loaded.engine.workers) else "broken"

    @property
    def translator(self) -> Translator:
        if self.loaded is None or self.state != "ready":
            raise Unavailable(WHY_NOT[self.state])
        return self.loaded

    async def translate(
        self, http: Request, request: schema.TranslateRequest
    ) -> schema.Translations:
        translator, cost = self.translator, self.weigh_request(request)
        return await self.run(http, cost, lambda job: translator.run_translate(request, job))

    async def detect(self, http: Request, request: schema.TextRequest) -> schema.Detections:
        translator = self.translator
        cost = self.weigh(request.text) / 50  # no model runs
        return await self.run(http, cost, lambda _: translator.detect(request.text))

    def weigh_request(self, request: schema.TranslateRequest) -> float:
        return self.weigh(request.text, self.translator.beam_size(request))

    def weigh(self, texts: Sequence[str], beam_size: int = 1) -> float:
        """The effort that the texts will take, if they are within the limits."""
        for unit, count, limit in (
            ("texts", len(texts), self.settings.max_texts),
            ("characters", sum(map(len, texts)), self.settings.max_characters),
        ):
            if count > limit:
                raise TooLarge(
                    f"The request has {count:,} {unit}, and the limit is {limit:,}. "
                    "Send it in parts."
                )
        return estimate_effort(sum(len(text.encode()) for text in texts), len(texts), beam_size)

    async def run(self, http: Request, cost: float, work: Callable[[Job], T]) -> T:
        """Do `work` on a thread, until it ends, its deadline passes or its client leaves."""
        engine, seconds = self.translator.engine, self.settings.deadline_seconds
        loop = asyncio.get_running_loop()

        def start(job: Job) -> T:
            job.raise_if_cancelled()
            return work(job)

        with self.admission.place(cost, engine.pace), engine.job() as job:
            late = DeadlinePassed(f"The request took over {seconds:g} s. Send it in parts.")
            deadline = loop.call_later(seconds, job.cancel, late)
            watcher = asyncio.create_task(_cancel_on_disconnect(http, job))
            try:
                return await loop.run_in_executor(self._threads, start, job)
            finally:
                deadline.cancel()
                watcher.cancel()
                job.cancel()  # in case its thread is still waiting


def service_of(http: Request) -> Service:
    service: Service = http.app.state.service
    return service


async def _cancel_on_disconnect(http: Request, job: Job) -> None:
    while (await http.receive())["type"] != "http.disconnect":
        pass
    job.cancel(Cancelled("The client disconnected."))

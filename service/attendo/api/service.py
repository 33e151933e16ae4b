"""The translator as a server runs it: loaded in the background, with a queue and a store."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from starlette.requests import Request

from attendo import metrics, schema
from attendo.api.admission import Admission, Lane, estimate_effort
from attendo.api.housekeeping import Housekeeper
from attendo.api.settings import ServerSettings
from attendo.api.supervision import Supervisor
from attendo.api.threads import Threads
from attendo.core.errors import NotFound, StoreUnavailable, TooLarge, Unavailable
from attendo.engine.job import Job
from attendo.store.accounts import Accounts, Charge
from attendo.store.library import FRESH_SECONDS, StoredLibrary
from attendo.store.opening import Store
from attendo.store.records import Account
from attendo.translator import Translator

T = TypeVar("T")

State = Literal["starting", "ready", "draining", "broken"]

WHY_NOT = {
    "starting": "The models are still loading. Try again shortly.",
    "draining": "The server is shutting down. Try again, on another replica if there is one.",
    "broken": "A worker has died or stalled, so the server is about to exit.",
}

STORING_EFFORT = 500
"""Nominal. What bounds this work is the room for uploads."""

STORE_THREADS = 4
STORE_SECONDS = 60


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.admission = Admission(settings.queue_seconds)
        self.store = Store(
            settings.database, most_bytes=settings.max_stored_bytes, job_hours=settings.job_hours
        )
        self.accounts = Accounts(self.store, settings.api_keys)
        self.library = StoredLibrary(self.store)
        self.housekeeper = Housekeeper(self.store, self.accounts)
        self.draining = False
        self.loaded: Translator | None = None
        self._store_threads = Threads(STORE_THREADS)
        metrics.READY.set_function(lambda: self.state == "ready")

    def load(self) -> Translator:
        self.housekeeper.start()
        translator = Translator(settings=self.settings, library=self.library)
        translator.warm_up()
        metrics.QUEUE_SENTENCES.set_function(lambda: translator.engine.queue.waiting)
        self.loaded = self.housekeeper.translator = translator
        return translator

    @property
    def state(self) -> State:
        if self.draining:
            return "draining"
        if self.loaded is None:
            return "starting"
        return "ready" if all(w.healthy for w in self.loaded.engine.workers) else "broken"

    @property
    def is_quiet(self) -> bool:
        """No bulk work holds memory."""
        bulk = self.admission.requests - self.admission.short.accepted.holds
        return self.loaded is not None and not (bulk or self.housekeeper.has_jobs)

    @property
    def translator(self) -> Translator:
        if (state := self.state) != "ready" or self.loaded is None:
            raise Unavailable(WHY_NOT[state])
        return self.loaded

    async def translate(
        self, http: Request, request: schema.TranslateRequest
    ) -> schema.Translations:
        translator = self.translator
        cost = self.weigh(request.text, translator.beam_size(request))
        with self.charge(http, request.text):
            return await self.run(http, cost, lambda job: translator.run_translate(request, job))

    async def detect(self, http: Request, request: schema.TextRequest) -> schema.Detections:
        translator = self.translator
        cost = self.weigh(request.text) / 50  # no model runs
        return await self.run(http, cost, lambda _: translator.detect(request.text))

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
        return estimate_effort(len("".join(texts).encode()), len(texts), beam_size)

    def charge(self, http: Request, texts: Sequence[str] = ()) -> Charge:
        """To be used in a `with` at once."""
        charge = Charge(self.accounts, account_of(http))
        charge.add(sum(map(len, texts)))
        return charge

    async def run(
        self, http: Request, cost: float, work: Callable[[Job], T], lane: Lane | None = None
    ) -> T:
        """Do `work` on a thread, until it ends, its deadline passes or its client leaves."""
        engine, owner = self.translator.engine, account_of(http).owner
        lane = lane or self.admission.lane_for(cost)
        accepted = self.admission.accept(lane, owner, cost, engine.pace)
        try:
            with engine.job(owner) as job:
                supervisor = Supervisor(http, job, self.settings.deadline_seconds)
                return await supervisor.run(work, lane.turns[owner], lane.threads)
        finally:
            lane.accepted.give_back(owner, accepted)

    async def store_upload(self, http: Request, work: Callable[[Job], T]) -> T:
        """For work that reads or writes a whole file, but runs no model."""
        return await self.run(http, STORING_EFFORT, work, self.admission.storing)

    async def in_store(self, work: Callable[[Store], T]) -> T:
        """For brief work. An outage can hold up only these few threads."""
        future = self._store_threads.run(lambda: work(self.store))
        try:
            return await asyncio.wait_for(future, STORE_SECONDS)
        except TimeoutError:
            raise StoreUnavailable("The database does not answer. Try again shortly.") from None

    async def look_up(self, work: Callable[[Store], T]) -> T:
        """Asking for one thing does not make the default store."""
        if self.store.is_usable and not self.store.exists:
            raise NotFound("Nothing has been stored yet.")
        return await self.in_store(work)

    async def listing(self, work: Callable[[Store], list[T]]) -> list[T]:
        return await self.in_store(work) if self.store.exists else []

    async def change(self, work: Callable[[Store], T]) -> T:
        """Of a glossary or a memory. Once it returns, no replica goes by the old one."""
        result = await self.look_up(work)
        await asyncio.sleep(FRESH_SECONDS)
        return result


def service_of(http: Request) -> Service:
    service: Service = http.app.state.service
    return service


def account_of(http: Request) -> Account:
    """On a route that needs a key."""
    account: Account = http.scope["account"]
    return account

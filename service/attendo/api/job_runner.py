"""Translates one stored job."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import structlog

from attendo import metrics
from attendo.core.errors import AttendoError, Cancelled, StoreUnavailable, Unavailable
from attendo.formats.source import FileRequest
from attendo.store.accounts import Accounts, Charge
from attendo.store.records import Claim, Outcome
from attendo.translator import Translator

if TYPE_CHECKING:
    from attendo.store.jobs import Jobs

log = structlog.get_logger()

RETRY_SECONDS = 1


class JobRunner(threading.Thread):
    def __init__(
        self,
        claim: Claim,
        jobs: "Jobs",
        accounts: Accounts,
        translator: Translator,
        on_end: Callable[[], None],
    ) -> None:
        super().__init__(name="attendo-job", daemon=True)
        self.claim = claim
        self.progress = 0.0
        self.has_ended = False
        self._jobs = jobs
        self._accounts = accounts
        self._account = accounts.of_owner(claim.owner)
        self._translator = translator
        self._on_end = on_end
        self._job = translator.engine.job(claim.owner)
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        self._job.cancel()

    def run(self) -> None:
        """If even this fails, the claim runs out and the job is tried again."""
        try:
            with self._job, Charge(self._accounts, self._account) as charge:
                charge.is_due = False  # the store counts it, together with the result
                self._finish(*self._translate(charge), charge.characters)
        except (Cancelled, Unavailable):
            with suppress(StoreUnavailable):
                self._jobs.release(self.claim)
        finally:
            self.has_ended = True
            self._on_end()

    def _translate(self, charge: Charge) -> tuple[Outcome, bytes]:
        try:
            request = FileRequest.model_validate_json(self.claim.request)
            content = self._jobs.content(self.claim.id)
            result = self._translator.run_file(
                self.claim.name, content, request, self._job, self._advance, on_read=charge.add
            )
        except Exception as error:
            if isinstance(error, StoreUnavailable):
                raise
            self._job.raise_if_cancelled()
            if isinstance(error, AttendoError):
                return Outcome(error=str(error)), b""
            log.error("job failed", job=self.claim.id, exc_info=error)
            return Outcome(error="The server failed. Its log has the cause, by the job's id."), b""
        return Outcome.of(result), result.content

    def _advance(self, share: float) -> None:
        self.progress = share

    def _finish(self, outcome: Outcome, content: bytes, characters: int) -> None:
        """A result waits out an outage."""
        while True:
            try:
                if not self._jobs.finish(self.claim, outcome, content):
                    return
                break
            except StoreUnavailable:
                if self._stopping.wait(RETRY_SECONDS):
                    raise
        self._accounts.sync()
        state, name = "failed" if outcome.error else "done", self._account.name
        metrics.JOBS.labels(state).inc()
        metrics.CHARACTERS.labels(name).inc(0 if outcome.error else characters)
        log.info("job", job=self.claim.id, state=state, key=name)

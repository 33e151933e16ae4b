"""What a server does for its store in the background: keys and usage, jobs, and their expiry."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

import structlog

from attendo.api.job_runner import JobRunner
from attendo.core.errors import StoreUnavailable
from attendo.store.accounts import SYNC_SECONDS, Accounts
from attendo.store.opening import Store
from attendo.translator import Translator

log = structlog.get_logger()

JOBS_AT_ONCE = 2
"""One keeps the workers busy. With two, a short job need not wait for a long one."""

TENDING_SECONDS = 1
CLOSING_SECONDS = 3


class Housekeeper:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store = store
        self._accounts = accounts
        self.translator: Translator | None = None
        """Jobs are taken up once there is one."""
        self._runners: list[JobRunner] = []
        self._closing = threading.Event()
        self._woken = threading.Event()
        self._threads = [
            threading.Thread(target=loop, name="attendo-housekeeper", daemon=True)
            for loop in (self._keep_accounts, self._keep_jobs)
        ]

    def start(self) -> None:
        """A wrong setting ends the server here. An outage does not."""
        if self._store.url and self._store.exists:
            with suppress(StoreUnavailable):
                self._store.open()
        for thread in self._threads:
            thread.start()

    @property
    def has_jobs(self) -> bool:
        return bool(self._runners)

    def wake(self) -> None:
        """A job has been added, or has ended."""
        self._woken.set()

    def hand_back_jobs(self) -> None:
        """For other replicas, or for the next start."""
        self.translator = None
        for runner in self._runners:
            runner.stop()

    def close(self) -> None:
        """Writes the last usage, unless the database keeps it waiting."""
        self._closing.set()
        self.wake()
        end = time.monotonic() + CLOSING_SECONDS
        for thread in [*self._runners, *self._threads]:
            if thread.is_alive():
                thread.join(max(0, end - time.monotonic()))

    def _keep_accounts(self) -> None:
        _surviving(self._accounts.sync)
        while not self._closing.is_set():
            self._closing.wait(SYNC_SECONDS)
            _surviving(self._accounts.sync)

    def _keep_jobs(self) -> None:
        while not self._closing.is_set():
            self._woken.wait(TENDING_SECONDS)
            self._woken.clear()
            if self._accounts.store_state == "ok":
                _surviving(self._tend_jobs)

    def _tend_jobs(self) -> None:
        jobs = self._store.jobs
        self._runners = [runner for runner in self._runners if not runner.has_ended]
        for runner in self._runners:
            if not (self.translator and jobs.renew(runner.claim, runner.progress)):
                runner.stop()
        while (translator := self.translator) and len(self._runners) < JOBS_AT_ONCE:
            if (claim := jobs.claim()) is None:
                break
            runner = JobRunner(claim, jobs, self._accounts, translator, on_end=self.wake)
            runner.start()
            self._runners = [*self._runners, runner]
        jobs.delete_expired()


def _surviving(step: Callable[[], None]) -> None:
    try:
        step()
    except StoreUnavailable:
        pass  # `Accounts.sync` logs an outage once
    except Exception as error:
        log.error("housekeeping failed", exc_info=error)

"""Who may work, and how much. Requests read and count in memory, and a thread keeps that stored."""

import secrets
import threading
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

import structlog

from attendo import metrics
from attendo.core.errors import QuotaSpent, StoreUnavailable
from attendo.store.opening import Store
from attendo.store.records import Account, key_digest, this_month

log = structlog.get_logger()

SYNC_SECONDS = 0.4

ANYONE = Account(owner="", name="")
"""Every caller of a server that has no keys."""

StoreState = Literal["none", "opening", "ok", "failing"]


class Accounts:
    """Safe to share between threads. Only `sync` waits for the database."""

    def __init__(self, store: Store, fixed_keys: Sequence[str] = ()) -> None:
        self._store = store
        self._fixed = {
            key_digest(key): Account(owner=key_digest(f"owner {key}"), name=f"env-{number}")
            for number, key in enumerate(fixed_keys, 1)
        }
        self._by_digest = self._fixed
        self._any_stored: bool | None = None if store.exists else False
        """None for as long as a store is there that could not yet be read."""
        self.store_state: StoreState = "opening" if store.exists else "none"

        self._writer = secrets.token_hex(8)
        self._counted: Counter[tuple[str, str]] = Counter()  # here, by month and owner
        self._written: dict[tuple[str, str], int] = {}
        self._elsewhere: dict[tuple[str, str], int] = {}
        self._reserved: Counter[str] = Counter()
        self._counting = threading.Lock()
        self._syncing = threading.Lock()

    @property
    def locked(self) -> bool:
        return bool(self._fixed) or self._any_stored is not False

    @property
    def can_admit(self) -> bool:
        """Whether there is any caller that it could recognise."""
        return bool(self._fixed) or self._any_stored is not None

    def identify(self, key: str) -> Account | None:
        """By digest, so that the time it takes tells nothing about a key."""
        if not self.locked:
            return ANYONE
        account = self._by_digest.get(key_digest(key))
        if account is None and self._any_stored is None:
            raise StoreUnavailable("The keys cannot be read from the database. Try again shortly.")
        return account

    def of_owner(self, owner: str) -> Account:
        owners = (account for account in self._by_digest.values() if account.owner == owner)
        return next(owners, Account(owner, name=""))

    def used(self, account: Account) -> int:
        place = this_month(), account.owner
        return self._elsewhere.get(place, 0) + self._counted[place]

    def reserve(self, account: Account, characters: int) -> None:
        """Work in progress counts too, so that requests sent together cannot pass the quota."""
        with self._counting:
            if account.quota is not None:
                left = account.quota - self.used(account) - self._reserved[account.owner]
                if characters > left:
                    raise QuotaSpent(
                        f"This needs {characters:,} characters, and the key has {max(0, left):,} "
                        f"left of its {account.quota:,} for the month.",
                        _seconds_to_next_month(),
                    )
            self._reserved[account.owner] += characters

    def settle(self, account: Account, characters: int, *, used: bool) -> None:
        with self._counting:
            self._reserved[account.owner] -= characters
            if used:
                self._counted[this_month(), account.owner] += characters
        if used:
            metrics.CHARACTERS.labels(account.name).inc(characters)

    def sync(self) -> None:
        """In an outage the keys stay as they were, and usage waits in memory."""
        if not self._store.exists:
            return
        with self._syncing:
            if self.store_state == "none":
                self.store_state, self._any_stored = "opening", None
            try:
                self._read_keys()
                self._exchange_usage()
            except Exception as error:
                if self.store_state != "failing":
                    log.error("store failing", cause=str(error.__cause__ or error))
                self.store_state = "failing"
            else:
                if self.store_state != "ok":
                    log.info("store ok")
                self.store_state = "ok"
            metrics.STORE_FAILING.set(self.store_state == "failing")

    def _read_keys(self) -> None:
        stored = self._store.keys.all()
        self._by_digest = {k.digest: k.account for k in stored if not k.revoked} | self._fixed
        self._any_stored = bool(stored or self._any_stored)

    def _exchange_usage(self) -> None:
        keys, month = self._store.keys, this_month()
        with self._counting:
            changed = dict(self._counted.items() - self._written.items())
        if changed:
            keys.record(self._writer, changed)
            self._written |= changed
        others = keys.used(month, but_by=self._writer)
        self._elsewhere = {(month, owner): characters for owner, characters in others.items()}


class Charge:
    """The characters of one piece of work. They count as used unless it fails."""

    def __init__(self, accounts: Accounts, account: Account) -> None:
        self._accounts = accounts
        self._account = account
        self.characters = 0
        self.is_due: bool | None = None
        """Set if the work's success is not what decides."""

    def add(self, characters: int) -> None:
        self._accounts.reserve(self._account, characters)
        self.characters += characters

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        used = failure is None if self.is_due is None else self.is_due
        self._accounts.settle(self._account, self.characters, used=used)


def _seconds_to_next_month() -> int:
    now = datetime.now(UTC)
    start = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return int(((start + timedelta(days=32)).replace(day=1) - now).total_seconds()) + 1

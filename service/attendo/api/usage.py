"""What a key has used."""

import asyncio
from contextlib import suppress

from starlette.requests import Request

from attendo import schema
from attendo.api.service import account_of, service_of
from attendo.store.records import this_month

PATIENCE_SECONDS = 2


class Usage(schema.Result):
    key: str
    """Its name. Empty on a server that has no keys."""
    month: str
    """In UTC."""
    characters: int
    quota: int | None
    """Characters in a month."""


async def read_usage(http: Request) -> Usage:
    """With what other replicas have counted, as far as the database can say."""
    service, account = service_of(http), account_of(http)
    if service.accounts.store_state == "ok":
        with suppress(TimeoutError):
            syncing = service.in_store(lambda _: service.accounts.sync())
            await asyncio.wait_for(syncing, PATIENCE_SECONDS)
    used = service.accounts.used(account)
    return Usage(key=account.name, month=this_month(), characters=used, quota=account.quota)

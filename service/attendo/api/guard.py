"""What stands before every route that does work: the key, and the limit on the body's size."""

import hmac
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message

from attendo.api.problems import diagnose
from attendo.api.service import service_of
from attendo.api.settings import ServerSettings
from attendo.core.errors import Cancelled, TooLarge, Unauthorized


class GuardedRoute(APIRoute):
    """An imitated protocol has a subclass, which knows where its key goes and how it fails."""

    needs_key = True
    key_advice = "Send a valid key in the header 'Authorization: Bearer KEY'."

    def body_limit(self, settings: ServerSettings) -> int:
        return settings.max_body_bytes

    async def key(self, http: Request) -> str:
        """The scheme before it is of no account."""
        return http.headers.get("authorization", "").rpartition(" ")[2]

    def refuse(self, error: Exception) -> Response:
        return diagnose(error).respond()

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(http: Request) -> Response:
            settings = service_of(http).settings
            try:
                http = _limited(http, self.body_limit(settings))
                locked = self.needs_key and settings.api_keys
                if locked and not _is_among(await self.key(http), settings.api_keys):
                    raise Unauthorized(self.key_advice)
                return await handle(http)
            except ClientDisconnect:
                return self.refuse(Cancelled("The client disconnected."))
            except Exception as error:
                return self.refuse(error)

        return guarded


def _is_among(key: str, keys: list[str]) -> bool:
    given = key.encode(errors="replace")
    return sum(hmac.compare_digest(given, known.encode()) for known in keys) > 0


def _limited(http: Request, limit: int) -> Request:
    """Starlette's own limit answers in plain text, and does not say what the limit is."""

    def check(size: int) -> None:
        if size > limit:
            raise TooLarge(f"The body is over the limit of {limit:,} bytes. Send it in parts.")

    check(int(http.headers.get("content-length", 0)))
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await http.receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    return Request(http.scope, receive)

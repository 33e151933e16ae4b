"""Reads a request's body within limits on its size, its structure, and all bodies together."""

import asyncio
import json
import re
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote_to_bytes

from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from attendo.api.admission import Pool
from attendo.core.errors import InvalidRequest, Overloaded, TooLarge, explain

M = TypeVar("M", bound=BaseModel)

SMALL_BODY = 2**16
"""Needs no permit, since a connection's own buffer holds as much."""

RETRY_SECONDS = 2

_STRETCH = re.compile(rb".{1,10000}[^%]*", re.DOTALL)
"""Ends before a `%`, so never inside an escape such as `%41`."""


class BodyLimits(NamedTuple):
    size: int
    values: int
    """In JSON, or fields in a form. Each may become an object, and then an error about it."""
    pool: Pool
    pool_size: int


class LimitedRequest(Request):
    """Starlette's own limit answers in plain text, and does not say what the limit is."""

    def __init__(self, http: Request, limits: BodyLimits) -> None:
        super().__init__(http.scope, self._receive_within_limits)
        self._source, self._limits = http.receive, limits
        self._declared = int(self.headers.get("content-length", 0))
        self._received = 0
        self._permit: tuple[str, int] | None = None

    @property
    def has_json(self) -> bool:
        kind = self.headers.get("content-type", "").partition(";")[0].strip().lower()
        return kind.endswith(("/json", "+json"))

    async def json(self) -> Any:
        body = await self.body()
        if len(body) > self._limits.values:
            self._check_values(count_json_values(body))
        try:
            return json.loads(body.decode().removeprefix("\ufeff"))
        except UnicodeDecodeError:
            raise HTTPException(400, "The body is not valid UTF-8.") from None
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, f"The body is not valid JSON: {error}.") from None

    async def form(self, **_: Any) -> FormData:  # type: ignore[override]
        form = await super().form(max_fields=self._limits.values, max_part_size=self._limits.size)
        names = [name for name, value in form.multi_items() if isinstance(value, UploadFile)]
        if len(names) > len(set(names)):
            raise InvalidRequest("The form has several files in one field. Send one at a time.")
        return form

    async def fields(self) -> list[tuple[str, Any]]:
        """Of a form in either encoding."""
        if not self.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
            return (await self.form()).multi_items()
        body = await self.body()
        self._check_values(body.count(b"&"))
        if len(body) <= SMALL_BODY:
            return parse_form(body)
        return await asyncio.to_thread(parse_form, body)  # escapes take 0.2 s for a megabyte

    def give_back_permit(self) -> None:
        if self._permit:
            self._limits.pool.give_back(*self._permit)
            self._permit = None

    async def _receive_within_limits(self) -> Message:
        if self._declared and not self._received:
            self._admit(self._declared)
        message = await self._source()
        self._received += len(message.get("body", b""))
        if self._received > self._declared:  # in chunks, of an unknown number
            self._admit(self._received)
        return message

    def _admit(self, size: int) -> None:
        limit, _, pool, pool_size = self._limits
        if size > limit:
            raise TooLarge(f"The body is over the limit of {limit:,} bytes. Send it in parts.")
        if size > SMALL_BODY:
            self.give_back_permit()
            owner = account.owner if (account := self.scope.get("account")) else ""
            if not pool.take(owner, size, pool_size):
                raise Overloaded(
                    f"Too much is being uploaded at once. Try again in {RETRY_SECONDS} s.",
                    RETRY_SECONDS,
                )
            self._permit = owner, size

    def _check_values(self, count: int) -> None:
        if count > self._limits.values:
            raise TooLarge(
                f"The body has over {self._limits.values:,} values. Send it in parts, and store "
                "a glossary that is this long."
            )


def count_json_values(body: bytes) -> int:
    """Without building any: every value but the first follows a comma or an opening bracket."""
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    outside_strings = b"".join(unescaped.split(b'"')[::2])
    return sum(map(outside_strings.count, b",[{"))


def validate(kind: type[M], fields: object) -> M:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InvalidRequest(explain(error.errors(include_url=False))) from error


def parse_form(body: bytes) -> list[tuple[str, Any]]:
    fields = (field.partition(b"=") for field in body.replace(b"+", b" ").split(b"&") if field)
    try:
        return [(_unquote(name), _unquote(value)) for name, _, value in fields]
    except UnicodeDecodeError:
        raise HTTPException(400, "The body is not valid UTF-8.") from None


def _unquote(value: bytes) -> str:
    """A stretch at a time, since urllib takes 200 bytes for each escape."""
    return b"".join(map(unquote_to_bytes, _STRETCH.findall(value))).decode()

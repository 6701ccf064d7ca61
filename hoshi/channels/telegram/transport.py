"""HTTP for the Bot API, with each failure sorted by whether the call can have been delivered."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx
from telegram.error import TelegramError
from telegram.request import HTTPXRequest

from hoshi.core.errors import ChatMoved, NotSent, OutcomeUnknown, Rejected, SendError
from hoshi.core.ports import ON_LEAVING

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_ON_EVERY_SERVER = ("getMe", "getUpdates", "sendMessage")


class BadToken(NotSent):
    """Telegram does not know the token. What waits to be sent can still go once it is replaced."""


class Conflict(NotSent):
    """A webhook or another poller is taking the updates."""


class _ErrorResponse(TelegramError):
    """The library's own exceptions drop the status, and some of them quote the token."""

    def __init__(self, method: str, status: int, body: bytes) -> None:
        try:
            details = dict(json.loads(body))
        except (TypeError, ValueError):  # a proxy's error page
            details = {}
        super().__init__(f"{status} {details.get('description', 'from Telegram')}")
        self.method, self.status = method, status
        self.parameters: dict[str, Any] = details.get("parameters") or {}


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


async def _announce_leaving(request: httpx.Request) -> None:
    leaving = ON_LEAVING.get()
    ON_LEAVING.set(None)  # tasks that are started from here on must not inherit it

    async def trace(step: str, details: object) -> None:
        if leaving and step.endswith("send_request_body.started"):
            leaving()

    request.extensions["trace"] = trace


class Transport(HTTPXRequest):
    def __init__(self) -> None:
        # Below this level they log addresses, which hold the token, and the text of messages.
        for library in ("httpx", "telegram"):
            logging.getLogger(library).setLevel(logging.WARNING)
        # A send that times out may be doubled, so a slow answer is given time.
        super().__init__(
            connect_timeout=10,
            read_timeout=30,
            write_timeout=30,
            media_write_timeout=60,
            httpx_kwargs={"verify": _certificates(), "event_hooks": {"request": [_announce_leaving]}},
        )

    async def do_request(self, url: str, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        status, body = await super().do_request(url, *args, **kwargs)
        if status != 200:
            raise _ErrorResponse(url.rpartition("/")[2], status, body)
        return status, body


@contextmanager
def send_errors(token: str) -> Iterator[None]:
    """Turn the failure of a Bot API call into a `SendError` that does not hold the token."""
    try:
        yield
    except TelegramError as error:
        raise _sorted(error, error.message.replace(token, "<token>")) from None
    except (AttributeError, KeyError, TypeError):  # how the library fails on JSON of the wrong shape
        raise OutcomeUnknown("The answer was not the Bot API's") from None


def _sorted(error: TelegramError, cause: str) -> SendError:
    if not isinstance(error, _ErrorResponse):
        return NotSent(cause) if isinstance(error.__cause__, _NEVER_LEFT) else OutcomeUnknown(cause)
    if address := error.parameters.get("migrate_to_chat_id"):
        return ChatMoved(address)
    match error.status:
        case 401:
            return BadToken(cause)
        case 404 if error.method in _ON_EVERY_SERVER:  # any other may just be a method that this one lacks
            return BadToken(cause)
        case 409:
            return Conflict(cause)
        case 504:  # the gateway gave up waiting, but the server behind it may have gone on
            return OutcomeUnknown(cause)
        case status if status == 429 or status >= 500:
            return NotSent(cause, error.parameters.get("retry_after"))
        case _:
            return Rejected(cause)

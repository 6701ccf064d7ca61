"""Subscribed calendars, which are only read, and kept in memory for a few minutes."""

import asyncio
import logging
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from urllib.parse import urlsplit

import httpx

from hoshi.core.errors import Refused
from hoshi.core.ports import Clock
from hoshi.store.calendar import Event
from hoshi.tools.calendar.loading import load

MOST_BYTES = 5_000_000
MOST_EVENTS = 5000
SECONDS = 15
KEEP = timedelta(minutes=5)
KEEP_FAILURE = timedelta(seconds=30)

log = logging.getLogger(__name__)


def secure(address: str) -> str:
    """The address as it will be asked for. Plain HTTP would show its secret, except on this machine."""
    address = re.sub(r"^webcals?://", "https://", address, flags=re.IGNORECASE)
    try:
        parts = urlsplit(address)
    except ValueError:
        raise Refused("calendar.bad_address") from None
    local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not (local or (parts.scheme == "https" and parts.hostname)):
        raise Refused("calendar.bad_address")
    return address


@dataclass(frozen=True, slots=True)
class Copy:
    until: datetime
    name: str = ""
    events: tuple[Event, ...] = ()
    fingerprint: int = 0
    skipped: int = 0
    failure: Refused | None = None  # the events are then those last seen


class Feeds:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._copies: dict[str, Copy] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, address: str) -> Copy:
        async with self._locks[address]:
            now = self._clock.now()
            copy = self._copies.get(address) or Copy(now)
            if copy.until <= now:
                try:
                    copy = await _read(await _download(address), copy, now)
                except Refused as failure:
                    log.warning("A calendar feed could not be read (%s)", failure.key)
                    copy = replace(copy, until=self._clock.now() + KEEP_FAILURE, failure=failure)
                self._copies[address] = copy
            return copy

    def forget(self, address: str) -> None:
        self._copies.pop(address, None)


async def _read(data: bytes, last: Copy, now: datetime) -> Copy:
    # Google stamps every event with the time of the download.
    fingerprint = await asyncio.to_thread(lambda: hash(re.sub(rb"\nDTSTAMP:.*", b"", data)))
    if fingerprint == last.fingerprint and last.events:
        return replace(last, until=now + KEEP, failure=None)
    await load("ics")
    from hoshi.tools.calendar import ics

    contents = await asyncio.to_thread(ics.read, data, now, most=MOST_EVENTS)
    return Copy(now + KEEP, contents.name, tuple(contents.events), fingerprint, contents.skipped)


async def _download(address: str) -> bytes:
    async def check(request: httpx.Request) -> None:  # of each redirect too
        if urlsplit(address).scheme == "https" and request.url.scheme != "https":
            raise Refused("calendar.bad_address")

    for library in ("httpx", "httpcore"):  # they log addresses
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # Making a client reads every root certificate.
    client = await asyncio.to_thread(
        httpx.AsyncClient, follow_redirects=True, timeout=SECONDS, event_hooks={"request": [check]}
    )
    data = bytearray()
    try:
        async with asyncio.timeout(SECONDS), client, client.stream("GET", address) as response:
            response.raise_for_status()
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > MOST_BYTES:
                    raise Refused("calendar.feed_too_large", megabytes=MOST_BYTES // 1_000_000)
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ValueError):
        raise Refused("calendar.unreachable") from None
    return bytes(data)

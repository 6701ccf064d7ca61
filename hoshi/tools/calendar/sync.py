"""Keeping a chat and its CalDAV calendar alike. The server is always read before it is written to."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from uuid import uuid4

from hoshi.core.chats import Place
from hoshi.core.errors import Refused
from hoshi.core.posts import Post
from hoshi.core.words import clip
from hoshi.house import House
from hoshi.store.calendar import Connection
from hoshi.tools.calendar.loading import load
from hoshi.tools.calendar.mirror import Mirror, Unsent
from hoshi.tools.calendar.todos import Task

if TYPE_CHECKING:
    from hoshi.tools.calendar.server import Server

EVERY = timedelta(minutes=5)
FRESH = timedelta(seconds=30)
SECONDS_TO_REFRESH = 20
BATCH = 50


@asynccontextmanager
async def opened(address: str, user: str, password: str) -> AsyncIterator["Server"]:
    await load("server")
    from hoshi.tools.calendar.server import Server

    server = await asyncio.to_thread(Server, address, user, password)
    try:
        yield server
    finally:
        await asyncio.to_thread(server.close)


class Sync:
    def __init__(self, house: House) -> None:
        self._house = house
        self._connections = house.store.calendar.connections
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._read_at: dict[int, datetime] = {}

    async def run_due(self, now: datetime) -> None:
        connection = self._connections.first_due(now)
        if connection is None:
            return
        # First, so that a change made during this sync brings on another.
        with self._house.store.atomic():
            self._connections.set(connection.id, due=now + EVERY)
        async with self._locks[connection.id]:
            with suppress(Refused):
                async with opened(connection.address, connection.user, connection.password) as server:
                    await self._pull(connection, server)
                    for unsent in self._mirror(connection).unsent():
                        await self._push(connection, server, unsent)
            with suppress(Refused), self._house.store.atomic():
                self._report(connection)

    async def refresh(self, connection: Connection) -> bool:
        """Whether the chat now has everything that the server holds."""
        try:
            async with asyncio.timeout(SECONDS_TO_REFRESH), self._locks[connection.id]:
                read_at = self._read_at.get(connection.id)
                if read_at is None or self._house.clock.now() - read_at >= FRESH:
                    async with opened(connection.address, connection.user, connection.password) as server:
                        await self._pull(connection, server)
        except (Refused, TimeoutError):
            return False
        return not self._house.store.calendar.links.count(connection=connection.id, unreadable=True)

    async def disconnect(self, connection: Connection) -> None:
        async with self._locks[connection.id]:
            with self._house.store.atomic():
                self._mirror(connection).release()

    def _mirror(self, connection: Connection) -> Mirror:
        """Asked for again after each wait, in which the connection or its chat may have gone."""
        if not self._connections.count(id=connection.id):
            raise Refused("core.gone")
        words = self._house.words(self._house.store.chats[connection.chat])
        return Mirror(self._house.store, connection, words("lists.to_do"))

    def _now(self, connection: Connection) -> datetime:
        chat = self._house.store.chats.get(connection.chat)
        return self._house.clock.now().astimezone(self._house.zone(chat) if chat else None)

    async def _pull(self, connection: Connection, server: "Server") -> None:
        self._read_at.pop(connection.id, None)
        etags = await asyncio.to_thread(server.etags)
        known = self._house.store.calendar.links.etags(connection.id)
        changed = [href for href, etag in etags.items() if not etag or known.get(href) != etag]
        for start in range(0, len(changed), BATCH):
            batch = await asyncio.to_thread(
                server.fetch, changed[start : start + BATCH], self._now(connection)
            )
            with self._house.store.atomic():
                mirror = self._mirror(connection)
                overridden = [remote.content for remote in batch if mirror.take(remote, etags[remote.href])]
                if overridden:
                    self._tell(connection, "calendar.overridden", (one.title for one in overridden if one))
        with self._house.store.atomic():
            mirror = self._mirror(connection)
            for href in known.keys() - etags.keys():
                for link in self._house.store.calendar.links.where(connection=connection.id, href=href):
                    mirror.drop(link)
        self._read_at[connection.id] = self._house.clock.now()

    async def _push(self, connection: Connection, server: "Server", unsent: Unsent) -> None:
        link, content = unsent.link, unsent.content
        if content is None:
            if await asyncio.to_thread(server.delete, link):
                self._house.store.calendar.links.delete(link.id)
            return
        # Noted first: if the answer is lost, the next sync knows this write when it sees it.
        href = link.href or server.href_for(str(uuid4()))
        link = self._mirror(connection).save(link, href=href, sent=content.digest)
        if stored := await asyncio.to_thread(server.put, link, content, self._now(connection)):
            etag, ical = stored
            self._house.store.calendar.links.set(
                link.id,
                etag=etag,
                agreed=content.digest,
                sent=None,
                ical=ical if isinstance(content, Task) else "",
            )

    def _report(self, connection: Connection) -> None:
        """Each change that has not reached the server is named once, and so is the end of the trouble."""
        mirror = self._mirror(connection)
        connection = self._connections[connection.id]
        if connection.due and connection.due <= self._house.clock.now():
            return  # something changed meanwhile, and the sync that follows at once will tell
        unsent = {one.link.uid: one.link.title for one in mirror.unsent()}
        if news := [title for uid, title in unsent.items() if uid not in connection.unsaved]:
            self._tell(connection, "calendar.unsaved", news)
        elif connection.unsaved and not unsent and connection.id in self._read_at:
            self._tell(connection, "calendar.caught_up", ())
        if tuple(unsent) != connection.unsaved:
            self._connections.set(connection.id, unsaved=tuple(unsent))

    def _tell(self, connection: Connection, key: str, titles: Iterable[str]) -> None:
        words = self._house.words(self._house.store.chats[connection.chat])
        text = words(key, name=connection.name, titles=clip(", ".join(titles), 300))
        self._house.post(Place(connection.chat), Post(text))

"""All of a chat's calendars, read as one."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from hoshi.core.chats import Chat
from hoshi.house import House
from hoshi.store.calendar import Connection, Event, Kind
from hoshi.tools.calendar.feeds import Feeds
from hoshi.tools.calendar.loading import load
from hoshi.tools.calendar.occurrences import Agenda
from hoshi.tools.calendar.sync import Sync


class Diary:
    def __init__(self, house: House) -> None:
        self.house = house
        self.feeds = Feeds(house.clock)
        self.sync = Sync(house)

    async def agenda(self, chat: Chat, start: datetime, end: datetime) -> Agenda:
        connections = self.house.store.calendar.connections.where(chat=chat.id)
        sources = await asyncio.gather(*map(self._consult, connections))
        failed = [one.name for one, (_, whole) in zip(connections, sources, strict=True) if not whole]
        events = self.house.store.calendar.events.around(chat.id, start, end)
        events += [event for feed, _ in sources for event in feed if event.may_fall_in(start, end)]
        agenda = await self.expand(chat, events, start, end)
        return Agenda(agenda.occurrences, (*failed, *agenda.failed))

    async def expand(self, chat: Chat, events: Sequence[Event], start: datetime, end: datetime) -> Agenda:
        if not events:
            return Agenda()
        await load("ics")
        from hoshi.tools.calendar import ics

        found, whole = await asyncio.to_thread(ics.occurrences, events, start, end, self.house.zone(chat))
        # An event that was added here and also to a subscribed calendar shows once, as Hoshi's own.
        once = {(one.title.casefold(), one.span): one for one in found if not one.event}
        own = [one for one in found if one.event]
        for one in own:
            once.pop((one.title.casefold(), one.span), None)
        ordered = sorted([*own, *once.values()], key=lambda one: (one.span.start, not one.span.all_day))
        return Agenda(tuple(ordered), () if whole else (self.house.settings.name,))

    async def _consult(self, connection: Connection) -> tuple[Sequence[Event], bool]:
        """The events that are not in the store, and whether the whole calendar was read."""
        if connection.kind is Kind.CALDAV:
            return (), await self.sync.refresh(connection)
        copy = await self.feeds.get(connection.address)
        return copy.events, not (copy.failure or copy.skipped)


@lru_cache(maxsize=1)
def diary_of(house: House) -> Diary:
    """The tools, the brief and the weekly message share one, with its locks and its copies of feeds."""
    return Diary(house)

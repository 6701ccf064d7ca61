"""The family's calendar: built in, and optionally joined to feeds and a CalDAV server."""

from datetime import datetime

from hoshi.core.chats import Chat
from hoshi.house import House
from hoshi.house.features import Chore, Effect, Feature, Tool
from hoshi.tools.calendar.connecting import Connecting
from hoshi.tools.calendar.diary import diary_of
from hoshi.tools.calendar.occurrences import Agenda
from hoshi.tools.calendar.reading import Reading
from hoshi.tools.calendar.writing import Writing


def feature(house: House) -> Feature:
    diary = diary_of(house)
    reading, writing = Reading(diary), Writing(diary)
    return Feature(
        tools=[
            Tool(reading.agenda),
            Tool(writing.add_event, Effect.WRITE, writing.preview_add, writing.prepare_add),
            Tool(writing.change_event, Effect.WRITE, writing.preview_change, writing.prepare_change),
            Tool(writing.import_calendar, Effect.WRITE, writing.preview_import, writing.prepare_import),
        ],
        commands={"agenda": reading.command, "calendar": Connecting(diary).command},
        buttons={"ics": reading.send_file},
        chores=[Chore(house.store.calendar.connections.next_due, diary.sync.run_due)],
    )


async def coming(house: House, chat: Chat, start: datetime, end: datetime) -> Agenda:
    """A chat's events from all its calendars. A period is free only if the result is also `complete`."""
    return await diary_of(house).agenda(chat, start, end)

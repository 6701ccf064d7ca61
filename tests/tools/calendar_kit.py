"""A family with a real store, for tests of the calendar, the brief and MCP."""

import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from wsgiref.simple_server import WSGIRequestHandler, make_server
from zoneinfo import ZoneInfo

import pytest

from hoshi.config import Settings
from hoshi.core.chats import Chat, Media, MediaKind, Message, Person
from hoshi.core.errors import Refused
from hoshi.house import House, toolbox
from hoshi.store import Store
from hoshi.store.mail import Deed
from hoshi.tools import calendar

BEN = Person(id=1, name="Ben", language="en")
MARISOL = Person(id=2, name="Marisol", language="es")


class Family:
    """Also the clock and the channel. It starts on Monday 1 March 2027, at 10:00 in Chicago."""

    def __init__(self, home, zone="America/Chicago"):
        self.time = datetime(2027, 3, 1, 16, tzinfo=UTC)
        self.files = {}
        self.store = Store()
        self.events = self.store.calendar.events
        self.house = House(Settings(home=home, zone=ZoneInfo(zone), owner_id=BEN.id), self.store, self, self)
        self.group = self.store.chats.add(Chat(address=-100, title="Casa Ruiz", approved=True))
        for person in (BEN, MARISOL):
            self.store.people.add(person)
            self.store.people.join(self.group.id, person.id)
        self.private = self.house.private_chat(BEN.id)
        self.feature = calendar.feature(self.house)

    def now(self):
        return self.time

    def wait(self, **delay):
        self.time += timedelta(**delay)

    async def download(self, media):
        return self.files[media.file_id]

    def say(self, chat=None, person=BEN, media=None):
        chat = chat or self.group
        message = Message(
            chat=chat.id, sender=person.id, name=person.name, text="", at=self.time, media=media
        )
        return self.house.scope(self.store.messages.add(message))

    def tool(self, name):
        return next(tool for tool in self.feature.tools if toolbox.name_of(tool) == name)

    async def call(self, name, chat=None, person=BEN, **arguments):
        tool = self.tool(name)
        return await toolbox.call(self.house, tool, self.say(chat, person), toolbox.checked(tool, arguments))

    async def add(self, title, start, **more):
        return await self.call("add_event", title=title, start=start, **more)

    async def send_file(self, data):
        name = str(len(self.files))
        self.files[name] = data.encode() if isinstance(data, str) else data
        scope = self.say(media=Media(MediaKind.DOCUMENT, name, "dates.ics", size=len(data)))
        return await self.call("import_calendar", message=scope.message.id)

    async def command(self, name, text="", chat=None, person=BEN):
        return await self.feature.commands[name](self.say(chat, person), text)

    async def days(self, first, last):
        """Each occurrence from the first day to the last, as "03-06 17:00 Title"."""
        zone = self.house.zone(self.group)
        start, end = (datetime.fromisoformat(day).replace(tzinfo=zone) for day in (first, last))
        agenda = await calendar.coming(self.house, self.group, start, end + timedelta(days=1))
        assert agenda.complete
        return [
            f"{one.span.start:{'%m-%d' if one.span.all_day else '%m-%d %H:%M'}} {one.title}"
            for one in agenda.occurrences
        ]

    def undo(self, result):
        with self.store.atomic():
            assert self.store.changes.undo(self.store.changes[result.receipts[-1].change])

    async def chores(self, feature=None):
        for chore in (feature or self.feature).chores:
            for _ in range(10):
                if (due := chore.next_due()) is None or due > self.time:
                    break
                await chore.run(self.time)
            else:
                raise AssertionError("a chore never settles")

    def posts(self):
        return [parcel.post for parcel in self.store.outbox.where(deed=Deed.SEND)]

    def removed(self):
        return self.store.outbox.count(deed=Deed.DELETE)


@contextmanager
def refused(key):
    with pytest.raises(Refused) as raised:
        yield raised
    assert raised.value.key == key


def ics(*events, head=""):
    """Each event is its lines, joined by " | "."""
    body = "".join(f"BEGIN:VEVENT\n{event.replace(' | ', chr(10))}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\n{head}{body}END:VCALENDAR\n"


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(application):
    """The address of a WSGI application on loopback."""
    with make_server("127.0.0.1", 0, application, handler_class=_Quiet) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()

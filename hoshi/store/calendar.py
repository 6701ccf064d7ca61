"""Events, the outside calendars that a chat is connected to, and what was last agreed with those."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from enum import StrEnum

from hoshi.store.database import Database
from hoshi.store.table import Table

# An all-day event begins at a different instant in every zone.
ZONE_MARGIN = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Span:
    """`end` is not included. Times without a zone, as all-day ones are, follow the reader's clock."""

    start: datetime
    end: datetime
    all_day: bool = False

    def local(self, zone: tzinfo) -> "Span":
        start, end = (
            moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
            for moment in (self.start, self.end)
        )
        return Span(start, end, self.all_day)


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One event, or one series with its exceptions. The fields after `ical` are all derived from it."""

    id: int = 0
    chat: int = 0
    person: int = 0  # 0 when it came from a connected calendar
    ical: str
    uid: str
    digest: str  # of what people see, so that it survives being rewritten by a server
    title: str
    place: str
    span: Span  # of the first occurrence
    rule: str  # an RRULE
    repeats: bool
    cancelled: bool  # by its organiser; it is kept so that a CalDAV server is not told to delete it
    first: datetime
    last: datetime | None  # None when no end is known

    def may_fall_in(self, start: datetime, end: datetime) -> bool:
        return self.first < end + ZONE_MARGIN and (self.last is None or self.last > start - ZONE_MARGIN)


class Events(Table[Event]):
    name = "events"
    record = Event

    def around(self, chat: int, start: datetime, end: datetime) -> list[Event]:
        """Those that `may_fall_in` the period."""
        bounds = (end + ZONE_MARGIN).timestamp(), (start - ZONE_MARGIN).timestamp()
        return self._select("chat = ? AND first < ? AND (last IS NULL OR last > ?)", chat, *bounds)

    def digests(self, chat: int) -> dict[str, str]:
        return dict(self.db.run("SELECT uid, digest FROM events WHERE chat = ?", chat))


class Kind(StrEnum):
    FEED = "feed"
    CALDAV = "caldav"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Connection:
    """The address is as secret as the password: a feed's is all that guards it."""

    id: int = 0
    chat: int
    person: int
    kind: Kind
    name: str
    address: str
    user: str = ""
    password: str = ""
    tasks: bool = False  # the calendar also holds to-dos
    due: datetime | None = None  # of the next sync; triggers bring it forward on every local change
    unsaved: tuple[str, ...] = ()  # UIDs of the changes that the chat knows to be still unsent


class Connections(Table[Connection]):
    name = "connections"
    record = Connection

    def next_due(self) -> datetime | None:
        return self._earliest("due")

    def first_due(self, now: datetime) -> Connection | None:
        return self._first("due <= ? ORDER BY due", now.timestamp())


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """An event or to-do as a CalDAV server last held it. Undo leaves links alone, so a sync sees it."""

    id: int = 0
    chat: int
    person: int = 0  # forgetting them drops the link with their event, so the server's copy is kept
    connection: int
    uid: str
    href: str
    title: str = ""
    etag: str = ""
    agreed: str | None = None  # the digest that both sides had
    sent: str | None = None  # the digest of a write that may have arrived
    item: int | None = None  # set for a to-do
    ical: str = ""  # a to-do's own text, which holds more than Hoshi keeps
    unreadable: bool = False


class Links(Table[Link]):
    name = "links"
    record = Link

    def etags(self, connection: int) -> dict[str, str]:
        return dict(self.db.run("SELECT href, etag FROM links WHERE connection = ?", connection))

    def unlinked_todos(self, chat: int) -> list[int]:
        sql = """SELECT id FROM items WHERE chat = ? AND NOT done AND coalesce(assignee, due) IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM links WHERE item = items.id)"""
        return [item for (item,) in self.db.run(sql, chat)]


class Calendar:
    def __init__(self, db: Database) -> None:
        self.events = Events(db)
        self.connections = Connections(db)
        self.links = Links(db)

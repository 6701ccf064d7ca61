"""Reminders, and each time that one has fired."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, takewhile

from hoshi.store.table import Table
from scheduler.repeats import Schedule


@dataclass(frozen=True, slots=True, kw_only=True)
class Reminder:
    id: int = 0
    chat: int
    person: int
    topic: int = 0
    text: str
    schedule: Schedule
    due: datetime | None  # None once it has fired for the last time; it can still be moved
    own_zone: bool = False  # it was set for another zone, and so does not follow the chat's
    nag: bool = False
    command: int | None = None  # the message whose edit moves it


class Reminders(Table[Reminder]):
    name = "reminders"
    record = Reminder

    def next_due(self) -> datetime | None:
        return self._earliest("due")

    def first_due(self, now: datetime) -> Reminder | None:
        return self._first("due <= ? ORDER BY due, id", now.timestamp())

    def pending(self, chat: int, limit: int = -1, skip: int = 0) -> list[Reminder]:
        """Soonest first."""
        return self._select(
            "chat = ? AND due IS NOT NULL ORDER BY due, id LIMIT ? OFFSET ?", chat, limit, skip
        )

    def count_pending(self, chat: int) -> int:
        return int(self.db.value("SELECT count(*) FROM reminders WHERE chat = ? AND due IS NOT NULL", chat))

    def near(self, chat: int, due: datetime, margin: timedelta) -> list[Reminder]:
        clause = "chat = ? AND due BETWEEN ? AND ? ORDER BY id"
        return self._select(clause, chat, (due - margin).timestamp(), (due + margin).timestamp())

    def left_behind(self, chat: int, zone: str) -> list[Reminder]:
        """Those that repeat by the chat's wall clock, and were set when it had another zone."""
        return self._select(
            """chat = ? AND due IS NOT NULL AND NOT own_zone AND json_extract(schedule, '$.zone') != ?
            AND json_array_length(schedule, '$.repeat.times')""",
            chat,
            zone,
        )

    def upcoming(
        self, chat: int, start: datetime, end: datetime, *, limit: int = 100, each: int = 7
    ) -> list[tuple[datetime, Reminder]]:
        """What will fire from `start` until before `end`, in order.

        It takes the `limit` soonest reminders, and at most `each` times of one.
        """
        found = []
        for reminder in self._select(
            "chat = ? AND due < ? ORDER BY due LIMIT ?", chat, end.timestamp(), limit
        ):
            times = reminder.schedule.since(max(start, reminder.due or start))
            found += [(at, reminder) for at in islice(takewhile(lambda at: at < end, times), each)]
        return sorted(found, key=lambda pair: (pair[0], pair[1].id))

    def prune(self, before: datetime) -> None:
        """Drop the firings before that time, and the spent reminders that have no later one."""
        self.db.run("DELETE FROM firings WHERE at < ? AND again IS NULL", before.timestamp())
        self.db.run("DELETE FROM reminders WHERE due IS NULL AND id NOT IN (SELECT reminder FROM firings)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Firing:
    """One occurrence. Done, Snooze and nagging belong to it, and so leave the next one alone."""

    id: int = 0
    chat: int
    person: int
    reminder: int
    at: datetime
    message: int = 0  # its latest post
    done: bool = False
    again: datetime | None = None
    snoozed: bool = False  # `again` was asked for, and is not a nag
    nags: int = 0


class Firings(Table[Firing]):
    name = "firings"
    record = Firing

    def between(self, chat: int, start: datetime, end: datetime) -> list[Firing]:
        clause = "chat = ? AND at > ? AND at <= ? ORDER BY at, id"
        return self._select(clause, chat, start.timestamp(), end.timestamp())

    def next_due(self) -> datetime | None:
        return self._earliest("again")

    def first_due(self, now: datetime) -> Firing | None:
        return self._first("again <= ? ORDER BY again, id", now.timestamp())

    def returning(self, reminder: int) -> list[Firing]:
        return self._select("reminder = ? AND again IS NOT NULL", reminder)

    def returning_in(self, chat: int) -> list[Firing]:
        """Those that will be posted again, soonest first."""
        clause = "again IS NOT NULL AND +chat = ? AND reminder IN (SELECT id FROM reminders) ORDER BY again"
        return self._select(clause, chat)

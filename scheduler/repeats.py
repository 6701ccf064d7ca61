"""When something happens: once, or again and again by the wall clock of a zone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from heapq import merge
from zoneinfo import ZoneInfo

from dateutil import rrule
from dateutil.relativedelta import relativedelta

LAST = -1  # as a day of the month, or as which of a month's Fridays
TICK = timedelta(microseconds=1)


class Unit(StrEnum):
    SECOND = "second"
    MINUTE = "minute"
    HOUR = "hour"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


# These count elapsed time, as a dose every eight hours must. Longer units follow the wall clock.
SECONDS = {Unit.SECOND: 1, Unit.MINUTE: 60, Unit.HOUR: 3600}
DAYS = {Unit.DAY: 1, Unit.WEEK: 7}
MONTHS = {Unit.MONTH: 1, Unit.YEAR: 12}


def instant(day: date, clock: time, zone: ZoneInfo) -> datetime:
    """In UTC. A time that happens twice is the first; one that the clocks skip is the end of the gap."""
    wall = datetime.combine(day, clock)
    while (moment := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != wall:
        wall = wall.replace(second=0, microsecond=0) + timedelta(minutes=1)
    return moment


@dataclass(frozen=True, slots=True, kw_only=True)
class Repeat:
    unit: Unit
    interval: int = 1
    times: tuple[time, ...] = ()  # in order; for days and longer
    weekdays: tuple[int, ...] = ()  # Monday is 0
    nth: int | None = None  # which of those weekdays in a month
    monthdays: tuple[int, ...] = ()  # a month that lacks the day uses its last
    until: datetime | None = None  # inclusive

    @property
    def step(self) -> timedelta | None:
        """The elapsed time between two, unless it follows the wall clock."""
        return timedelta(seconds=SECONDS[self.unit] * self.interval) if self.unit in SECONDS else None

    def days(self, anchor: date, since: date) -> Iterator[date]:
        """From the start of the period that holds `since`, so that an old series costs no more."""
        if self.unit in DAYS:
            length = DAYS[self.unit] * self.interval
            if self.weekdays:
                anchor -= timedelta(days=anchor.weekday())
            start = anchor + timedelta(days=max((since - anchor).days // length, 0) * length)
            rules = [
                rrule.rrule(rrule.DAILY, start + timedelta(days=offset), length)
                for offset in self.weekdays or (0,)
            ]
        else:
            length = MONTHS[self.unit] * self.interval
            months = (since.year - anchor.year) * 12 + since.month - anchor.month
            start = anchor + relativedelta(months=max(months // length, 0) * length, day=1)
            rules = [
                rrule.rrule(rrule.MONTHLY, start, length, byweekday=rrule.weekday(weekday, self.nth))
                for weekday in self.weekdays
            ] + [
                rrule.rrule(rrule.MONTHLY, start, length, bymonthday=_or_earlier(day), bysetpos=LAST)
                for day in self.monthdays
            ]
        return (moment.date() for moment in merge(*rules))


def _or_earlier(monthday: int) -> range:
    return range(min(monthday, 28), monthday + 1)


@dataclass(frozen=True, slots=True)
class Schedule:
    """Every time that it gives is in UTC."""

    first: datetime
    zone: str
    repeat: Repeat | None = None

    def since(self, start: datetime) -> Iterator[datetime]:
        """Each occurrence from `start` on, in order."""
        earliest = max(start.astimezone(UTC), self.first)
        until = self.repeat and self.repeat.until
        for moment in self._around(earliest):
            if until and moment > until:
                return
            if moment >= earliest:
                earliest = moment + TICK  # two times in one gap of the clocks are one occurrence
                yield moment

    def after(self, moment: datetime) -> datetime | None:
        return next(self.since(moment.astimezone(UTC) + TICK), None)

    def latest(self, end: datetime) -> datetime | None:
        """The last occurrence that is not after `end`."""
        end = end.astimezone(UTC)
        if self.repeat and self.repeat.until:
            end = min(end, self.repeat.until)
        if end < self.first:
            return None
        window = timedelta(hours=1)
        while (found := self.after(end - window)) is None or found > end:
            if end - window < self.first:
                return None
            window *= 4
        for moment in self.since(found):
            if moment > end:
                break
            found = moment
        return found

    def moved_to(self, zone: str) -> "Schedule":
        """The same times on another zone's wall clock."""
        repeat = self.repeat
        if repeat and repeat.until:
            repeat = replace(repeat, until=self.same_time_in(zone, repeat.until))
        return Schedule(self.same_time_in(zone, self.first), zone, repeat)

    def same_time_in(self, zone: str, moment: datetime) -> datetime:
        local = moment.astimezone(ZoneInfo(self.zone))
        return instant(local.date(), local.time(), ZoneInfo(zone))

    def _around(self, start: datetime) -> Iterator[datetime]:
        if self.repeat is None:
            yield self.first
        elif step := self.repeat.step:
            moment = self.first + (start - self.first) // step * step
            while True:
                yield moment
                moment += step
        else:
            zone = ZoneInfo(self.zone)
            eve = start.astimezone(zone).date() - timedelta(days=1)  # a gap can push a time past midnight
            for day in self.repeat.days(self.first.astimezone(zone).date(), eve):
                if day >= eve:
                    yield from (instant(day, clock, zone) for clock in self.repeat.times)

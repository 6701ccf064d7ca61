"""Sets a phrase against the moment at which it was said, and gets a schedule or one question."""

from calendar import SATURDAY, monthrange
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, timezone
from itertools import islice
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from scheduler.grammar import within
from scheduler.phrases import Date, Doubt, Hour, Phrase, Span, Unclear
from scheduler.repeats import LAST, MONTHS, SECONDS, TICK, Repeat, Schedule, Unit, instant
from scheduler.vocabulary import Part

MAX_YEARS = 50
MAX_COUNT = 400
SMALL_HOURS = 4  # until then, "tomorrow" may mean the day that has just begun
_LAST_AFTERNOON_HOUR = 6  # with no am or pm, 1 to 6 are in the afternoon and 7 to 11 in the morning
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Plan:
    schedule: Schedule  # which may start in the past, if that is what was said
    guessed: bool = False  # it chose between morning and evening


def plan(phrase: Phrase, said: datetime, zone: str) -> Plan:
    """`zone` holds unless the phrase names another."""
    zone = phrase.zone or zone
    now = said.astimezone(ZoneInfo(zone))
    for span in (phrase.shift, phrase.every, phrase.lasting):
        if span and span.amount * _seconds(span.unit) > MAX_YEARS * _seconds(Unit.YEAR):
            raise Unclear(Doubt.TOO_FAR)
    if (phrase.elapsed or timedelta()).days > MAX_YEARS * 365 or (phrase.count or 0) > MAX_COUNT:
        raise Unclear(Doubt.TOO_FAR)
    open_hours = phrase.part is None and any(not hour.exact and hour.hour < 7 for hour in phrase.hours or ())
    if phrase.hint:
        phrase, open_hours = replace(phrase, part=phrase.hint), True
    if phrase.repeats:
        schedule = _ended(_series(phrase, now, zone), phrase, now)
    elif phrase.ends or phrase.monthdays or len(phrase.hours or ()) > 1:
        raise Unclear(Doubt.UNREAD)
    else:
        schedule = Schedule(_once(phrase, now), zone)
    return Plan(schedule, guessed=open_hours)


def replan(old: Schedule, due: datetime | None, phrase: Phrase, said: datetime) -> Plan:
    """Change only what the phrase names: "8pm" keeps the day, "Friday" the time, and both the repeat."""
    was = (due or old.first).astimezone(ZoneInfo(old.zone))
    repeat = old.repeat
    kept = Phrase()
    if not (phrase.timed or phrase.part):
        times = (repeat and repeat.times) or (was.time(),)
        kept = Phrase(hours=tuple(Hour(clock.hour, clock.minute) for clock in times))
    elif phrase.hours and len(phrase.hours) == 1 and not phrase.hours[0].exact and not phrase.part and due:
        early = phrase.hours[0].hour % 12
        nearest = min(early, early + 12, key=lambda hour: abs(hour - was.hour))
        phrase = replace(phrase, hours=(phrase.hours[0]._replace(hour=nearest, exact=True),))

    if repeat and not phrase.repeats:
        kept = replace(kept, every=Span(repeat.interval, repeat.unit))
        # A new day moves a weekly or monthly series to it, unless the series is on several.
        if not phrase.dated or len(repeat.weekdays + repeat.monthdays) > 1 or repeat.nth:
            kept = replace(
                kept, weekdays=repeat.weekdays or None, monthdays=repeat.monthdays or None, nth=repeat.nth
            )
    # A series that is under way finds its own next day, unless it skips some.
    under_way = repeat and repeat.interval == 1 and repeat.unit is not Unit.YEAR and old.first <= said + _DAY
    if due and not (phrase.dated or under_way or (repeat and phrase.repeats)):
        kept = replace(kept, dates=(Date(was.day, was.month, was.year),))
    if repeat and repeat.until and not phrase.ends:
        last = repeat.until.astimezone(was.tzinfo)
        hours = (Hour(last.hour, last.minute),) if repeat.step else None
        kept = replace(kept, until=Phrase(dates=(Date(last.day, last.month, last.year),), hours=hours))
    return plan(phrase.over(kept), said, old.zone)


def days_named(phrase: Phrase, now: datetime) -> tuple[date, int]:
    """The first day of "Friday", "this weekend" or "next week", and how many days that is."""
    if phrase.repeats or (day := _day(phrase, now)) is None:
        raise Unclear(Doubt.UNREAD)
    if phrase.weekday is None and phrase.next_week:
        return day - day.weekday() * _DAY, 7
    return day, 7 - day.weekday() if phrase.weekday is None and phrase.weekend else 1


def _seconds(unit: Unit) -> int:
    days = {Unit.DAY: 1, Unit.WEEK: 7, Unit.MONTH: 30, Unit.YEAR: 365}
    return SECONDS.get(unit) or days[unit] * 86400


def _delta(span: Span) -> relativedelta:
    return relativedelta(**{f"{span.unit}s": span.amount})  # type: ignore[arg-type]


def _zone(now: datetime) -> ZoneInfo:
    assert isinstance(now.tzinfo, ZoneInfo)
    return now.tzinfo


# The time of day


def _hours(phrase: Phrase) -> list[Hour]:
    if phrase.hours is None:
        return [Hour(phrase.part or Part.MORNING)]
    hours = list(phrase.hours)
    if phrase.part:  # in "8am and 8 at night" it belongs to the last
        hours[-1] = within(hours[-1], phrase.part)
    return [
        hour._replace(hour=hour.hour + 12) if not hour.exact and hour.hour <= _LAST_AFTERNOON_HOUR else hour
        for hour in hours
    ]


def _clock(hour: Hour) -> time:
    return time(hour.hour % 24, hour.minute, hour.second)


def _at(day: date, hour: Hour, now: datetime) -> datetime:
    return instant(day + hour.hour // 24 * _DAY, _clock(hour), _zone(now))


def _once(phrase: Phrase, now: datetime) -> datetime:
    if phrase.elapsed is not None:
        return now.astimezone(UTC) + phrase.elapsed
    day, (hour, *_) = _day(phrase, now), _hours(phrase)
    today = now.date()
    if phrase.offset is not None and day:
        return datetime.combine(day, _clock(hour), timezone(phrase.offset)).astimezone(UTC)
    if phrase.hours is None and phrase.part is None and phrase.weekday is None and phrase.shift and day:
        return instant(day, now.time().replace(microsecond=0), _zone(now))

    candidates = [_at(day or today, hour, now)]
    if hour.hour >= 24 and now.hour < SMALL_HOURS and (day is None or phrase.days_ahead == 0):
        candidates.insert(0, _at(today - _DAY, hour, now))  # "tonight at 2", said at one
    any_hour_today = day is None or phrase.days_ahead == 0
    if phrase.hours and not phrase.hours[0].exact and not phrase.part and any_hour_today:
        early = phrase.hours[0]._replace(hour=phrase.hours[0].hour % 12)
        candidates = [_at(today, early._replace(hour=early.hour + ahead), now) for ahead in (0, 12)]
        if day is None:  # whichever comes next, but not in the small hours of tomorrow
            late = 0 < early.hour < _LAST_AFTERNOON_HOUR
            candidates.append(_at(today + _DAY, early._replace(hour=early.hour + 12 * late), now))
    elif day is None:
        candidates.append(_at(today + _DAY, hour, now))
    if day == today and phrase.weekday is not None and phrase.dates is None and phrase.days_ahead is None:
        candidates.append(_at(today + 7 * _DAY, hour, now))
    coming = next((moment for moment in candidates if moment > now), None)
    if coming is None and day == today and phrase.hours is None:
        raise Unclear(Doubt.WHICH_TIME)
    return coming or candidates[-1]


# The day


def _day(phrase: Phrase, now: datetime) -> date | None:
    today, weekday = now.date(), phrase.weekday
    if phrase.dates:
        days = sorted({day for written in phrase.dates if (day := _next_date(written, today))})
        if not days:
            raise Unclear(Doubt.NO_SUCH_DATE)
        days = [day for day in days if day.weekday() == weekday] or days
    elif phrase.days_ahead is not None:
        days = [today + phrase.days_ahead * _DAY]
        if phrase.days_ahead and now.hour < SMALL_HOURS:
            days.insert(0, days[0] - _DAY)
            days = [day for day in days if day.weekday() == weekday] or days
    elif phrase.shift or phrase.next_week:
        day = today + _delta(phrase.shift or Span(1, Unit.WEEK))
        return day if weekday is None else day + (weekday - day.weekday()) * _DAY
    elif phrase.weekend and weekday is None:
        days = [today + max(SATURDAY - today.weekday(), 0) * _DAY]
    elif weekday is not None:
        ahead = (weekday - today.weekday()) % 7 or (7 if phrase.not_today else 0)
        days = [today + ahead * _DAY]
        if phrase.not_today and ahead == 1:  # nobody calls tomorrow "next Tuesday"
            days.append(today + 8 * _DAY)
    else:
        return None

    if len(days) == 1 and weekday is not None and days[0].weekday() != weekday:
        nearest = days[0] + ((weekday - days[0].weekday() + 3) % 7 - 3) * _DAY
        days.append(nearest if nearest >= today else nearest + 7 * _DAY)
    if len(days) > 1:
        raise Unclear(Doubt.WHICH_DAY, options=tuple(sorted(days)))
    return days[0]


def _next_date(written: Date, today: date) -> date | None:
    """The first such date from today on, unless its year is given."""
    if written.year is not None:
        if abs(written.year - today.year) > MAX_YEARS:
            raise Unclear(Doubt.TOO_FAR)
        months = [(written.year, written.month or 0)]
    elif written.month is not None:
        months = [(today.year + ahead, written.month) for ahead in range(9)]  # far enough for 29 February
    else:
        months = [
            (later.year, later.month) for ahead in range(3) if (later := today + relativedelta(months=ahead))
        ]
    for year, month in months:
        try:
            day = date(year, month, monthrange(year, month)[1] if written.day == LAST else written.day)
        except ValueError:
            continue
        if day >= today or written.year:
            return day
    return None


# Repeats


def _series(phrase: Phrase, now: datetime, zone: str) -> Schedule:
    interval, unit = phrase.every or Span(1, Unit.WEEK)
    weekdays = phrase.weekdays or ()
    if len(phrase.hours or ()) > 1 and unit in SECONDS:
        raise Unclear(Doubt.UNREAD)
    if (weekdays or phrase.skipping) and not phrase.nth:
        if unit not in (Unit.DAY, Unit.WEEK) or (unit is Unit.DAY and interval > 1):
            raise Unclear(Doubt.UNREAD)
        unit, weekdays = (
            Unit.WEEK,
            tuple(day for day in weekdays or range(7) if day not in (phrase.skipping or ())),
        )
        if not weekdays:
            raise Unclear(Doubt.UNREAD)
    if (phrase.nth and unit is not Unit.MONTH) or (phrase.monthdays and unit not in MONTHS):
        raise Unclear(Doubt.UNREAD)

    repeat = Repeat(unit=unit, interval=interval, weekdays=weekdays, nth=phrase.nth)
    if repeat.step:
        starts = phrase.dated or phrase.hours or phrase.part
        return Schedule(_once(phrase, now) if starts else now.astimezone(UTC) + repeat.step, zone, repeat)

    hours, day = _hours(phrase), _day(phrase, now) or now.date()
    if phrase.elapsed is not None or phrase.offset is not None:
        local = _once(phrase, now).astimezone(now.tzinfo)
        hours, day = [Hour(local.hour, local.minute, second=local.second)], local.date()
    repeat = replace(repeat, times=tuple(sorted({_clock(hour) for hour in hours})))
    if all(hour.hour >= 24 for hour in hours):  # Friday's midnight is on Saturday
        day += _DAY
        repeat = replace(repeat, weekdays=tuple(sorted((weekday + 1) % 7 for weekday in weekdays)))
    if unit is Unit.WEEK and not weekdays:
        repeat = replace(repeat, weekdays=(day.weekday(),))
    if unit in MONTHS and not phrase.nth:
        monthdays = phrase.monthdays or (day.day,)
        if phrase.dates and phrase.dates[0].month is None:  # "the 31st" starts in this month, however short
            monthdays, day = (phrase.dates[0].day,), now.date()
        repeat = replace(repeat, monthdays=tuple(31 if number == LAST else number for number in monthdays))

    # "Every other Tuesday" starts on the coming one, and counts from there.
    probe = Schedule(instant(day, time(), _zone(now)), zone, replace(repeat, interval=1))
    first = probe.after(now)
    assert first is not None
    if interval > 1 and phrase.dates and phrase.dates[0].year and day < now.date():
        first = replace(probe, repeat=repeat).after(now) or first
    return Schedule(first, zone, repeat)


def _only_a_date(phrase: Phrase) -> bool:
    """A model writes "until 8 March" as 2027-03-08T00:00."""
    return bool(phrase.dates) and phrase.hours == (Hour(0),)


def _ended(schedule: Schedule, phrase: Phrase, now: datetime) -> Schedule:
    assert schedule.repeat
    start = schedule.first.astimezone(now.tzinfo)
    if phrase.count is not None:
        until = max(islice(schedule.since(start), phrase.count), default=None)
    elif phrase.lasting:
        counted_from = schedule.first if phrase.lasting.unit in SECONDS else start
        until = schedule.latest((counted_from + _delta(phrase.lasting)).astimezone(UTC) - TICK)
    elif phrase.until and phrase.until.timed and not (_only_a_date(phrase.until) and schedule.repeat.times):
        until = _once(phrase.until, now if phrase.until.dated else start)
    elif phrase.until:
        # "Until Friday" is the first Friday of the series, and takes in all of it.
        by_date = phrase.until.weekday is None
        last_day = _day(phrase.until, now if by_date else start)
        if last_day is None:
            raise Unclear(Doubt.UNREAD)
        until = instant(last_day + _DAY, time(), _zone(now)) - timedelta(seconds=1)
    else:
        return schedule
    if until is None or until < schedule.first:
        raise Unclear(Doubt.ENDS_FIRST)
    return replace(schedule, repeat=replace(schedule.repeat, until=until))

"""Making and changing an event's iCalendar text. Slow: import and call it in a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile
from uuid import uuid4

import icalendar
from dateutil.rrule import rrule, rrulestr

from hoshi.core.errors import Refused
from hoshi.store.calendar import Event, Span
from hoshi.tools.calendar import ics
from hoshi.tools.calendar.ics import Part, moment_of, put
from hoshi.tools.calendar.occurrences import Occurrence
from hoshi.tools.calendar.patience import patience
from hoshi.tools.calendar.times import Wish

DAY = timedelta(days=1)
USUAL_LENGTH = timedelta(hours=1)
HALF_A_WEEK = timedelta(days=3, hours=12)


def create(wish: Wish, now: datetime) -> Event:
    part = icalendar.Event({"UID": str(uuid4())})
    with _working():
        _apply(part, wish, now)
        _set_rule(part, wish.repeat or "")
    return _finish([part], now)


def change(event: Event, wish: Wish, now: datetime) -> Event:
    """The whole event or series."""
    (calendar,) = ics.parse(event.ical)
    master = ics.master_of(calendar.events)
    with _working():
        for part in calendar.events:
            # An occurrence that was given a title or place of its own keeps it.
            for name, value in (("SUMMARY", wish.title), ("LOCATION", wish.place)):
                if part is not master and value is not None and part.get(name) == master.get(name):
                    put(part, name, value)
        old_start = master["DTSTART"].dt
        _apply(master, wish, now)
        if wish.repeat is not None:
            _set_rule(master, wish.repeat)
        elif wish.start and event.rule:
            _set_rule(master, _moved_rule(master, old_start, now))
        elif wish.start and event.repeats:
            raise Refused("calendar.needs_repeat")
        if wish.repeat is not None or (wish.start and event.rule):
            _carry_exceptions(calendar, master, old_start, HALF_A_WEEK if wish.repeat is None else None)
    return _finish(calendar.subcomponents, now, event)


def change_one(event: Event, on: date, wish: Wish | None, now: datetime) -> tuple[Event, Occurrence]:
    """Change one occurrence or, without a wish, cancel it."""
    (calendar,) = ics.parse(event.ical)
    master = ics.master_of(calendar.events)
    with _working():
        part = _occurrence_on(calendar, on, now)
        slot = part["RECURRENCE-ID"].dt
        for other in calendar.events:
            if "RECURRENCE-ID" in other and other["RECURRENCE-ID"].dt == slot:
                calendar.subcomponents.remove(other)
        if wish is None:
            master.add("EXDATE", slot)
            _touch(master, now)
        else:
            _apply(part, wish, now)
            calendar.add_component(part)
    changed = _finish(calendar.subcomponents, now, event)
    return changed, ics.occurrence(changed, part, now.tzinfo or UTC)


def merge(known: Event, incoming: Event, now: datetime) -> Event:
    """An invitation about single occurrences amends the series. Anything else replaces it."""
    (news,) = ics.parse(incoming.ical)
    if any("RECURRENCE-ID" not in part for part in news.events):
        return replace(incoming, id=known.id, chat=known.chat, person=known.person)
    slots = [part["RECURRENCE-ID"].dt for part in news.events]
    kept = [
        part
        for part in ics.parse(known.ical)[0].subcomponents
        if "RECURRENCE-ID" not in part or part["RECURRENCE-ID"].dt not in slots
    ]
    return _finish([*kept, *news.subcomponents], now, known)


@contextmanager
def _working() -> Iterator[None]:
    try:
        with patience(ics.FOR_A_SERIES):
            yield
    except TimeoutError:
        raise Refused("calendar.too_dense") from None


def _finish(parts: list[Part], now: datetime, known: Event | None = None) -> Event:
    events = ics.read(ics.wrap(parts), now, most=1).events
    if not events:
        raise Refused("calendar.bad_repeat")
    return replace(events[0], id=known.id, chat=known.chat, person=known.person) if known else events[0]


def _touch(part: Part, now: datetime) -> None:
    if "DTSTAMP" in part:
        part["SEQUENCE"] = icalendar.vInt(part.get("SEQUENCE", 0) + 1)
    put(part, "DTSTAMP", now.astimezone(UTC))


def _apply(part: Part, wish: Wish, now: datetime) -> None:
    _touch(part, now)
    for name, value in (("SUMMARY", wish.title), ("LOCATION", wish.place)):
        if value is not None:
            put(part, name, value)
    if not (wish.start or wish.end):
        return
    old = ics.span_of(part) if "DTSTART" in part else None
    start = wish.start or part["DTSTART"].dt
    if old and not old.all_day and not (isinstance(start, datetime) or wish.end):
        was = old.local(now.tzinfo or UTC).start
        start = datetime.combine(start, was.timetz())  # "move it to Thursday" keeps the time
    all_day = not isinstance(start, datetime)
    if wish.end is None:
        usual = DAY if all_day else USUAL_LENGTH
        end = start + (old.end - old.start if old and old.all_day == all_day else usual)
    elif all_day == isinstance(wish.end, datetime):
        raise Refused("calendar.mixed_times")
    else:
        end = wish.end + DAY if all_day else wish.end
    span = Span(moment_of(start), moment_of(end)).local(now.tzinfo or UTC)
    if span.end < span.start or (all_day and span.end == span.start):
        raise Refused("calendar.ends_first")
    _set_times(part, start, end)


def _set_times(part: Part, start: date, end: date) -> None:
    part.pop("DURATION", None)
    put(part, "DTSTART", start)
    put(part, "DTEND", end)


def _move(part: Part, start: date) -> None:
    span = ics.span_of(part)
    _set_times(part, start, start + (span.end - span.start))


def _wall(value: date, like: date) -> datetime:
    """On the wall clock of `like`, by which a rule counts."""
    moment, zone = moment_of(value), moment_of(like).tzinfo
    return (moment.astimezone(zone) if moment.tzinfo and zone else moment).replace(tzinfo=None)


def _like(wall: datetime, like: date) -> date:
    return wall.replace(tzinfo=like.tzinfo) if isinstance(like, datetime) else wall.date()


def _pattern(rule: Part, start: date) -> rrule:
    """The rule without its end."""
    endless: Part = icalendar.vRecur({name: rule[name] for name in rule if name not in ("UNTIL", "COUNT")})
    pattern = rrulestr(endless.to_ical().decode(), dtstart=_wall(start, start))
    assert isinstance(pattern, rrule)
    return pattern


def _set_rule(part: Part, text: str) -> None:
    """The start moves to the first day that the rule gives, since a start always counts as an occurrence."""
    part.pop("RRULE", None)
    part.pop("RDATE", None)
    if not text.strip():
        return
    start = part["DTSTART"].dt
    try:
        rule = icalendar.vRecur.from_ical(text.strip().upper().removeprefix("RRULE:"))
        part.add("RRULE", rule)
        ics.check(part)
        first = next(iter(_pattern(rule, start)))
        ends_first = "UNTIL" in rule and _wall(rule["UNTIL"][0], start).date() < first.date()
    except (StopIteration, *ics.MALFORMED):
        raise Refused("calendar.bad_repeat") from None
    if ends_first or rule.get("COUNT", [1])[0] < 1:
        raise Refused("calendar.bad_repeat")
    _move(part, _like(first, start))


def _moved_rule(master: Part, old_start: date, now: datetime) -> str:
    """The same rule for a series that now begins at another time, or on another day."""
    rule: Part = icalendar.vRecur(ics.every(master, "RRULE")[0])
    start = master["DTSTART"].dt
    if "COUNT" in rule:  # what has already taken place is not owed again
        over = min(_wall(now, old_start), datetime.combine(_wall(start, old_start), time()))
        past = sum(1 for _ in takewhile(lambda moment: moment < over, _pattern(rule, old_start)))
        rule["COUNT"] = [max(1, rule["COUNT"][0] - past)]
    if next(iter(_pattern(rule, start)), None) != _wall(start, start):
        day = "BYDAY" if rule["FREQ"] == ["WEEKLY"] else "BYMONTHDAY"
        if [name for name in rule if name.startswith("BY")] != [day] or len(rule[day]) > 1:
            raise Refused("calendar.needs_repeat")
        del rule[day]
    return str(rule.to_ical().decode())


def _carry_exceptions(calendar: Part, master: Part, old_start: date, reach: timedelta | None) -> None:
    """A skipped or changed occurrence stays so, if the new series has one that day or within `reach`."""
    start = master["DTSTART"].dt

    def successor(slot: date) -> date | None:
        if "RRULE" not in master:
            return None
        old = _wall(slot, old_start)
        nearby = _pattern(master["RRULE"], start).between(old - 4 * DAY, old + 4 * DAY)
        new = min(nearby, key=lambda new: (new.date() != old.date(), abs(new - old)), default=None)
        if new is None or not (new.date() == old.date() or (reach and abs(new - old) < reach)):
            return None
        return _like(new, start)

    skipped = ics.dates(master, "EXDATE")
    master.pop("EXDATE", None)
    for slot in filter(None, map(successor, skipped)):
        master.add("EXDATE", slot)
    for part in calendar.events:
        if part is master or "RECURRENCE-ID" not in part:
            continue
        old_slot = part["RECURRENCE-ID"].dt
        if (new_slot := successor(old_slot)) is None:
            calendar.subcomponents.remove(part)
            continue
        put(part, "RECURRENCE-ID", new_slot)
        if part["DTSTART"].dt == old_slot:
            span = ics.span_of(master)
            _set_times(part, new_slot, new_slot + (span.end - span.start))


def _occurrence_on(calendar: Part, on: date, now: datetime) -> Part:
    zone = now.tzinfo or UTC
    midnight = datetime.combine(on, time(), zone)
    parts = ics.expand(calendar, midnight, midnight + DAY)
    starts = [(ics.span_of(part).local(zone).start, part) for part in parts]
    for matches in (
        [part for start, part in starts if start == on],
        [part for start, part in starts if start >= midnight],
        parts,
    ):
        if len(matches) == 1:
            return matches[0]
    raise Refused("calendar.which_occurrence" if parts else "calendar.no_occurrence")

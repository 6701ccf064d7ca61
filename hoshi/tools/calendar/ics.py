"""Reading iCalendar text into events, and events into occurrences. Slow: import and call it in a thread."""

import hashlib
import math
import re
import threading
import time as clock
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
import x_wr_timezone  # type: ignore[import-untyped]
from icalendar.timezone import tzp

from hoshi.core.errors import Refused
from hoshi.core.words import clip
from hoshi.store.calendar import Event, Span
from hoshi.tools.calendar.occurrences import NAME_LENGTH, TEXT_LENGTH, Occurrence
from hoshi.tools.calendar.patience import patience

# Seconds of processor time
FOR_A_FILE = 30
FOR_A_SERIES = 1
FOR_AN_AGENDA = 10
MOST_A_DAY = 24
KNOWN_ZONE = "X-KNOWN-ZONE"
TIMES = ("DTSTART", "DTEND", "RECURRENCE-ID")
SEEN = ("SUMMARY", "LOCATION", "DESCRIPTION", "STATUS", "TRANSP", "DURATION", "RRULE")
# What the libraries raise on a malformed value
MALFORMED = (ValueError, TypeError, KeyError, AttributeError, IndexError, OverflowError)

Part = Any  # an icalendar component, whose properties have no useful types
_parsing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Contents:
    name: str
    events: list[Event]
    skipped: int  # could not be read


def parse(data: bytes | str) -> list[Part]:
    # Bytes always: icalendar would take a line of text for a file's name.
    data = data.encode() if isinstance(data, str) else data
    with _parsing:
        # icalendar remembers zones by name, and Outlook calls many of them "Customized Time Zone".
        tzp.use_zoneinfo()
        return list(icalendar.Calendar.from_ical(_without_known_zones(data), multiple=True))


def _without_known_zones(data: bytes) -> bytes:
    """Only their names stay. A file's own rules are slow to follow, and iCloud's hold impossible offsets."""
    head, *pieces = data.split(b"\nBEGIN:VTIMEZONE")
    kept = [head]
    for piece in pieces:
        definition, ended, rest = piece.partition(b"\nEND:VTIMEZONE")
        name = re.search(rb"^TZID:([\w /+.-]{1,80})\r?\n(?![ \t])", definition, re.MULTILINE)
        if ended and name and tzp.timezone(name[1].decode()):
            kept.append(f"\n{KNOWN_ZONE}:".encode() + name[1] + rest)
        else:
            kept.append(b"\nBEGIN:VTIMEZONE" + piece)
    return b"".join(kept)


def read(data: bytes | str, now: datetime, *, most: int, guests: bool = True) -> Contents:
    """Without `guests`, invitations lose their people, whom a CalDAV server would otherwise write to."""
    deadline = clock.thread_time() + FOR_A_FILE
    try:
        with patience(FOR_A_FILE):
            calendars = [part for part in parse(data) if part.name == "VCALENDAR"]
        if not calendars:
            raise Refused("calendar.unreadable")
        series = [(calendar, parts) for calendar in calendars for parts in _series(calendar)]
        if len(series) > most:
            raise Refused("calendar.too_many", most=most)
        events: dict[str, Event] = {}
        skipped = 0
        for calendar, parts in series:
            if clock.thread_time() > deadline:
                raise TimeoutError
            try:
                with patience(FOR_A_SERIES):
                    event = _event(calendar, parts, now, guests)
                events[event.uid] = event
            except MALFORMED:
                skipped += 1
    except TimeoutError:
        raise Refused("calendar.too_dense") from None
    except MALFORMED:
        raise Refused("calendar.unreadable") from None
    return Contents(clip(str(calendars[0].calendar_name or ""), NAME_LENGTH), list(events.values()), skipped)


def occurrences(
    events: Iterable[Event], start: datetime, end: datetime, zone: tzinfo
) -> tuple[list[Occurrence], bool]:
    """Those that touch the period, and whether that is all of them."""
    found: list[Occurrence] = []
    try:
        with patience(FOR_AN_AGENDA):
            for event in events:
                for part in expand(parse(event.ical)[0], start.astimezone(zone), end.astimezone(zone)):
                    found.append(occurrence(event, part, zone))
    except (TimeoutError, *MALFORMED):
        return found, False
    return found, True


def expand(calendar: Part, start: datetime, end: datetime) -> list[Part]:
    parts = recurring_ical_events.of(calendar).between(start, end)
    return [part for part in parts if not _cancelled(part)]


def occurrence(event: Event, part: Part, zone: tzinfo) -> Occurrence:
    span = span_of(part).local(zone)
    busy = not span.all_day and str(part.get("TRANSP", "")).upper() != "TRANSPARENT"
    return Occurrence(
        event.id, text_of(part, "SUMMARY"), text_of(part, "LOCATION"), span, busy, event.repeats
    )


def export(ical: str) -> bytes:
    """With a definition of each zone, which other programs need and stored text leaves out."""
    (calendar,) = parse(ical)
    calendar.subcomponents[:0] = [_definition(name) for name in sorted(calendar.get_missing_tzids())]
    return bytes(calendar.to_ical())


def wrap(parts: Sequence[Part]) -> str:
    calendar = icalendar.Calendar({"VERSION": "2.0", "PRODID": "-//Hoshi//Calendar//EN"})
    calendar.subcomponents = list(parts)
    return str(calendar.to_ical().decode())


def put(part: Part, name: str, value: object) -> None:
    part.pop(name, None)
    if value:
        part.add(name, value)


def every(part: Part, name: str) -> list[Any]:
    """A property's values, since any of them may be given more than once."""
    value = part.get(name, [])
    return value if isinstance(value, list) else [value]


def dates(part: Part, name: str) -> list[Any]:
    return [moment.dt for line in every(part, name) for moment in line.dts]


def text_of(part: Part, name: str) -> str:
    return clip(str(next(iter(every(part, name)), "")), TEXT_LENGTH)


def moment_of(value: date) -> datetime:
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def span_of(part: Part) -> Span:
    adapter = recurring_ical_events.EventAdapter(part)
    start, end = moment_of(adapter.start), moment_of(adapter.end)
    if isinstance(adapter.start, datetime):
        return Span(start, end)
    return Span(start, max(end, start + timedelta(days=1)), all_day=True)


def master_of(parts: Sequence[Part]) -> Part:
    """The part that holds the rule. An invitation to a single occurrence has none, and stands in for it."""
    masters = [part for part in parts if "RECURRENCE-ID" not in part]
    return max(masters or parts, key=lambda part: part.get("SEQUENCE", 0))


def _series(calendar: Part) -> list[list[Part]]:
    series = defaultdict(list)
    for part in calendar.events:
        if not part.get("UID"):  # a made-up one must come out the same on the next import
            part["UID"] = _hash([text_of(part, name) for name in ("SUMMARY", "LOCATION", "DTSTART")])
        if str(calendar.get("METHOD", "")).upper() == "CANCEL":
            put(part, "STATUS", "CANCELLED")
        series[text_of(part, "UID")].append(part)
    return list(series.values())


def _event(calendar: Part, parts: list[Part], now: datetime, guests: bool) -> Event:
    for part in parts:
        check(part)
        if not guests:
            part.pop("ATTENDEE", None)
            part.pop("ORGANIZER", None)
    home = tzp.timezone(text_of(calendar, "X-WR-TIMEZONE") or "-")
    if home:
        parts = [x_wr_timezone.UTCChangingWalker(home).walk_event(part) for part in parts]
    elif len(every(calendar, KNOWN_ZONE)) == 1:
        home = tzp.timezone(text_of(calendar, KNOWN_ZONE))
    master = master_of(parts)
    repeats = len(parts) > 1 or "RRULE" in master or "RDATE" in master
    if repeats:
        _align(master, parts, home or UTC)
    own_zones = set()
    for part in parts:
        for name in TIMES:
            value = part[name].dt if name in part else None
            if isinstance(value, datetime) and value.tzinfo and not isinstance(value.tzinfo, ZoneInfo):
                if repeats:
                    own_zones.add(part[name].params.get("TZID"))
                else:
                    put(part, name, value.astimezone(UTC))
    zones = [zone for zone in _zones(calendar) if zone.tz_name in own_zones] if own_zones else []
    ical = wrap([*zones, *parts])
    spans = [span_of(part).local(UTC) for part in parts]
    if repeats:  # one that cannot be worked out fails now, and not in every agenda
        start = max(now, spans[0].start)
        expand(parse(ical)[0], start, start + timedelta(days=7))
    span = span_of(master)
    rules = every(master, "RRULE")
    return Event(
        ical=ical,
        uid=str(master["UID"]),
        digest=_hash(sorted(map(_seen, parts))),
        title=text_of(master, "SUMMARY"),
        place=text_of(master, "LOCATION"),
        span=Span(_fixed(span.start), _fixed(span.end), span.all_day),
        rule=rules[0].to_ical().decode() if rules else "",
        repeats=repeats,
        cancelled=all(map(_cancelled, parts)),
        first=min(span.start for span in spans) if "RDATE" not in master else datetime(1, 1, 2, tzinfo=UTC),
        last=_last(master, spans),
    )


def _cancelled(part: Part) -> bool:
    return text_of(part, "STATUS").upper() == "CANCELLED"


def _zones(calendar: Part) -> list[Part]:
    return [part for part in calendar.subcomponents if part.name == "VTIMEZONE"]


def check(part: Part) -> None:
    if any(name in (*TIMES, "DURATION", "RRULE", "RDATE", "EXDATE") for name, _ in part.errors):
        raise ValueError("a time that cannot be read")
    for name in TIMES:
        if name in part and "TZID" in part[name].params:
            value = part[name].dt
            if isinstance(value, datetime) and not value.tzinfo:
                raise ValueError("an unknown zone")
    for rule in every(part, "RRULE"):
        a_day = math.prod(len(rule.get(name, [0])) for name in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        if rule["FREQ"][0] in ("SECONDLY", "MINUTELY") or a_day > MOST_A_DAY:
            raise Refused("calendar.too_dense")
        if rule.get("INTERVAL", [1])[0] < 1:
            raise ValueError("a rule that never moves on")


def _align(master: Part, parts: list[Part], home: tzinfo) -> None:
    """Give a series' end and exceptions the type of its start, which Exchange and others do not."""
    start = master["DTSTART"].dt

    def like_start(value: date, at: time) -> date:
        if isinstance(start, datetime):
            return value if isinstance(value, datetime) else datetime.combine(value, at, start.tzinfo)
        if not isinstance(value, datetime):
            return value
        # A day's first or last second, written in UTC, means that day at home.
        at_home = value.astimezone(home) if value.utcoffset() == timedelta() else value
        return (at_home if at_home.time() in (time(), time(23, 59, 59)) else value).date()

    for rule in every(master, "RRULE"):
        if "UNTIL" in rule:
            until = like_start(rule["UNTIL"][0], time(23, 59, 59))
            if isinstance(until, datetime) and start.tzinfo:
                until = until.replace(tzinfo=until.tzinfo or start.tzinfo).astimezone(UTC)
            rule["UNTIL"] = [until]
    at = moment_of(start).time()
    if skipped := dates(master, "EXDATE"):
        master.pop("EXDATE")
        for value in skipped:
            master.add("EXDATE", like_start(value, at))
    for part in parts:
        if "RECURRENCE-ID" in part:
            value = part["RECURRENCE-ID"].dt
            if type(value) is not type(start):
                put(part, "RECURRENCE-ID", like_start(value, at))


def _last(master: Part, spans: list[Span]) -> datetime | None:
    rules = every(master, "RRULE")
    if "RDATE" in master or any("UNTIL" not in rule for rule in rules):
        return None
    ends = [moment_of(rule["UNTIL"][0]).replace(tzinfo=UTC) for rule in rules]
    if any(end.year > 9000 for end in ends):  # some programs' way to say "for ever"
        return None
    longest = max(span.end - span.start for span in spans)
    return max([span.end for span in spans] + [end + longest for end in ends])


def _fixed(moment: datetime) -> datetime:
    offset = moment.utcoffset()
    return moment if offset is None else moment.replace(tzinfo=timezone(offset))


def _seen(part: Part) -> list[str]:
    times = [part[name].dt if name in part else None for name in TIMES]
    return [
        *(value.to_ical().decode() for name in SEEN for value in every(part, name) if value.to_ical()),
        *map(_instant, times),
        *sorted(map(_instant, dates(part, "EXDATE") + dates(part, "RDATE"))),
    ]


def _instant(value: object) -> str:
    return str(value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value)


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


@cache
def _definition(zone: str) -> Part:
    return icalendar.Timezone.from_tzid(zone, first_date=date(2000, 1, 1), last_date=date(2060, 1, 1))

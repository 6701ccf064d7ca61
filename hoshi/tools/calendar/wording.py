"""Events and agendas in words."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from urllib.parse import urlencode

from babel.dates import get_day_names

from hoshi.core.words import Words
from hoshi.store.calendar import Event, Span
from hoshi.tools.calendar.occurrences import Agenda, Occurrence

DAY = timedelta(days=1)
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
DESCRIBED = {"FREQ", "INTERVAL", "BYDAY", "BYMONTHDAY", "UNTIL", "COUNT", "WKST"}
MOST_LINES = 100


def named(words: Words, title: str, place: str) -> str:
    return " · ".join(filter(None, (title or words("calendar.untitled"), place)))


def day(words: Words, value: date, now: datetime) -> str:
    return words.day(value, year=value.year != now.year)


def when(words: Words, span: Span, now: datetime) -> str:
    """`now` is in the reader's zone."""
    span = span.local(now.tzinfo or UTC)
    if span.all_day:
        first, last = day(words, span.start.date(), now), day(words, (span.end - DAY).date(), now)
        return f"{first if first == last else f'{first} – {last}'}, {words('calendar.all_day')}"
    start = words.moment(span.start, now)
    if span.end == span.start:
        return start
    if span.end - span.start < DAY:
        return f"{start}–{words.time(span.end)}"
    return f"{start} – {words.moment(span.end, now)}"


def describe(words: Words, event: Event | Occurrence, now: datetime) -> str:
    text = f"{named(words, event.title, event.place)}, {when(words, event.span, now)}"
    if isinstance(event, Occurrence):
        return text
    notes = event.rule and repeat(words, event.rule, now), words("calendar.off") if event.cancelled else ""
    return ", ".join([text, *filter(None, notes)])


def repeat(words: Words, rule: str, now: datetime) -> str:
    """Any text will do: an offer shows the model's rule before it has been checked."""
    parts = dict(re.findall(r"([A-Z]+)=([^;]+)", rule.upper()))
    try:
        if not parts.keys() <= DESCRIBED:
            raise KeyError
        text = words(f"calendar.{parts['FREQ'].lower()}_repeat", count=int(parts.get("INTERVAL", 1)))
        names = get_day_names("abbreviated", locale=words.language)
        days = [
            (words(f"calendar.nth_{int(nth)}") + " " if nth else "") + names[WEEKDAYS.index(weekday)]
            for nth, weekday in re.findall(r"([+-]?\d*)([A-Z]{2})", parts.get("BYDAY", ""))
        ] + [
            words("calendar.last_monthday" if number == "-1" else "calendar.monthday", number=number)
            for number in re.findall(r"-?\d+", parts.get("BYMONTHDAY", ""))
        ]
        if days:
            text += f" ({', '.join(days)})"
        if "COUNT" in parts:
            text += ", " + words("calendar.times", count=int(parts["COUNT"]))
        if "UNTIL" in parts:
            until = datetime.fromisoformat(parts["UNTIL"])
            last = (until.astimezone(now.tzinfo) if until.tzinfo else until).date()
            text += ", " + words("calendar.until", day=day(words, last, now))
    except (KeyError, ValueError, OverflowError):
        return words("calendar.other_repeat")
    return text


def lines_on(words: Words, occurrences: Sequence[Occurrence], on: date) -> list[str]:
    """What fills that day, including whatever began before it."""
    lines = []
    for one in occurrences:
        span = one.span
        midnight = datetime.combine(on, time(), span.start.tzinfo)
        if span.start >= midnight + DAY or (span.start < midnight and span.end <= midnight):
            continue
        begins, ends = span.start >= midnight, span.end <= midnight + DAY
        if span.all_day or not (begins or ends):
            hours = words("calendar.all_day")
        elif span.start == span.end:
            hours = words.time(span.start)
        else:
            hours = f"{words.time(span.start) if begins else '…'}–{words.time(span.end) if ends else '…'}"
        lines.append(f"{hours} {named(words, one.title, one.place)}")
    return lines


def warning(words: Words, agenda: Agenda) -> list[str]:
    return [] if agenda.complete else [words("calendar.incomplete", names=", ".join(agenda.failed))]


def by_day(words: Words, agenda: Agenda, first: date, days: int, now: datetime) -> str:
    """Days with nothing in them are left out, and a long agenda ends after the day that fills it."""
    blocks: list[str] = []
    shown = 0
    for on in (first + DAY * offset for offset in range(days)):
        if lines := lines_on(words, agenda.occurrences, on):
            room = max(0, MOST_LINES - shown)
            if room:
                blocks.append("\n".join([day(words, on, now), *lines[:room]]))
            if len(lines) > room:
                blocks.append(words("calendar.more"))
                break
            shown += len(lines)
    return "\n\n".join(blocks + warning(words, agenda)) or words("calendar.nothing")


def google_link(event: Event, now: datetime) -> str:
    span = event.span.local(now.tzinfo or UTC)
    form = "%Y%m%d" if span.all_day else "%Y%m%dT%H%M%S"
    query = {
        "action": "TEMPLATE",
        "text": event.title,
        "dates": f"{span.start:{form}}/{span.end:{form}}",
        "ctz": str(now.tzinfo),
        "location": event.place,
        "recur": event.rule and f"RRULE:{event.rule}",
    }
    return "https://calendar.google.com/calendar/render?" + urlencode({k: v for k, v in query.items() if v})

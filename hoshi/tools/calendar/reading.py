"""Looking at the calendar: the agenda, for the model and for people, and an event's file."""

import asyncio
import re
from datetime import date, datetime, time, tzinfo

import prompts
from hoshi.core.errors import Refused
from hoshi.core.posts import File, Post
from hoshi.core.words import LANGUAGES, Words
from hoshi.gate.text import fold
from hoshi.house.features import Result, Scope, Tap
from hoshi.tools.calendar import wording
from hoshi.tools.calendar.diary import Diary
from hoshi.tools.calendar.loading import load
from hoshi.tools.calendar.occurrences import Occurrence
from hoshi.tools.calendar.times import read_time
from hoshi.tools.calendar.wording import DAY, MOST_LINES
from scheduler.phrases import Unclear
from scheduler.planning import days_named
from scheduler.reading import read_when

MOST_DAYS = 366
_WEEKEND = ("weekend", "finde", "fin de semana")
PERIODS = {"today": (0, 1), "tomorrow": (1, 1), "week": (0, 7), "month": (0, 31)}  # days ahead, and how many


class Reading:
    def __init__(self, diary: Diary) -> None:
        self._diary = diary
        self._house = diary.house

    async def agenda(self, scope: Scope, start: str, end: str = "", group: str = "") -> Result:
        chat = self._house.chat_named(scope, group)
        zone = self._house.zone(chat)
        first = read_time(start, zone)
        last = read_time(end, zone) if end else date(first.year, first.month, first.day)
        since = first if isinstance(first, datetime) else _midnight(first, zone)
        until = last if isinstance(last, datetime) else _midnight(last + DAY, zone)
        if until < since:
            raise Refused("calendar.ends_first")
        if until - since > MOST_DAYS * DAY:
            raise Refused("calendar.too_long", most=MOST_DAYS)
        agenda = await self._diary.agenda(chat, since, until)
        now = scope.now.astimezone(zone)
        lines = [_for_model(one, now) for one in agenda.occurrences[:MOST_LINES]]
        if len(agenda.occurrences) > MOST_LINES:
            lines.append(prompts.say("results/calendar.more", count=len(agenda.occurrences) - MOST_LINES))
        if not agenda.complete:
            lines.append(prompts.say("results/calendar.incomplete", names=", ".join(agenda.failed)))
        if lines and zone != scope.zone:
            lines.append(prompts.say("results/calendar.zone", zone=zone))
        return Result("\n".join(lines) or prompts.say("results/calendar.nothing"))

    async def command(self, scope: Scope, text: str) -> Post:
        """In private it also shows the person's groups, which is where a family's events are."""
        ahead, days = _period(text, scope.now)
        chats = [scope.chat, *(self._house.store.chats.groups_of(scope.person.id) * scope.chat.private)]
        sections = []
        for chat in chats:
            zone = self._house.zone(chat)
            now = scope.now.astimezone(zone)
            first = now.date() + ahead * DAY
            agenda = await self._diary.agenda(
                chat, _midnight(first, zone), _midnight(first + days * DAY, zone)
            )
            if agenda.occurrences or agenda.failed:
                heading = "" if chat is scope.chat else f"— {chat.title} —\n"
                sections.append(heading + wording.by_day(scope.words, agenda, first, days, now))
        first = scope.now.date() + ahead * DAY
        ends = dict.fromkeys(
            wording.day(scope.words, on, scope.now) for on in (first, first + (days - 1) * DAY)
        )
        title = scope.words("calendar.agenda", period=" – ".join(ends))
        return Post("\n\n".join(sections) or scope.words("calendar.nothing"), title=title)

    async def send_file(self, scope: Scope, argument: str) -> Tap:
        store = self._house.store
        event = store.calendar.events.get(int(argument)) if argument.isdecimal() else None
        chats = [scope.chat, *(store.chats.groups_of(scope.person.id) * scope.chat.private)]
        if event is None or event.chat not in (chat.id for chat in chats):
            raise Refused("core.gone")
        await load("ics")
        from hoshi.tools.calendar import ics

        name = re.sub(r"\W+", "-", event.title).strip("-")[:40] or "event"
        file = File(f"{name}.ics", await asyncio.to_thread(ics.export, event.ical))
        self._house.reply(scope.message, Post(event.title, file=file, silent=True), about=f"event {event.id}")
        return Tap()


def _midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone)


def _for_model(one: Occurrence, now: datetime) -> str:
    kind = "feed" if not one.event else "series" if one.repeats else "single"
    text = wording.describe(Words(), one, now)
    return prompts.say(f"results/calendar.{kind}", id=one.event, date=one.span.start.date(), text=text)


def _period(text: str, now: datetime) -> tuple[int, int]:
    plain = fold(text).strip(" .¿?¡!")
    if not text.strip():
        return PERIODS["week"]
    for language in LANGUAGES:
        for name, period in PERIODS.items():
            if plain in Words(language)(f"calendar.{name}_words").split(", "):
                return period
    number = re.fullmatch(r"(\d{1,3}) ?(?:d|days?|dias?)?", plain)
    if number and 1 <= int(number[1]) <= MOST_DAYS:
        return 0, int(number[1])
    try:
        first, days = days_named(read_when("this weekend" if plain in _WEEKEND else plain), now)
    except Unclear:
        raise Refused("calendar.agenda_usage", most=MOST_DAYS) from None
    return (first - now.date()).days, days

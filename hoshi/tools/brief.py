"""The morning brief: a chat's day in one message, made with no model."""

from datetime import UTC, datetime, time, timedelta

from hoshi.core.chats import Chat, Mode, Place
from hoshi.core.posts import Post
from hoshi.core.words import clip
from hoshi.house import House
from hoshi.house.features import Chore, Feature
from hoshi.tools.calendar import coming, wording
from hoshi.tools.calendar.occurrences import Agenda
from scheduler.repeats import TICK, instant

TIMER = "brief"
DAY = timedelta(days=1)
TOO_LATE = timedelta(hours=2)
MOST_LINES = 15  # in each section
LINE_LENGTH = 120


def feature(house: House) -> Feature:
    brief = Brief(house)
    return Feature(
        schedule=brief.schedule, chores=[Chore(lambda: house.store.timers.next_due(TIMER), brief.send_due)]
    )


class Brief:
    def __init__(self, house: House) -> None:
        self._house = house
        self._timers = house.store.timers

    def schedule(self, chat: Chat) -> None:
        timer = self._timers.find(kind=TIMER, chat=chat.id)
        # One that fell due during a restart stays, unless the settings no longer call for it.
        if not (
            timer and timer.due <= self._house.clock.now() and self._next(chat, timer.due - TICK) == timer.due
        ):
            self._set(chat, self._house.clock.now())

    async def send_due(self, now: datetime) -> None:
        due = self._timers.next_due(TIMER)
        timer = self._timers.find(kind=TIMER, due=due) if due and due <= now else None
        if timer is None or timer.chat is None:
            return
        chat = self._house.store.chats[timer.chat]
        start = instant(now.astimezone(self._house.zone(chat)).date(), time(), self._house.zone(chat))
        if now - timer.due > TOO_LATE:
            # After a long absence, today's may still be on time.
            with self._house.store.atomic():
                self._set(chat, now - TOO_LATE)
            return
        agenda = await coming(self._house, chat, start, self._midnight(chat, now)) if _listens(chat) else None
        # The post and the next timer commit together, so a restart neither loses nor repeats a brief.
        with self._house.store.atomic():
            if self._timers.get(timer.id) != timer:
                return
            chat = self._house.store.chats[chat.id]
            self._set(chat, now)
            if agenda and _listens(chat) and (post := self._compose(chat, agenda, now)):
                self._house.post(Place(chat.id), post, about="morning brief")

    def _set(self, chat: Chat, after: datetime) -> None:
        if due := self._next(chat, after):
            self._timers.start(TIMER, chat.id, due)
        else:
            self._timers.cancel(TIMER, chat.id)

    def _next(self, chat: Chat, after: datetime) -> datetime | None:
        if not chat.brief_at:
            return None
        zone, clock = self._house.zone(chat), time.fromisoformat(chat.brief_at)
        today = after.astimezone(zone).date()
        # From yesterday, whose brief quiet hours may have held past midnight.
        moments = (instant(today + DAY * offset, clock, zone) for offset in (-1, 0, 1))
        released = (self._house.after_quiet_hours(chat, moment).astimezone(UTC) for moment in moments)
        return next(moment for moment in released if moment > after)

    def _midnight(self, chat: Chat, now: datetime) -> datetime:
        zone = self._house.zone(chat)
        return instant(now.astimezone(zone).date() + DAY, time(), zone)

    def _compose(self, chat: Chat, agenda: Agenda, now: datetime) -> Post | None:
        """A day is known to be empty only if every calendar answered."""
        store, words, zone = self._house.store, self._house.words(chat), self._house.zone(chat)
        now = now.astimezone(zone)
        times: dict[str, list[str]] = {}
        for at, reminder in store.reminders.upcoming(chat.id, now, self._midnight(chat, now), each=5):
            times.setdefault(clip(reminder.text, LINE_LENGTH), []).append(words.time(at.astimezone(zone)))
        todos = []
        for item in store.items.due_by(chat.id, now.date()):
            due = item.due or now.date()
            late = words("brief.overdue", day=wording.day(words, due, now)) if due < now.date() else ""
            todos.append(" · ".join(filter(None, (clip(item.text, LINE_LENGTH), item.assignee, late))))
        sections = {
            "events": wording.lines_on(words, agenda.occurrences, now.date()),
            "reminders": [f"{', '.join(at[:4])}{'…' if at[4:] else ''} {text}" for text, at in times.items()],
            "todos": todos,
        }
        blocks = []
        for name, lines in sections.items():
            if len(lines) > MOST_LINES:
                lines[MOST_LINES:] = [words("brief.more", count=len(lines) - MOST_LINES)]
            if lines:
                blocks.append("\n".join([words(f"brief.{name}"), *lines]))
        blocks += wording.warning(words, agenda)
        title = words("brief.title", day=words.day(now.date()))
        return Post("\n\n".join(blocks), title=title, silent=chat.hushed(now)) if blocks else None


def _listens(chat: Chat) -> bool:
    return chat.approved and chat.mode is not Mode.OFF

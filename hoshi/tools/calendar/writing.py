"""Adding, changing and importing events. Each tool's slow work is prepared first, outside its transaction."""

import asyncio
import re
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from typing import Any

import prompts
from hoshi.core.chats import Chat, Media, MediaKind
from hoshi.core.errors import Refused
from hoshi.core.posts import Button
from hoshi.core.words import clip
from hoshi.core.work import Receipt
from hoshi.house.features import Preview, Result, Scope
from hoshi.store.calendar import Event
from hoshi.tools.calendar import wording
from hoshi.tools.calendar.diary import Diary
from hoshi.tools.calendar.loading import load
from hoshi.tools.calendar.mirror import rewrite
from hoshi.tools.calendar.occurrences import NAME_LENGTH, TEXT_LENGTH, Agenda, Occurrence
from hoshi.tools.calendar.times import Wish, read_time

MOST_BYTES = 1_000_000
MOST_EVENTS = 1000
CLASHES_WITHIN = timedelta(days=31)  # for a series
SHOWN = 3


@dataclass(frozen=True, slots=True)
class Draft:
    event: Event | None  # None to delete
    before: Event | None = None
    occurrence: Occurrence | None = None  # when only one of a series changes
    clashes: Agenda = field(default_factory=Agenda)
    twin: Occurrence | None = None  # the same, already in a calendar


@dataclass(frozen=True, slots=True)
class Imported:
    events: list[Event]
    skipped: int


class Writing:
    def __init__(self, diary: Diary) -> None:
        self._diary = diary
        self._house = diary.house
        self._events = diary.house.store.calendar.events

    # Adding

    def add_event(
        self,
        scope: Scope,
        title: str,
        start: str,
        end: str = "",
        repeat: str = "",
        place: str = "",
        group: str = "",
        *,
        fetched: Draft,
    ) -> Result:
        chat, now = self._target(scope, group)
        assert fetched.event
        if twin := self._stored_twin(chat, fetched.event):
            return self._confirm(scope, chat, "calendar.already", twin)
        if fetched.twin:
            text = scope.words("calendar.already", what=wording.describe(scope.words, fetched.twin, now))
            return Result(text, (Receipt(text),))
        event = self._events.add(replace(fetched.event, chat=chat.id, person=scope.person.id))
        return self._confirm(scope, chat, "calendar.added", self._events[event.id], fetched)

    async def prepare_add(self, scope: Scope, group: str = "", **asked: Any) -> Draft:
        chat, now = self._target(scope, group)
        wish = _wish(now, **asked)
        if not (wish.title and wish.start):
            raise Refused("calendar.needs_title")
        await load("edits")
        from hoshi.tools.calendar import edits

        return await self._compared(chat, now, Draft(await asyncio.to_thread(edits.create, wish, now)))

    def preview_add(self, scope: Scope, group: str = "", **asked: Any) -> Preview:
        _, now = self._target(scope, group)
        return Preview(scope.words("calendar.offer_add", what=_in_words(scope, now, _wish(now, **asked))))

    # Changing

    def change_event(
        self,
        scope: Scope,
        id: int,
        on: str = "",
        cancel: bool = False,
        title: str = "",
        start: str = "",
        end: str = "",
        repeat: str = "",
        place: str = "",
        group: str = "",
        *,
        fetched: Draft,
    ) -> Result:
        chat, now = self._target(scope, group)
        event = self._event(chat, id)
        if event != fetched.before:
            raise Refused("calendar.changed_meanwhile")
        if fetched.event is None:
            self._events.delete(id)
        else:
            event = rewrite(self._house.store, fetched.event)
        if not cancel:
            key = "calendar.changed_one" if fetched.occurrence else "calendar.changed"
            return self._confirm(scope, chat, key, event, fetched)
        key = "calendar.cancelled_one" if fetched.occurrence else "calendar.cancelled"
        text = scope.words(key, what=wording.describe(scope.words, fetched.occurrence or event, now))
        return Result(text, (Receipt(text, _subject(event, on if fetched.occurrence else "")),))

    async def prepare_change(
        self, scope: Scope, id: int, on: str = "", cancel: bool = False, group: str = "", **asked: Any
    ) -> Draft:
        chat, now = self._target(scope, group)
        wish = _wish(now, **asked)
        if not cancel and wish == Wish():
            raise Refused("calendar.no_change")
        await self._diary.agenda(chat, now, now)  # which takes in whatever was changed on a phone
        event = self._event(chat, id)
        await load("edits")
        from hoshi.tools.calendar import edits

        if on and event.repeats:
            if wish.repeat:
                raise Refused("calendar.bad_repeat")
            day = read_time(on, self._house.zone(chat))
            changed, one = await asyncio.to_thread(
                edits.change_one, event, day, None if cancel else wish, now
            )
            draft = Draft(changed, event, one)
        elif cancel:
            draft = Draft(None, event)
        else:
            draft = Draft(await asyncio.to_thread(edits.change, event, wish, now), event)
        moved = not cancel and (wish.start or wish.end or wish.repeat)
        return await self._compared(chat, now, draft) if moved else draft

    def preview_change(
        self, scope: Scope, id: int, on: str = "", cancel: bool = False, group: str = "", **asked: Any
    ) -> Preview:
        chat, now = self._target(scope, group)
        event = self._event(chat, id)
        what = wording.describe(scope.words, event, now)
        if on and event.repeats:
            day = read_time(on, self._house.zone(chat))
            what = f"{event.title}, {wording.day(scope.words, day, now)}"
        if cancel:
            return Preview(scope.words("calendar.offer_cancel", what=what), deletions=1)
        to = _in_words(scope, now, _wish(now, **asked))
        return Preview(scope.words("calendar.offer_change", what=what, to=to))

    # Importing

    def import_calendar(self, scope: Scope, message: int, group: str = "", *, fetched: Imported) -> Result:
        chat, now = self._target(scope, group)
        new, updated = [], []
        for event in fetched.events:
            known = self._events.find(chat=chat.id, uid=event.uid)
            if known and known.digest != event.digest:
                updated.append(rewrite(self._house.store, replace(event, id=known.id)))
            elif not known and not self._stored_twin(chat, event):
                new.append(self._events.add(replace(event, chat=chat.id, person=scope.person.id)))
        words, written = scope.words, new + updated
        counts = {
            "imported": len(new),
            "import_updated": len(updated),
            "import_known": len(fetched.events) - len(written),
            "import_skipped": fetched.skipped,
        }
        summary = " ".join(words(f"calendar.{key}", count=count) for key, count in counts.items() if count)
        shown = written if len(written) <= SHOWN else []
        lines = [wording.describe(words, self._events[event.id], now) for event in shown]
        named = [
            prompts.say("results/calendar.stored", id=event.id, text=line)
            for event, line in zip(shown, lines, strict=True)
        ]
        subject = _subject(written[0]) if len(written) == 1 else ""
        return Result("\n".join([summary, *named]), (Receipt("\n".join([summary, *lines]), subject),))

    async def prepare_import(self, scope: Scope, message: int, group: str = "") -> Imported:
        chat, now = self._target(scope, group)
        data = await self._house.download(self._file(scope, message), MOST_BYTES)
        await load("edits")
        from hoshi.tools.calendar import edits, ics

        contents = await asyncio.to_thread(ics.read, data, now, most=MOST_EVENTS, guests=False)
        if not contents.events:
            raise Refused("calendar.unreadable" if contents.skipped else "calendar.empty_file")
        digests = self._events.digests(chat.id)
        events = []
        for event in contents.events:
            if digests.get(event.uid, event.digest) != event.digest:
                known = self._events.find(chat=chat.id, uid=event.uid)
                event = await asyncio.to_thread(edits.merge, known, event, now) if known else event
            events.append(event)
        return Imported(events, contents.skipped)

    def preview_import(self, scope: Scope, message: int, group: str = "") -> Preview:
        name = clip(self._file(scope, message).name, NAME_LENGTH)
        return Preview(scope.words("calendar.offer_import", name=name))

    # Shared

    def _target(self, scope: Scope, group: str) -> tuple[Chat, datetime]:
        chat = self._house.chat_named(scope, group)
        return chat, scope.now.astimezone(self._house.zone(chat))

    def _event(self, chat: Chat, id: int) -> Event:
        event = self._events.find(id=id, chat=chat.id)
        if event is None:
            raise Refused("calendar.no_event")
        return event

    def _file(self, scope: Scope, id: int) -> Media:
        message = self._house.store.messages.find(id=id, chat=scope.chat.id)
        if not (message and message.media and message.media.kind is MediaKind.DOCUMENT):
            raise Refused("calendar.no_file")
        return message.media

    def _stored_twin(self, chat: Chat, event: Event) -> Event | None:
        zone = self._house.zone(chat)

        def essence(one: Event) -> object:
            return (
                one.title.casefold(),
                one.span.local(zone).start,
                one.span.all_day,
                set(one.rule.split(";")),
            )

        candidates = self._events.where(chat=chat.id, first=event.first, cancelled=False)
        return next((one for one in candidates if essence(one) == essence(event)), None)

    async def _compared(self, chat: Chat, now: datetime, draft: Draft) -> Draft:
        """With what is in the chat's calendars at the same time."""
        assert draft.event
        event = draft.event
        span = (draft.occurrence or event).span.local(self._house.zone(chat))
        series = event.repeats and not draft.occurrence
        start = max(span.start, now) if series else span.start
        end = start + CLASHES_WITHIN if series else min(span.end, start + CLASHES_WITHIN)
        agenda = await self._diary.agenda(chat, start, end)
        own = (
            [draft.occurrence]
            if draft.occurrence
            else (await self._diary.expand(chat, [event], start, end)).occurrences
        )
        others = [one for one in agenda.occurrences if not event.id or one.event != event.id]
        clashes = tuple(one for one in others if any(map(one.clashes, own)))
        twins = (
            one
            for one in others
            if (one.title.casefold(), one.span.start, one.span.all_day)
            == (event.title.casefold(), span.start, span.all_day)
        )
        return replace(
            draft, clashes=Agenda(clashes, agenda.failed), twin=None if series else next(twins, None)
        )

    def _confirm(
        self, scope: Scope, chat: Chat, key: str, event: Event, draft: Draft | None = None
    ) -> Result:
        words, now = scope.words, scope.now.astimezone(self._house.zone(chat))
        one, clashes = (draft.occurrence, draft.clashes) if draft else (None, Agenda())
        what = wording.describe(words, one or event, now)
        lines = [words(key, what=what if chat.id == scope.chat.id else f"{what} ({chat.title})")]
        for other in clashes.occurrences[:SHOWN]:
            lines.append(words("calendar.clash", what=wording.describe(words, other, now)))
        if len(clashes.occurrences) > SHOWN:
            lines.append(words("calendar.more_clashes", count=len(clashes.occurrences) - SHOWN))
        text = "\n".join(lines + wording.warning(words, clashes))
        linked = replace(event, title=one.title, place=one.place, span=one.span, rule="") if one else event
        buttons = (
            Button(words("calendar.file_button"), f"ics:{event.id}"),
            Button(words("calendar.google_button"), url=wording.google_link(linked, now)),
        )
        receipt = Receipt(text, _subject(event, str(one.span.start.date()) if one else ""), (buttons,))
        return Result(prompts.say("results/calendar.stored", id=event.id, text=text), (receipt,))


def _subject(event: Event, occurrence: str = "") -> str:
    """Changes to two occurrences of one series each keep their receipt."""
    return f"event {event.id} on {occurrence}" if occurrence else f"event {event.id}"


def _wish(
    now: datetime, title: str = "", start: str = "", end: str = "", repeat: str = "", place: str = ""
) -> Wish:
    assert now.tzinfo
    first, last = (read_time(text, now.tzinfo) if text.strip() else None for text in (start, end))
    if isinstance(first, datetime) and isinstance(last, datetime) and _fills_days(first, last):
        first, last = first.date(), last.date()
    rule = re.sub(r"(?<=\d)[-:](?=\d)", "", repeat.strip())  # an UNTIL written as an ISO time
    return Wish(
        title=clip(title, TEXT_LENGTH) or None,
        place=clip(place, TEXT_LENGTH) or None,
        start=first,
        end=last,
        repeat="" if rule.casefold() == "none" else f"FREQ={rule}" if rule.isalpha() else rule or None,
    )


def _fills_days(start: datetime, end: datetime) -> bool:
    return start.time() == time() and end.time() >= time(23, 59)


def _in_words(scope: Scope, now: datetime, wish: Wish) -> str:
    words = scope.words
    times = (
        words.moment(value, now) if isinstance(value, datetime) else wording.day(words, value, now)
        for value in (wish.start, wish.end)
        if value
    )
    repeat = (
        words("calendar.once")
        if wish.repeat == ""
        else wish.repeat and wording.repeat(words, wish.repeat, now)
    )
    return ", ".join(filter(None, (wish.title, wish.place, " – ".join(times), repeat)))

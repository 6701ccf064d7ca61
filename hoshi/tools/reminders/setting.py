"""Setting, moving and cancelling reminders. The code does the date arithmetic, never the model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from hoshi.core.chats import Chat
from hoshi.core.errors import Refused
from hoshi.core.posts import Post
from hoshi.core.words import clip
from hoshi.core.work import Receipt
from hoshi.house import House
from hoshi.house.features import Preview, Result, Scope
from hoshi.store.reminders import Reminder
from hoshi.tools.reminders.wording import for_model, question, subject
from hoshi.tools.reminders.wording import when as when_in_words
from hoshi.tools.texts import plain
from prompts import say
from scheduler.phrases import Doubt, Phrase, Unclear
from scheduler.planning import Plan, plan, replan
from scheduler.reading import read_move, read_when, split
from scheduler.repeats import Schedule
from scheduler.rules import read_repeat
from scheduler.zones import zone_called

MAX_REMINDERS = 1000  # pending in one chat
MAX_TEXT = 1000
SHORTEST_REPEAT = timedelta(minutes=5)
MAX_TIMES_A_DAY = 12
GRACE = timedelta(minutes=2)  # "in 5 seconds" can pass while the model reads it, and still fires
SAME_TIME = timedelta(minutes=1)
_NEVER = ("none", "never", "no", "once", "null")
_SHOWN = 10


class Setter:
    def __init__(self, house: House) -> None:
        self._house = house
        self._reminders = house.store.reminders

    # Tools

    def set_reminder(
        self,
        scope: Scope,
        text: str,
        when: str,
        repeat: str = "",
        until: str = "",
        zone: str = "",
        nag: bool = False,
    ) -> Result:
        return self._keep(scope, *_drafted(scope, text, when, repeat, until, zone, nag))

    def change_reminder(
        self,
        scope: Scope,
        id: int,
        text: str = "",
        when: str = "",
        repeat: str = "",
        until: str = "",
        nag: bool | None = None,
    ) -> Result:
        return self._replace(scope, *self._changed(scope, id, text, when, repeat, until, nag))

    def cancel_reminders(self, scope: Scope, ids: list[int]) -> Result:
        cancelled = self._own(scope, ids)
        for reminder in cancelled:
            self._reminders.delete(reminder.id)
        receipts = tuple(_receipt(scope, "cancelled", reminder, limit=100) for reminder in cancelled)
        if len(cancelled) > _SHOWN:
            receipts = (Receipt(scope.words("reminders.cancelled_many", count=len(cancelled))),)
        return Result(say("results/reminders.cancelled", count=len(cancelled)), receipts)

    def preview_set(self, scope: Scope, **arguments: Any) -> Preview:
        return Preview(_receipt(scope, "offer_set", _drafted(scope, **arguments)[0]).text)

    def preview_change(self, scope: Scope, **arguments: Any) -> Preview:
        return Preview(_receipt(scope, "offer_change", self._changed(scope, **arguments)[0]).text)

    def preview_cancel(self, scope: Scope, ids: list[int]) -> Preview:
        doomed = self._own(scope, ids)
        texts = ", ".join(clip(reminder.text, 40) for reminder in doomed[:_SHOWN]) + "…" * (
            len(doomed) > _SHOWN
        )
        return Preview(scope.words("reminders.offer_cancel", count=len(doomed), texts=texts), len(doomed))

    # Without a model

    def command(self, scope: Scope, words: str) -> Post | Result:
        if not words.strip():
            return Post(scope.words("reminders.usage"))
        if len(words) > MAX_TEXT + 200:
            raise Refused("reminders.too_long", limit=MAX_TEXT)
        with _asking(scope):
            phrase, text = split(words)
            reminder, guessed = _planned(scope, text, phrase)
        reminder = replace(reminder, command=scope.message.id)
        if earlier := self._reminders.find(command=scope.message.id, chat=scope.chat.id):
            return self._replace(scope, replace(reminder, id=earlier.id, nag=earlier.nag), guessed)
        return self._keep(scope, reminder, guessed)

    def follow_zone(self, chat: Chat) -> None:
        """A daily 07:30 stays 07:30 when the chat's zone is changed."""
        zone = self._house.zone(chat).key
        for reminder in self._reminders.left_behind(chat.id, zone):
            due = reminder.due and reminder.schedule.same_time_in(zone, reminder.due)
            self._reminders.set(reminder.id, schedule=reminder.schedule.moved_to(zone), due=due)

    # Storing

    def _keep(self, scope: Scope, new: Reminder, guessed: bool) -> Result:
        assert new.due
        # Timers a few seconds apart are two timers; "in 20 minutes" from two people is one.
        margin = SAME_TIME if new.due - scope.now > SHORTEST_REPEAT else timedelta()
        neighbours = self._reminders.near(scope.chat.id, new.due, margin)
        for old in neighbours:
            if plain(old.text) == plain(new.text) and old.schedule.repeat == new.schedule.repeat:
                if new.nag and not old.nag:
                    self._reminders.set(old.id, nag=True)
                return self._confirmed(scope, "exists", old.id)
        self._check_room(scope)
        result = self._confirmed(scope, "set", self._reminders.add(new).id, guessed)
        others = (say("results/reminders.same_time", line=for_model(scope, old)) for old in neighbours[:3])
        return replace(result, text="\n".join((result.text, *others)))

    def _replace(self, scope: Scope, new: Reminder, guessed: bool) -> Result:
        old = self._reminders[new.id]
        if new.due and not old.due:
            self._check_room(scope)
        if new.due != old.due:  # moving it takes the place of a snooze or a nag
            for firing in self._house.store.firings.returning(old.id):
                self._house.store.firings.set(firing.id, again=None)
        self._reminders.set(
            old.id, text=new.text, schedule=new.schedule, due=new.due, own_zone=new.own_zone, nag=new.nag
        )
        return self._confirmed(scope, "changed", old.id, guessed)

    def _confirmed(self, scope: Scope, outcome: str, id: int, guessed: bool = False) -> Result:
        stored = self._reminders[id]
        receipt = _receipt(scope, outcome, stored)
        if guessed:
            receipt = replace(receipt, text=f"{receipt.text}\n{scope.words('reminders.guessed')}")
        return Result(say(f"results/reminders.{outcome}", line=for_model(scope, stored)), (receipt,))

    def _check_room(self, scope: Scope) -> None:
        if self._reminders.count_pending(scope.chat.id) >= MAX_REMINDERS:
            raise Refused("reminders.too_many", limit=MAX_REMINDERS)

    def _own(self, scope: Scope, ids: list[int]) -> list[Reminder]:
        if not 0 < len(ids) <= MAX_REMINDERS:
            raise Refused("reminders.which")
        found = {id: self._reminders.find(id=id, chat=scope.chat.id) for id in ids}
        if missing := [str(id) for id, reminder in found.items() if reminder is None]:
            raise Refused("reminders.unknown", ids=", ".join(missing[:_SHOWN]))
        return [reminder for reminder in found.values() if reminder]

    def _changed(
        self,
        scope: Scope,
        id: int,
        text: str = "",
        when: str = "",
        repeat: str = "",
        until: str = "",
        nag: bool | None = None,
    ) -> tuple[Reminder, bool]:
        (old,) = self._own(scope, [id])
        new = replace(old, text=_checked(text or old.text), nag=old.nag if nag is None else nag)
        if not (when or repeat or until):
            return new, False
        base = old.schedule
        if plain(repeat) in _NEVER or not (old.due or until):
            base = Schedule(old.due or base.first, base.zone)
        elif base.repeat and plain(until) in _NEVER:
            base = replace(base, repeat=replace(base.repeat, until=None))
        with _asking(scope):
            phrase = _phrase(_moved(old, when), repeat, until)
            planned = replan(base, old.due, phrase, scope.message.at)
        own_zone = old.own_zone or phrase.zone is not None
        return replace(
            new, schedule=planned.schedule, due=_due(scope, planned), own_zone=own_zone
        ), planned.guessed


@contextmanager
def _asking(scope: Scope) -> Iterator[None]:
    try:
        yield
    except Unclear as unclear:
        raise question(scope, unclear) from None


def _moved(old: Reminder, when: str) -> str:
    """A move such as "an hour later" counts from the reminder's time, or from now if it has fired."""
    if old.due is None or (move := read_move(when)) is None:
        return when
    if old.schedule.repeat and len(old.schedule.repeat.times) > 1:
        raise Unclear(Doubt.UNREAD, when)
    return (old.due.astimezone(ZoneInfo(old.schedule.zone)) + move).replace(tzinfo=None).isoformat()


def _phrase(when: str, repeat: str, until: str) -> Phrase:
    phrase = read_when(when) if when.strip() else Phrase()
    if repeat and plain(repeat) not in _NEVER:
        rhythm = read_repeat(repeat)
        if not rhythm.repeats:
            raise Unclear(Doubt.UNREAD, repeat)
        if rhythm.dates and rhythm.dates[0].month is None:  # "the 31st", even if it starts on 30 April
            rhythm = replace(rhythm, monthdays=(rhythm.dates[0].day,))
        phrase = phrase.over(rhythm)
        if len(rhythm.hours or ()) > 1:
            phrase = replace(phrase, hours=rhythm.hours, part=rhythm.part)
    if until and plain(until) not in _NEVER:
        phrase = replace(phrase, until=read_when(until), lasting=None, count=None)
    return phrase


def _drafted(
    scope: Scope, text: str, when: str, repeat: str = "", until: str = "", zone: str = "", nag: bool = False
) -> tuple[Reminder, bool]:
    with _asking(scope):
        phrase = _phrase(when, repeat, until)
        if not (when.strip() or phrase.repeats):
            raise Unclear(Doubt.NO_WHEN)
        if zone:
            if (known := zone_called(zone)) is None:
                raise Refused("reminders.unknown_zone", zone=clip(zone, 60))
            phrase = replace(phrase, zone=known)
        reminder, guessed = _planned(scope, text, phrase)
    return replace(reminder, nag=nag), guessed


def _planned(scope: Scope, text: str, phrase: Phrase) -> tuple[Reminder, bool]:
    """Times count from when the message was sent, which after downtime is not now."""
    planned = plan(phrase, scope.message.at, scope.zone.key)
    reminder = Reminder(
        chat=scope.chat.id,
        person=scope.person.id,
        topic=scope.place.topic,
        text=_checked(text),
        schedule=planned.schedule,
        due=_due(scope, planned),
        own_zone=planned.schedule.zone != scope.zone.key,
    )
    return reminder, planned.guessed


def _checked(text: str) -> str:
    if not text.strip():
        raise Refused("reminders.no_text")
    if len(text) > MAX_TEXT:
        raise Refused("reminders.too_long", limit=MAX_TEXT)
    return text.strip()


def _due(scope: Scope, planned: Plan) -> datetime:
    schedule = planned.schedule
    if repeat := schedule.repeat:
        too_close = repeat.step is not None and repeat.step < SHORTEST_REPEAT
        if too_close or len(repeat.times) > MAX_TIMES_A_DAY:
            raise Refused("reminders.too_often", minutes=SHORTEST_REPEAT.seconds // 60, times=MAX_TIMES_A_DAY)
    due = schedule.after(scope.now.astimezone(UTC) - GRACE)
    if due is None:
        key = "reminders.missed" if schedule.first > scope.message.at else "reminders.past"
        raise Refused(key, when=scope.words.moment(schedule.first.astimezone(scope.zone), scope.now))
    return due


def _receipt(scope: Scope, key: str, reminder: Reminder, limit: int = 200) -> Receipt:
    text = scope.words(
        f"reminders.{key}", when=when_in_words(scope, reminder), text=clip(reminder.text, limit)
    )
    return Receipt(text, subject(reminder))

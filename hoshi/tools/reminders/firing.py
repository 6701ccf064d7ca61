"""Posting reminders when they fall due, and their Done and Snooze buttons."""

from datetime import UTC, datetime, timedelta

from hoshi.core.chats import Chat, Place
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Keyboard, Post
from hoshi.core.words import Words
from hoshi.house import House
from hoshi.house.features import Scope, Tap
from hoshi.store.reminders import Firing, Reminder
from hoshi.tools.pages import numbers
from hoshi.tools.reminders.wording import subject

LATE_AFTER = timedelta(minutes=2)
SNOOZE_MINUTES = (10, 60)
NAG_EVERY = timedelta(minutes=15)
MAX_NAGS = 8


class Bell:
    def __init__(self, house: House) -> None:
        self._house = house
        self._reminders = house.store.reminders
        self._firings = house.store.firings

    def next_due(self) -> datetime | None:
        return min(filter(None, (self._reminders.next_due(), self._firings.next_due())), default=None)

    def ring(self, now: datetime) -> None:
        """New occurrences go first, since each ends the nagging about the one before."""
        now = now.astimezone(UTC)
        if reminder := self._reminders.first_due(now):
            self._fire(reminder, now)
        elif firing := self._firings.first_due(now):
            self._bring_back(firing, now)

    def done(self, scope: Scope, argument: str) -> Tap:
        firing, reminder = self._pressed(scope, *numbers(argument, 1))
        if firing.done:
            return Tap(scope.words("reminders.already_done"), buttons=())
        self._firings.set(firing.id, done=True, again=None)
        if firing.message != scope.message.id:
            self._retire(firing)
        words = self._house.words(scope.chat)
        return Tap(post=_post(words, reminder, words("reminders.done_by", name=scope.person.name)))

    def snooze(self, scope: Scope, argument: str) -> Tap:
        id, minutes = numbers(argument, 2)
        firing, reminder = self._pressed(scope, id)
        if firing.done:
            return Tap(scope.words("reminders.already_done"), buttons=())
        if minutes not in SNOOZE_MINUTES:
            raise Refused("core.gone")
        again = scope.now.astimezone(UTC) + timedelta(minutes=minutes)
        self._firings.set(firing.id, again=again, snoozed=True)
        words = self._house.words(scope.chat)
        note = words(
            "reminders.snoozed_by", name=scope.person.name, time=words.time(again.astimezone(scope.zone))
        )
        return Tap(post=_post(words, reminder, note, buttons=_buttons(words, firing, snoozes=())))

    def _fire(self, reminder: Reminder, now: datetime) -> None:
        """After downtime, only the latest of the missed occurrences."""
        self._reminders.set(reminder.id, due=reminder.schedule.after(now))
        for earlier in self._firings.returning(reminder.id):
            if not earlier.snoozed:
                self._firings.set(earlier.id, again=None)
        chat = self._house.store.chats[reminder.chat]
        if chat.approved:
            firing = self._firings.add(
                Firing(chat=chat.id, person=reminder.person, reminder=reminder.id, at=now)
            )
            self._say(
                chat, reminder, firing, self._lateness(chat, reminder.schedule.latest(now) or now, now), now
            )

    def _bring_back(self, firing: Firing, now: datetime) -> None:
        chat, reminder = self._house.store.chats[firing.chat], self._reminders.get(firing.reminder)
        if reminder is None or not chat.approved or not (firing.snoozed or reminder.nag):
            self._firings.set(firing.id, again=None)
        elif firing.snoozed:
            self._say(chat, reminder, firing, self._lateness(chat, firing.again or now, now), now)
        elif (allowed := self._house.after_quiet_hours(chat, now)) > now:
            self._firings.set(firing.id, again=allowed)
        else:
            firing = self._firings.update(firing, nags=firing.nags + 1)
            note = "reminders.nag" if firing.nags < MAX_NAGS else "reminders.last_nag"
            self._say(chat, reminder, firing, self._house.words(chat)(note), now)

    def _say(self, chat: Chat, reminder: Reminder, firing: Firing, note: str, now: datetime) -> None:
        self._retire(firing)
        words = self._house.words(chat)
        post = _post(words, reminder, note, buttons=_buttons(words, firing, SNOOZE_MINUTES))
        message = self._house.post(Place(chat.id, reminder.topic), post, about=subject(reminder))
        again = now + NAG_EVERY if reminder.nag and firing.nags < MAX_NAGS else None
        self._firings.set(firing.id, message=message.id, again=again, snoozed=False)

    def _retire(self, firing: Firing) -> None:
        if message := self._house.store.messages.get(firing.message):
            self._house.set_buttons(message, ())

    def _lateness(self, chat: Chat, due: datetime, now: datetime) -> str:
        if now - due <= LATE_AFTER:
            return ""
        words = self._house.words(chat)
        return words("reminders.late", when=words.moment(due.astimezone(self._house.zone(chat)), now))

    def _pressed(self, scope: Scope, id: int) -> tuple[Firing, Reminder]:
        firing = self._firings.find(id=id, chat=scope.chat.id)
        reminder = firing and self._reminders.get(firing.reminder)
        if not (firing and reminder):
            raise Refused("core.gone")
        return firing, reminder


def _post(words: Words, reminder: Reminder, note: str, buttons: Keyboard = ()) -> Post:
    return Post(f"{words('reminders.fired', text=reminder.text)}\n{note}".strip(), buttons=buttons)


def _buttons(words: Words, firing: Firing, snoozes: tuple[int, ...]) -> Keyboard:
    later = (
        Button(words(f"reminders.snooze_{minutes}"), f"snooze:{firing.id}:{minutes}") for minutes in snoozes
    )
    return ((Button(words("reminders.done"), f"done:{firing.id}"), *later),)

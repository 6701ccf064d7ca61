"""Who is let in: the owner's claim, approved groups and their members. A stranger leaves no trace."""

import logging
import secrets
from datetime import datetime, timedelta

from hoshi.core.chats import Chat, Person, Place
from hoshi.core.errors import ChatMoved, SendError
from hoshi.core.events import Added, Identity, Membership, Removed, Room, Said, Sender
from hoshi.core.ports import Standing
from hoshi.core.posts import Button, Post
from hoshi.core.words import LANGUAGES, Words
from hoshi.gate.text import language_of
from hoshi.house import House
from hoshi.house.features import Chore
from hoshi.runtime.gestures import Gestures, attempt
from hoshi.runtime.tasks import Tasks
from hoshi.store import Store

log = logging.getLogger(__name__)

# An approved group that has just been upgraded looks like a strange one until the news arrives.
_LEAVE_AFTER = timedelta(seconds=2)
_RECHECK_MEMBERSHIP = timedelta(minutes=10)
_STRANGERS_REMEMBERED = 10_000


def claim_link(store: Store, username: str) -> str:
    code = store.state.get("claim_code") or secrets.token_urlsafe(16)
    store.state.set("claim_code", code)
    return f"https://t.me/{username}?start={code}"


def _app_language(sender: Sender) -> str | None:
    language = (sender.language or "")[:2].lower()
    return language if language in LANGUAGES else None


class Access:
    def __init__(self, house: House, identity: Identity, tasks: Tasks, gestures: Gestures) -> None:
        self._house = house
        self._store = house.store
        self._identity = identity
        self._tasks = tasks
        self._gestures = gestures
        self._hears_groups = identity.hears_groups
        self._checked: dict[int, datetime] = {}
        self._turned_away: set[int] = set()
        self.leaving = Chore(lambda: self._store.timers.next_due("leave"), self._leave)

    def approve_configured(self) -> None:
        for address in self._house.settings.allowed_chats:
            self._approve(Room(address, private=address > 0))

    async def check_membership(self, sender: Sender) -> None:
        """Before a private message: its sender may never have written in the group, or have left unseen."""
        now = self._house.clock.now()
        checked = self._checked.get(sender.id)
        groups = self._store.chats.groups_of(sender.id)
        settled = bool(groups) or sender.id in self._turned_away
        if self._trusted(sender.id) or (settled and checked and now - checked < _RECHECK_MEMBERSHIP):
            return
        if len(self._checked) > _STRANGERS_REMEMBERED:
            self._checked.clear()
            self._turned_away.clear()
        self._checked[sender.id] = now
        for group in groups or self._store.chats.groups():
            try:
                standing = await self._house.channel.standing(group.address, sender.id)
            except SendError:
                continue
            with self._store.atomic():
                self._set_membership(group, sender, present=standing is not Standing.ABSENT)

    async def check_hearing(self) -> None:
        self._hears_groups = await self._house.channel.hears_groups()

    def chat_for(self, room: Room, sender: Sender) -> Chat | None:
        """The chat, if this person may use Hoshi there."""
        if room.private:
            known = self._trusted(sender.id) or self._store.chats.groups_of(sender.id)
            return self._house.private_chat(sender.id) if known else None
        chat = self._store.chats.at(room.address)
        if chat is None or not chat.approved:
            self._plan_to_leave(room)
            return None
        return self._store.chats.update(chat, title=room.title) if room.title != chat.title else chat

    def meet(self, chat: Chat, sender: Sender, text: str = "") -> Person:
        """Keep a person's name and language up to date. Their writing outranks their app's setting."""
        people = self._store.people
        known = people.get(sender.id)
        language = language_of(text) or (known and known.language) or _app_language(sender)
        person = Person(id=sender.id, name=sender.name, language=language or None)
        if known is None:
            people.add(person)
        elif known != person:
            people.update(known, name=person.name, language=person.language)
        if not sender.is_bot:
            people.join(chat.id, sender.id)
        return person

    def at_the_door(self, said: Said) -> None:
        """A message from outside. It can only be the claim, or the owner's /start in a new group."""
        command, _, code = said.text.strip().partition(" ")
        starts = command.partition("@")[0].lower() == "/start" and said.forwarded_from is None
        words = Words(_app_language(said.sender) or "en")
        if not said.room.private:
            if starts and said.sender.id == self._house.owner:
                self.added(Added(room=said.room, sender=said.sender))
        elif starts and self._is_claim_code(code.strip()):
            self._claim(said.sender, words)
        elif said.sender.id not in self._turned_away:
            self._turned_away.add(said.sender.id)
            refusal = words("access.stranger" if self._is_run_by_someone else "access.unclaimed")
            self._store.after_commit(
                lambda: self._tasks.spawn(self._gestures.say(said.room.address, refusal))
            )

    def added(self, event: Added) -> None:
        configured = event.room.address in self._house.settings.allowed_chats
        known = self._store.chats.at(event.room.address)
        if known and known.approved and not configured:
            return
        if not configured and self._house.owner is None:  # whoever this is may be about to claim
            self._store.state.set(f"added_by:{event.sender.id}", str(event.room.address))
        if not configured and event.sender.id != self._house.owner:
            self._plan_to_leave(event.room)
            return
        chat = self._approve(event.room)
        words = self._house.words(chat, self.meet(chat, event.sender))
        paragraphs = [] if configured else [self._greeting(words)]
        if not (self._hears_groups or event.as_admin):
            paragraphs.append(words("access.deaf"))
        if paragraphs:
            self._house.post(Place(chat.id), Post("\n\n".join(paragraphs)))

    def removed(self, event: Removed) -> None:
        """The data stays, in case it was a mistake, until it is forgotten or outlives the retention."""
        chat = self._store.chats.at(event.room.address)
        if chat and chat.address == event.room.address:
            self._store.chats.update(chat, approved=False)

    def membership(self, event: Membership) -> None:
        chat = self._store.chats.at(event.room.address)
        if chat and chat.approved:
            self._set_membership(chat, event.member, present=event.present)

    def migrated(self, old: int, new: int) -> None:
        chat = self._store.chats.find(address=old)
        if chat and chat.approved:
            self._store.chats.move(chat, new)
            log.info("A group has a new id: %s is now %s.", old, new)

    @property
    def _is_run_by_someone(self) -> bool:
        return self._house.owner is not None or bool(self._house.settings.allowed_chats)

    def _trusted(self, person: int) -> bool:
        return person == self._house.owner or person in self._house.settings.allowed_chats

    def _set_membership(self, group: Chat, sender: Sender, *, present: bool) -> None:
        if present:
            self.meet(group, sender)
        else:
            self._store.people.leave(group.id, sender.id)

    def _is_claim_code(self, code: str) -> bool:
        expected = self._store.state.get("claim_code")
        if self._house.owner is not None or not expected:
            return False
        return secrets.compare_digest(code.encode(errors="replace"), expected.encode())

    def _claim(self, sender: Sender, words: Words) -> None:
        self._store.state.set("owner", str(sender.id))
        self._store.state.clear("claim_code")
        chat = self._house.private_chat(sender.id)
        self.meet(chat, sender)
        add = Button(
            words("access.add_to_group"), url=f"https://t.me/{self._identity.username}?startgroup=family"
        )
        self._house.post(Place(chat.id), Post(words("access.claimed", name=sender.name), buttons=((add,),)))
        if address := self._store.state.get(f"added_by:{sender.id}"):
            self.added(Added(room=Room(int(address)), sender=sender))

    def _approve(self, room: Room) -> Chat:
        chats = self._store.chats
        chat = chats.at(room.address) or chats.add(Chat(address=room.address, private=room.private))
        chat = chats.update(chat, approved=True, title=room.title or chat.title)
        self._store.timers.cancel("leave", chat.id)
        self._house.reschedule(chat)
        return chat

    def _greeting(self, words: Words) -> str:
        settings = self._house.settings
        seen = [words(f"access.judged_by_{settings.judge}")]
        if settings.anthropic_key:
            seen.append(words("access.answered_by_claude"))
        return words("access.greeting", name=settings.name, privacy=" ".join(seen))

    def _plan_to_leave(self, room: Room) -> None:
        # With nobody in charge, the data folder may just be missing: the family's group must survive that.
        if not self._is_run_by_someone:
            return
        chats, timers = self._store.chats, self._store.timers
        chat = chats.at(room.address) or chats.add(Chat(address=room.address))
        if not timers.count(kind="leave", chat=chat.id):
            timers.start("leave", chat.id, self._house.clock.now() + _LEAVE_AFTER)

    async def _leave(self, now: datetime) -> None:
        timer = self._store.timers.take("leave", now)
        await self._look_for_upgrades()
        chat = self._store.chats.get(timer.chat) if timer else None
        if chat is None or chat.approved:
            return
        if not chat.title:  # it was never in use, so nothing is kept for it
            self._store.chats.delete(chat.id)
        await self._gestures.say(chat.address, Words()("access.leaving"))
        await attempt(self._house.channel.leave, chat.address)

    async def _look_for_upgrades(self) -> None:
        """After long downtime the news of an upgrade has expired. Only a call to the old id reveals it."""
        for group in self._store.chats.groups():
            try:
                await self._house.channel.standing(group.address, self._identity.id)
            except ChatMoved as moved:
                with self._store.atomic():
                    self.migrated(group.address, moved.address)
            except SendError:
                continue

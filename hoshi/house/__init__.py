"""What the runtime and every feature share: the store, the clock, and a way to speak."""

import logging
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from hoshi.config import Settings
from hoshi.core.chats import Chat, Media, Message, Person, Place, Role
from hoshi.core.errors import Refused, SendError, StoreError
from hoshi.core.ports import Channel, Clock, Incident
from hoshi.core.posts import Keyboard, Post
from hoshi.core.words import LANGUAGES, Words
from hoshi.house.budget import Budget
from hoshi.house.features import Scope
from hoshi.pacing import QuietHours
from hoshi.store import Store
from hoshi.store.mail import Deed, Parcel

log = logging.getLogger(__name__)


class House:
    def __init__(self, settings: Settings, store: Store, clock: Clock, channel: Channel) -> None:
        self.settings = settings
        self.store = store
        self.clock = clock
        self.channel = channel
        self.budget = Budget(store, settings, clock)
        self.on_parcel: Callable[[int], None] = lambda chat: None
        self.schedulers: list[Callable[[Chat], None]] = []
        self.admins: set[tuple[int, int]] = set()  # chat and person, as last looked up

    # Who and where

    @property
    def owner(self) -> int | None:
        claimed = self.store.state.get("owner")
        return self.settings.owner_id or (int(claimed) if claimed else None)

    def is_admin(self, scope: Scope) -> bool:
        # Someone's own private chat, and an anonymous admin's group, both have the sender's id as address.
        trusted = (self.owner, scope.chat.address)
        return scope.person.id in trusted or (scope.chat.id, scope.person.id) in self.admins

    def reschedule(self, chat: Chat) -> None:
        """Set the chat's timers anew, as its settings now stand."""
        for schedule in self.schedulers:
            schedule(chat)

    def zone(self, chat: Chat) -> ZoneInfo:
        return ZoneInfo(chat.zone) if chat.zone else self.settings.zone

    def words(self, chat: Chat, person: Person | None = None) -> Words:
        """In the person's language for a reply; without one, in the chat's."""
        if person and person.language:
            return Words(person.language)
        if chat.language:
            return Words(chat.language)
        spoken = Counter(member.language for member in self.store.people.members(chat.id))
        return Words(max(LANGUAGES, key=lambda language: spoken[language]))

    def scope(self, message: Message, person: Person | None = None) -> Scope:
        """For the message's sender, unless another person is acting on it."""
        chat = self.store.chats[message.chat]
        person = (
            person or self.store.people.get(message.sender) or Person(id=message.sender, name=message.name)
        )
        zone = self.zone(chat)
        now = self.clock.now().astimezone(zone)
        return Scope(
            chat=chat, person=person, message=message, now=now, zone=zone, words=self.words(chat, person)
        )

    def chat_named(self, scope: Scope, group: str | None) -> Chat:
        """The chat whose lists, calendar or facts are meant. Only a private chat can name another."""
        if not group or not scope.chat.private:
            return scope.chat
        groups = self.store.chats.groups_of(scope.person.id)
        named = [chat for chat in groups if chat.title.casefold() == group.strip().casefold()]
        if len(named) != 1:
            raise Refused("core.which_group", groups=", ".join(chat.title for chat in groups) or "-")
        return named[0]

    def after_quiet_hours(self, chat: Chat, moment: datetime) -> datetime:
        if not chat.quiet_hours:
            return moment
        return QuietHours.parse(chat.quiet_hours).release(moment.astimezone(self.zone(chat)))

    async def download(self, media: Media, limit: int) -> bytes:
        if media.size > limit:
            raise Refused("core.file_too_large", megabytes=limit // 1_000_000)
        try:
            data = await self.channel.download(media)
        except SendError:
            raise Refused("core.file_unavailable") from None
        if len(data) > limit:
            raise Refused("core.file_too_large", megabytes=limit // 1_000_000)
        return data

    # Speaking. Each of these writes an outbox row, so it commits with the caller's other writes.

    def post(
        self,
        place: Place,
        post: Post,
        *,
        reply_to: int | None = None,
        about: str = "",
        permit: int | None = None,
    ) -> Message:
        """Enter a post in the history, and queue it."""
        said = Message(
            chat=place.chat,
            topic=place.topic,
            role=Role.HOSHI,
            name=self.settings.name,
            text=post.plain,
            at=self.clock.now(),
            reply_to=reply_to,
            about=about,
        )
        with self.store.atomic():
            said = self.store.messages.add(said)
            self._queue(Parcel(chat=place.chat, message=said.id, post=post, permit=permit))
        return said

    def reply(self, to: Message, post: Post, *, about: str = "") -> Message:
        return self.post(to.place, post, reply_to=to.id, about=about)

    def edit(self, message: Message, post: Post) -> None:
        self.store.messages.set(message.id, text=post.plain)
        self._queue(Parcel(chat=message.chat, message=message.id, deed=Deed.EDIT, post=post))

    def set_buttons(self, message: Message, buttons: Keyboard) -> None:
        post = Post(buttons=buttons)
        self._queue(Parcel(chat=message.chat, message=message.id, deed=Deed.SET_BUTTONS, post=post))

    def remove(self, message: Message) -> None:
        self._queue(Parcel(chat=message.chat, message=message.id, deed=Deed.DELETE))

    def react(self, message: Message, emoji: str, *, or_say: str = "") -> None:
        """`or_say` is sent instead in a chat that has reactions turned off."""
        self._queue(
            Parcel(chat=message.chat, message=message.id, deed=Deed.REACT, emoji=emoji, post=Post(or_say))
        )

    def _queue(self, parcel: Parcel) -> None:
        self.store.outbox.add(parcel)
        self.store.after_commit(partial(self.on_parcel, parcel.chat))

    # The owner

    def private_chat(self, person: int) -> Chat:
        chats = self.store.chats
        return chats.at(person) or chats.add(Chat(address=person, private=True, approved=True))

    def incident(self, incident: Incident, *, active: bool) -> None:
        """Tell the owner once, and again only if it has passed and come back."""
        key = f"incident:{incident}"
        try:
            if active == bool(self.store.state.get(key)):
                return
            log.log(
                logging.WARNING if active else logging.INFO, "%s %s", incident, "began" if active else "ended"
            )
            with self.store.atomic():
                if not active:
                    self.store.state.clear(key)
                    return
                self.store.state.set(key, self.clock.now().isoformat())
                if self.owner is not None:
                    chat = self.private_chat(self.owner)
                    self.post(Place(chat.id), Post(self.words(chat)(f"incidents.{incident}")))
        except StoreError as error:
            log.warning("Could not record %s. %s", incident, error)

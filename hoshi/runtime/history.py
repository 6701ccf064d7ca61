"""Entering what a channel reports in a chat's history."""

from hoshi.core.chats import Chat, Message, Mode, Role
from hoshi.core.events import Identity, Pressed, Said
from hoshi.house import House


class History:
    def __init__(self, house: House, identity: Identity) -> None:
        self._house = house
        self._messages = house.store.messages
        self._identity = identity

    def find(self, chat: Chat, address: int, ref: int) -> Message | None:
        """A ref from before the chat moved would name another message now."""
        return self._messages.find(chat=chat.id, ref=ref) if address == chat.address else None

    def keep(self, chat: Chat, said: Said, *, command: bool = False, pending: bool = True) -> Message:
        own = said.sender.id == self._identity.id
        role = Role.HOSHI if own else Role.BOT if said.sender.is_bot else Role.PERSON
        message = Message(
            chat=chat.id,
            topic=said.topic,
            ref=said.ref if said.room.address == chat.address else None,
            role=Role.COMMAND if command else role,
            sender=said.sender.id,
            name=self._house.settings.name if own else said.sender.name,
            text=said.text,
            at=min(said.at, self._house.clock.now()),  # "in 5 minutes" must not count from the future
            reply_to=self._quoted(chat, said.reply_to) if said.reply_to else None,
            media=said.media,
            album=said.album,
            forwarded_from=said.forwarded_from,
            pending=pending,
        )
        return self._messages.add(message)

    def holding(self, chat: Chat, press: Pressed) -> Message:
        """The post whose button was pressed, which may have outlived its place in the history."""
        return self.find(chat, press.room.address, press.ref) or self._messages.add(
            Message(
                chat=chat.id,
                topic=press.topic,
                ref=press.ref if press.room.address == chat.address else None,
                role=Role.HOSHI,
                name=self._house.settings.name,
                text=press.text,
                at=self._house.clock.now(),
            )
        )

    def _quoted(self, chat: Chat, said: Said) -> int | None:
        """A reply brings its message along, even one from before Hoshi joined."""
        if known := self.find(chat, said.room.address, said.ref):
            return known.id
        unkept = chat.mode is Mode.OFF or said.text.startswith("/")
        return None if unkept else self.keep(chat, said, pending=False).id

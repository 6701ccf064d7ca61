"""The rules that come before any judgment."""

from collections import Counter
from datetime import timedelta

from hoshi.core.chats import Chat, Message, Mode, Role
from hoshi.core.decisions import Reason
from hoshi.core.posts import Post
from hoshi.house import House

MESSAGES_A_MINUTE = 300
BOT_TURNS, BOT_WINDOW = 2, timedelta(minutes=10)


class Controls:
    def __init__(self, house: House) -> None:
        self._house = house
        self._store = house.store
        self._minute = 0.0
        self._sent: Counter[tuple[int, int]] = Counter()

    def floods(self, message: Message) -> bool:
        """Count a message against its sender's limit, and say so once when that is passed."""
        if (minute := message.at.timestamp() // 60) != self._minute:
            self._minute, self._sent = minute, Counter()
        self._sent[message.chat, message.sender] += 1
        excess = self._sent[message.chat, message.sender] - MESSAGES_A_MINUTE
        if excess == 1 and message.role is not Role.BOT:
            words = self._house.scope(message).words
            self._house.reply(message, Post(words("gate.too_many", count=MESSAGES_A_MINUTE)))
        return excess > 0

    def objection(self, chat: Chat, message: Message) -> Reason | None:
        """Why even a message that is meant for Hoshi starts nothing."""
        if chat.mode is Mode.OFF:  # switched off while this one waited
            return Reason.MODE_OFF
        if message.role is Role.BOT:
            turns = self._store.requests.from_bots(chat.id, self._house.clock.now() - BOT_WINDOW)
            if turns >= BOT_TURNS:
                return Reason.BOT_LIMIT
        if message.album:
            others = (item for item in self._store.messages.album_of(message) if item.id != message.id)
            if any(self._store.requests.count(message=item.id) for item in others):
                return Reason.ALBUM
        return None

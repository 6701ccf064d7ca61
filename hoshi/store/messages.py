"""Chat history."""

from hoshi.core.chats import Message, Place
from hoshi.store.table import Table

_HERE = "chat = ? AND topic = ? AND role != 'command'"


class Messages(Table[Message]):
    name = "messages"
    record = Message

    # In order of arrival, not of time: Hoshi's posts carry this machine's clock, and the rest Telegram's.

    def recent(self, place: Place, limit: int) -> list[Message]:
        """The latest messages, oldest first."""
        return self._select(f"{_HERE} ORDER BY id DESC LIMIT ?", *place, limit)[::-1]

    def before(self, message: Message, limit: int) -> list[Message]:
        return self._select(
            f"{_HERE} AND id < ? ORDER BY id DESC LIMIT ?", *message.place, message.id, limit
        )[::-1]

    def after(self, message: Message) -> list[Message]:
        return self._select(f"{_HERE} AND id > ? ORDER BY id", *message.place, message.id)

    def album_of(self, message: Message) -> list[Message]:
        if message.album is None:
            return [message]
        return self._select("album = ? AND +chat = ? ORDER BY id", message.album, message.chat)

    def undecided(self) -> list[Message]:
        return self._select("pending ORDER BY id")

    def delivered(self, message: Message, ref: int) -> None:
        # A quick reply or tap can bring a copy of the post into the history before its send returns.
        self.db.run("UPDATE messages SET ref = NULL WHERE chat = ? AND ref = ?", message.chat, ref)
        self.set(message.id, ref=ref)

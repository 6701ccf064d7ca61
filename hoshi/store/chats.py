"""Chats, people, and who belongs where."""

from hoshi.core.chats import Chat, Person
from hoshi.store.table import Table


class Chats(Table[Chat]):
    name = "chats"
    record = Chat

    def at(self, address: int) -> Chat | None:
        """The chat that has this address, or once had it."""
        return self.find(address=address) or self._first(
            "id = (SELECT chat FROM former_addresses WHERE address = ?)", address
        )

    def groups(self) -> list[Chat]:
        return self.where(private=False, approved=True)

    def groups_of(self, person: int) -> list[Chat]:
        return self._select(
            "approved AND NOT private AND id IN (SELECT chat FROM members WHERE person = ?) ORDER BY id",
            person,
        )

    def move(self, chat: Chat, address: int) -> None:
        """Give a chat its new address. Everything else hangs on its id, and so comes along."""
        self.db.run("INSERT OR REPLACE INTO former_addresses VALUES (?, ?)", chat.address, chat.id)
        # Refs start again at the new address, where the old ones would name other messages.
        self.db.run("UPDATE messages SET ref = NULL WHERE chat = ?", chat.id)
        if early := self.find(address=address):
            self._absorb(chat, early)
        self.set(chat.id, address=address)

    def _absorb(self, chat: Chat, early: Chat) -> None:
        """What came from the new address before the news of the move belongs to the same chat."""
        self.db.run("DELETE FROM timers WHERE chat = ?", early.id)
        for table, columns in self.db.tables().items():
            if "chat" in columns:
                self.db.run(f"UPDATE OR IGNORE {table} SET chat = ? WHERE chat = ?", chat.id, early.id)
        self.delete(early.id)


class People(Table[Person]):
    name = "people"
    record = Person

    def members(self, chat: int) -> list[Person]:
        return self._select("id IN (SELECT person FROM members WHERE chat = ?) ORDER BY name", chat)

    def join(self, chat: int, person: int) -> None:
        self.db.run("INSERT OR IGNORE INTO members VALUES (?, ?)", chat, person)

    def leave(self, chat: int, person: int) -> None:
        self.db.run("DELETE FROM members WHERE chat = ? AND person = ?", chat, person)

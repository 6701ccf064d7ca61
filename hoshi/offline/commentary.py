"""Showing each decision in the terminal as it is committed, before anything that follows from it."""

from hoshi.channels.terminal import Screen
from hoshi.core.chats import Mode
from hoshi.store import Store


class Commentary:
    def __init__(self, store: Store, chat: int, screen: Screen) -> None:
        self._store = store
        self._chat = chat
        self._screen = screen
        self._awaited: list[int] = []
        store.db.on_commit.append(self._look)

    def expect(self, ref: int) -> None:
        """Call it just before the runtime receives that message."""
        self._awaited.append(ref)

    def _look(self) -> None:
        for ref in list(self._awaited):
            message = self._store.messages.find(chat=self._chat, ref=ref)
            if message and message.pending:
                continue
            self._awaited.remove(ref)
            if message and (decision := self._store.decisions.get(message.id)):
                self._screen.decision(decision)
            elif message is None and self._store.chats.count(id=self._chat, mode=Mode.OFF):
                self._screen.aside("↳ not heard: the mode is off.")

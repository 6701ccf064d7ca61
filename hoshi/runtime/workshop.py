"""Where admitted messages go. The bot runs jobs there; a replay only pretends to."""

from typing import Protocol

from hoshi.core.chats import Message, Place
from hoshi.core.work import InHand, Request


class Workshop(Protocol):
    def busy(self, place: Place) -> InHand | None:
        """A volunteered or background job does not make Hoshi busy."""

    def admit(self, request: Request) -> None: ...

    def stop(self, message: Message) -> bool:
        """End the work in that message's chat, and say so. False if there was none."""

"""Typing, marks and other signs that may be lost without harm. They never delay a reply."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import ParamSpec

from hoshi.core.chats import Message, Place
from hoshi.core.errors import SendError
from hoshi.core.posts import Post
from hoshi.house import House
from hoshi.runtime.tasks import Tasks

log = logging.getLogger(__name__)
Arguments = ParamSpec("Arguments")

# All from the few reactions that Telegram allows.
RECEIVED = "👀"
HANDED_OFF = "🤝"
NOTED = "✍"
HEARD = "👌"
HUSHED = "🙊"
CHEERS = "🎉"
THANKED = "❤"

_TYPING_SECONDS = 4.5


async def attempt(
    call: Callable[Arguments, Awaitable[object]], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> None:
    try:
        await call(*args, **kwargs)
    except SendError as error:
        log.debug("A gesture failed: %s", error)


class Gestures:
    def __init__(self, house: House, tasks: Tasks) -> None:
        self._house = house
        self._tasks = tasks
        self._wanted: dict[int, str | None] = {}

    def mark(self, message: Message, emoji: str | None) -> None:
        self._house.store.after_commit(partial(self._want, message, emoji))

    def keep_typing(self, place: Place) -> asyncio.Task[None]:
        """Until the task is cancelled."""
        return self._tasks.spawn(self._type(self._house.store.chats[place.chat].address, place.topic))

    async def say(self, address: int, text: str) -> None:
        """Speak where nothing can be stored: to a stranger, or with a full disk."""
        for send in self._house.channel.parts(address, 0, Post(text), None):
            await self._house.channel.ready(address)
            await attempt(send)

    async def _type(self, address: int, topic: int) -> None:
        while True:
            # Its own task, because cancelling a request in flight would cost the connection.
            self._tasks.spawn(attempt(self._house.channel.typing, address, topic))
            await asyncio.sleep(_TYPING_SECONDS)

    def _want(self, message: Message, emoji: str | None) -> None:
        if message.id not in self._wanted:
            self._tasks.spawn(self._show(message))
        self._wanted[message.id] = emoji

    async def _show(self, message: Message) -> None:
        """One call at a time for a message, so that the latest mark is the one left standing."""
        shown: str | None = ""
        try:
            chat = self._house.store.chats.get(message.chat)
            while chat and message.ref is not None and shown != self._wanted[message.id]:
                shown = self._wanted[message.id]
                await attempt(self._house.channel.react, chat.address, message.ref, shown)
        finally:
            del self._wanted[message.id]

"""What has arrived but is not yet decided. A reply or a write waits for it, since it may be a correction."""

import asyncio
from collections import defaultdict
from datetime import timedelta

from hoshi.core.chats import Message, Place

LATE_AFTER = timedelta(minutes=2)
_LONGEST_WAIT_SECONDS = 10


class Backlog:
    def __init__(self) -> None:
        self._undecided: defaultdict[Place, dict[int, asyncio.Future[None]]] = defaultdict(dict)
        self.caught_up = asyncio.Event()
        self.caught_up.set()

    def expect(self, message: Message) -> None:
        if message.id not in self._undecided[message.place]:
            self._undecided[message.place][message.id] = asyncio.get_running_loop().create_future()

    def decided(self, message: Message) -> None:
        if verdict := self._undecided[message.place].pop(message.id, None):
            verdict.set_result(None)

    def undecided_in(self, chat: int) -> set[int]:
        return {id for place, waiting in self._undecided.items() if place.chat == chat for id in waiting}

    async def turn_of(self, message: Message) -> None:
        """Wait for the message before this one, which has waited for the one before it."""
        waiting = self._undecided[message.place]
        if previous := max((id for id in waiting if id < message.id), default=None):
            await asyncio.wait([waiting[previous]], timeout=_LONGEST_WAIT_SECONDS)

    async def verdicts(self, place: Place, *, after: int = 0) -> None:
        """Wait for those pending now. Later ones do not count, or steady chatter would hold a reply."""
        if pending := [verdict for id, verdict in self._undecided[place].items() if id > after]:
            await asyncio.wait(pending, timeout=_LONGEST_WAIT_SECONDS)

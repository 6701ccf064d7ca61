"""Keeps sends and edits within Telegram's flood limits. An unhurried chat never waits."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass, field

BURST = 3  # at once in a chat; after that, one a second


class _Window:
    def __init__(self, sends: int, seconds: float) -> None:
        self._sent: deque[float] = deque(maxlen=sends)
        self._seconds = seconds
        self.free_at = 0.0

    def take(self, now: float) -> None:
        self._sent.append(now)
        if len(self._sent) == self._sent.maxlen:
            self.free_at = self._sent[0] + self._seconds


@dataclass
class _Chat:
    # Windows are a little longer than Telegram's, which counts a send only when it arrives.
    minute: _Window = field(default_factory=lambda: _Window(20, 62))
    paid_until: float = 0.0  # each send costs a second
    paused_until: float = 0.0


class FloodLimits:
    def __init__(self) -> None:
        self._overall = _Window(30, 1.1)
        self._chats: defaultdict[int, _Chat] = defaultdict(_Chat)

    async def take(self, address: int) -> None:
        clock, chat = asyncio.get_running_loop().time, self._chats[address]
        # Another sender may take the slot during the wait, so look again afterwards.
        while (wait := self._free_at(chat) - clock()) > 0.001:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        now = clock()
        chat.paid_until = max(chat.paid_until, now) + 1
        self._overall.take(now)
        if address < 0:  # a group
            chat.minute.take(now)

    def pause(self, address: int, seconds: float) -> None:
        self._chats[address].paused_until = asyncio.get_running_loop().time() + seconds

    def _free_at(self, chat: _Chat) -> float:
        return max(
            chat.paid_until - (BURST - 1), chat.paused_until, chat.minute.free_at, self._overall.free_at
        )

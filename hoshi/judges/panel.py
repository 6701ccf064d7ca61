"""Choosing the judge for each message, and giving up on it in time."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter

from hoshi.core.decisions import Ruling, Scene
from hoshi.core.ports import Incident, Judge
from hoshi.house import House

log = logging.getLogger(__name__)

DEADLINE_SECONDS = 3
FAILURES_BEFORE_STAND_IN = 3
RETRY_SECONDS = 60
_AT_ONCE = 64


@dataclass
class Panel:
    """The embedded judge never filters in front of a hosted one. It rules when none is set or affordable."""

    house: House
    load_embedded: Callable[[], Judge]
    hosted: Judge | None = None
    stand_in: Judge | None = None

    def __post_init__(self) -> None:
        self._failures = 0
        self._retry_at = 0.0
        self._seats = asyncio.Semaphore(_AT_ONCE)

    @cached_property
    def embedded(self) -> Judge:
        return self.load_embedded()

    async def rule(self, scene: Scene) -> Ruling:
        if self.hosted is None:
            return await self._ask(self.embedded, scene, deadline=None)
        async with self._seats:
            if self.house.budget.spent():
                return await self._ask(self.embedded, scene, deadline=None)
            now = asyncio.get_running_loop().time()
            if self.stand_in and self._down:
                if now < self._retry_at:
                    return await self._ask(self.stand_in, scene)
                self._retry_at = now + RETRY_SECONDS  # this message alone finds out whether it is back
            ruling = await self._ask(self.hosted, scene)
            was_down = self._down
            self._count(failed=ruling.answers is None, now=now)
            if self.stand_in and was_down and ruling.answers is None:
                return await self._ask(self.stand_in, scene)
            return ruling

    @property
    def _down(self) -> bool:
        return self._failures >= FAILURES_BEFORE_STAND_IN

    def _count(self, *, failed: bool, now: float) -> None:
        self._failures = self._failures + 1 if failed else 0
        self._retry_at = now + RETRY_SECONDS
        if self._down or not failed:
            self.house.incident(Incident.JUDGE_DOWN, active=failed)

    async def _ask(self, judge: Judge, scene: Scene, deadline: float | None = DEADLINE_SECONDS) -> Ruling:
        started = perf_counter()
        try:
            verdict = await asyncio.wait_for(judge.judge(scene), deadline)
        except Exception as error:  # whatever went wrong, the gate fails open
            log.warning("The %s judge failed: %s", judge.name, type(error).__name__)
            return Ruling(None, judge.name, (perf_counter() - started) * 1000)
        milliseconds = (perf_counter() - started) * 1000
        if verdict.usage:
            self.house.budget.record(scene.message.chat, "judge", verdict.usage)
        return Ruling(verdict.answers, verdict.model, milliseconds)

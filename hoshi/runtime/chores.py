"""Running what has fallen due. The store says when; the clock only wakes the process."""

import asyncio
import inspect
import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from hoshi.core.errors import StoreError
from hoshi.house import House
from hoshi.house.features import Chore
from hoshi.house.toolbox import resolved
from hoshi.runtime.tasks import STORE_RETRY_SECONDS, Tasks

log = logging.getLogger(__name__)

_PAUSE_AFTER_FAILURE = timedelta(seconds=30)


class Chores:
    def __init__(self, house: House, tasks: Tasks, chores: Sequence[Chore]) -> None:
        self._house = house
        self._tasks = tasks
        self._chores = chores
        self._running: set[Chore] = set()
        self._paused: dict[Chore, datetime] = {}
        self._looking = False
        self._alarm: datetime | None = None

    def look(self) -> None:
        """Anything committed may have brought a chore nearer. Many commits share one look."""
        if not self._looking:
            self._looking = True
            self._tasks.spawn(self._look())

    async def _look(self) -> None:
        self._looking = False
        now = self._house.clock.now()
        later = []
        for chore in self._chores:
            if chore in self._running or (due := chore.next_due()) is None:
                continue
            due = max(due, self._paused.get(chore, due))
            if due <= now:
                self._running.add(chore)
                self._tasks.spawn(self._run(chore))
            else:
                later.append(due)
        if later and min(later) != self._alarm:
            self._alarm = min(later)
            self._house.clock.wake_at(self._alarm, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        self.look()

    async def _run(self, chore: Chore) -> None:
        now = self._house.clock.now()
        try:
            if inspect.iscoroutinefunction(chore.run):
                await resolved(chore.run(now))
            else:
                with self._house.store.atomic():
                    chore.run(now)
                await asyncio.sleep(0)
        except StoreError as error:
            log.warning("%s Trying again.", error)
            self._paused[chore] = now + timedelta(seconds=STORE_RETRY_SECONDS)
        except Exception:
            log.exception("A chore failed, and will be tried again.")
            self._paused[chore] = now + _PAUSE_AFTER_FAILURE
        finally:
            self._running.discard(chore)
        self.look()

"""The runtime's background tasks, held in one place so that none is lost and all can be ended."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from hoshi.core.errors import StoreError
from hoshi.store import Store

log = logging.getLogger(__name__)
Value = TypeVar("Value")

STORE_RETRY_SECONDS = 5


class Tasks:
    def __init__(self) -> None:
        self.running: set[asyncio.Task[None]] = set()
        self._closed = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self.running.add(task)
        task.add_done_callback(self._ended)
        if self._closed:
            task.cancel()
        return task

    async def close(self) -> None:
        self._closed = True
        for task in self.running:
            task.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self.running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed.", exc_info=error)


async def commit(store: Store, write: Callable[[], Value], *, synced: bool = True) -> Value:
    """Run a write as one transaction, and again for as long as the disk is full."""
    while True:
        try:
            with store.atomic(synced=synced):
                return write()
        except StoreError as error:
            log.warning("%s Trying again.", error)
            await asyncio.sleep(STORE_RETRY_SECONDS)

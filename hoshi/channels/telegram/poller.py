"""The long-poll loop. An update is on disk before Telegram is told that it arrived."""

import asyncio
import logging
import traceback
from contextlib import suppress

from hoshi.channels.telegram.channel import BATCH, TelegramChannel, pause_after
from hoshi.channels.telegram.transport import BadToken, Conflict
from hoshi.channels.telegram.updates import Raw, events_of
from hoshi.core.errors import SendError, StoreError
from hoshi.core.ports import Incident, Listener
from hoshi.store import Store

log = logging.getLogger(__name__)

_LONG_POLL = 50
_PAUSE_AFTER_CONFLICT = 5
# Two copies take turns at winning, so one good poll does not show that the other has gone.
_ALONE_AFTER = 600


class Poller:
    def __init__(self, channel: TelegramChannel, store: Store, listener: Listener) -> None:
        """The channel must be started before `run`."""
        self._channel = channel
        self._store = store
        self._listener = listener
        self._reported: dict[Incident, bool] = {}
        self._failures = 0
        self._contested_at = 0.0
        self.polled = asyncio.Event()  # set by every poll that works

    async def run(self) -> None:
        """Runs until it is cancelled."""
        self._contested_at = asyncio.get_running_loop().time()
        while True:
            try:
                await self._follow()
            except (SendError, StoreError) as error:
                await self._recover(error)

    async def _follow(self) -> None:
        """Poll until something fails.

        An offset is used for one poll only. Ids may restart lower after a quiet week, and an old offset would
        then discard new messages. What comes twice for want of one is skipped by the inbox.
        """
        await self._hand_over()
        offset, behind = None, True
        while True:
            updates = await self._channel.poll(offset, wait=0 if behind else _LONG_POLL)
            if updates:
                self._store.inbox.add(updates)
                await self._hand_over()
            offset = updates[-1]["update_id"] + 1 if updates else None
            behind = len(updates) >= BATCH
            if not behind:
                self._caught_up()
            self._note_success(wrote=bool(updates))

    async def _hand_over(self) -> None:
        while rows := self._store.inbox.waiting():
            for row, update in rows:
                try:
                    await self._deliver(row, update, last=row == rows[-1][0])
                except StoreError:
                    raise
                except Exception as error:
                    _log_without_text(f"Update {update['update_id']} was skipped", error)
                    self._store.inbox.done(row)
                await asyncio.sleep(0)  # a long backlog must not hold up sends and timers

    async def _deliver(self, row: int, update: Raw, *, last: bool) -> None:
        """The last commit syncs the whole batch, before the next poll acknowledges it."""
        events = events_of(update, self._channel.identity)
        for event in events:
            await self._listener.prepare(event)
        with self._store.atomic(synced=last):
            for event in events:
                self._listener.receive(event)
            self._store.inbox.done(row)

    def _caught_up(self) -> None:
        try:
            self._listener.caught_up()
        except StoreError:
            raise
        except Exception as error:
            _log_without_text("Catching up failed", error)

    def _note_success(self, *, wrote: bool) -> None:
        self.polled.set()
        if self._failures:
            log.info("Receiving from Telegram again.")
            self._failures = 0
        self._report(Incident.BAD_TOKEN, active=False)
        if wrote:
            self._report(Incident.DISK_FULL, active=False)
        if asyncio.get_running_loop().time() - self._contested_at > _ALONE_AFTER:
            self._report(Incident.SECOND_COPY, active=False)

    async def _recover(self, error: SendError | StoreError) -> None:
        if not self._failures:
            log.warning("Not receiving from Telegram: %s", error)
        pause = pause_after(error, self._failures)
        self._failures += 1
        match error:
            case Conflict() if "webhook" in str(error).lower():
                with suppress(SendError):  # the next poll shows whether it worked
                    await self._channel.remove_webhook()
            case Conflict():
                self._contested_at = asyncio.get_running_loop().time()
                self._report(Incident.SECOND_COPY, active=True)
                pause = max(pause, _PAUSE_AFTER_CONFLICT)
            case BadToken():
                self._report(Incident.BAD_TOKEN, active=True)
            case StoreError():
                self._report(Incident.DISK_FULL, active=True)
        await asyncio.sleep(pause)

    def _report(self, incident: Incident, *, active: bool) -> None:
        if self._reported.get(incident) != active:
            self._reported[incident] = active
            self._listener.incident(incident, active=active)


def _log_without_text(what: str, error: Exception) -> None:
    """An exception's own message may quote the chat, so only its type and place are logged."""
    log.error("%s: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))

"""Emptying the outbox, in order within each chat.

An attempt is recorded before it is made. So after a lost response or a crash, an answer or a reminder is
sent at most once more, and a volunteered remark is not sent again.
"""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from hoshi.core.chats import Message
from hoshi.core.errors import ChatMoved, NotSent, OutcomeUnknown, Rejected, StoreError
from hoshi.core.ports import ON_LEAVING
from hoshi.core.work import Fate
from hoshi.house import House
from hoshi.runtime.backlog import Backlog
from hoshi.runtime.permits import has_permit
from hoshi.runtime.tasks import STORE_RETRY_SECONDS, Tasks, commit
from hoshi.store.mail import Deed, Parcel

log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 60


class Courier:
    def __init__(self, house: House, backlog: Backlog, on_moved: Callable[[int, int], None]) -> None:
        self._house = house
        self._store = house.store
        self._backlog = backlog
        self._on_moved = on_moved
        self._tasks = Tasks()
        self._rounds: set[int] = set()

    def resume(self) -> None:
        for chat in self._store.outbox.chats():
            self.wake(chat)

    def wake(self, chat: int) -> None:
        if chat not in self._rounds:
            self._rounds.add(chat)
            self._tasks.spawn(self._round(chat))

    async def close(self, grace_seconds: float) -> None:
        """Let sends in flight finish, so that a clean stop doubles nothing."""
        if self._tasks.running:
            await asyncio.wait(self._tasks.running, timeout=grace_seconds)
        await self._tasks.close()

    async def _round(self, chat: int) -> None:
        failures = 0
        try:
            while parcel := self._store.outbox.next(chat):
                try:
                    await self._deliver(parcel)
                    failures = 0
                except (NotSent, OutcomeUnknown) as error:
                    log.warning("Sending failed: %s", error)
                    told = error.retry_after if isinstance(error, NotSent) else None
                    await asyncio.sleep(told or min(0.5 * 2 ** min(failures, 10), _LONGEST_PAUSE_SECONDS))
                    failures += 1
                except StoreError:
                    await asyncio.sleep(STORE_RETRY_SECONDS)
                except Exception as error:  # one bad parcel must not block the chat for ever
                    log.warning("Gave up on a %s.", parcel.deed, exc_info=not isinstance(error, Rejected))
                    await commit(self._store, partial(self._give_up, parcel))
        finally:
            self._rounds.discard(chat)

    async def _deliver(self, parcel: Parcel) -> None:
        chat, message = self._store.chats[parcel.chat], self._store.messages[parcel.message]
        try:
            if parcel.deed is Deed.SEND:
                await self._send(parcel, message, chat.address)
            else:
                await self._alter(parcel, message, chat.address)
                self._store.outbox.delete(parcel.id)
        except ChatMoved as moved:
            with self._store.atomic():
                self._on_moved(chat.address, moved.address)
            if self._store.chats[parcel.chat].address == chat.address:
                raise Rejected("the chat's new address is taken") from None

    async def _send(self, parcel: Parcel, message: Message, address: int) -> None:
        """Send the next part."""
        outbox, channel = self._store.outbox, self._house.channel
        question = self._store.messages.get(message.reply_to)
        parts = channel.parts(address, message.topic, parcel.post, question.ref if question else None)
        last = parcel.parts_sent + 1 >= len(parts)
        if not parts or parcel.attempts > (0 if parcel.permit else 1):
            if parts and not parcel.permit:
                log.warning("Post %d was sent twice with no word back, and may be lost.", message.id)
            self._advance(parcel, last=last or bool(parcel.permit))
            return
        await channel.ready(address)
        if parcel.permit and not parcel.parts_sent:
            await self._backlog.verdicts(message.place)
            if not has_permit(self._house, parcel.permit):
                self._withdraw(parcel.permit, message)
                return
        if not outbox.count(id=parcel.id):  # forgotten during the wait
            return
        # Counted no earlier, or two restarts while Telegram is slow to connect would use up both attempts.
        ON_LEAVING.set(lambda: outbox.set(parcel.id, attempts=parcel.attempts + 1))
        try:
            ref = await parts[parcel.parts_sent]()
        except (NotSent, ChatMoved):
            outbox.set(parcel.id, attempts=parcel.attempts)
            raise
        finally:
            ON_LEAVING.set(None)

        def delivered() -> None:
            self._store.messages.delivered(message, ref)
            self._advance(parcel, last=last)

        await commit(self._store, delivered)

    def _advance(self, parcel: Parcel, *, last: bool) -> None:
        if last:
            self._store.outbox.delete(parcel.id)
        else:
            self._store.outbox.set(parcel.id, parts_sent=parcel.parts_sent + 1, attempts=0)

    def _withdraw(self, request: int, remark: Message) -> None:
        with self._store.atomic():
            self._store.requests.set(request, fate=Fate.LEFT_ALONE)
            self._store.messages.delete(remark.id)

    async def _alter(self, parcel: Parcel, message: Message, address: int) -> None:
        """These come to the same thing however often they are repeated."""
        channel = self._house.channel
        if message.ref is None:
            raise Rejected("the message cannot be reached")
        if parcel.deed is Deed.REACT:
            await channel.react(address, message.ref, parcel.emoji)
        elif parcel.deed is Deed.DELETE:
            await channel.delete(address, message.ref)
        else:
            await channel.ready(address)
            if parcel.deed is Deed.EDIT:
                await channel.edit(address, message.ref, parcel.post)
            else:
                await channel.set_buttons(address, message.ref, parcel.post.buttons)

    def _give_up(self, parcel: Parcel) -> None:
        self._store.outbox.delete(parcel.id)
        message = self._store.messages.get(parcel.message)
        if message and parcel.deed is Deed.REACT and parcel.post.text:
            self._house.reply(message, parcel.post)

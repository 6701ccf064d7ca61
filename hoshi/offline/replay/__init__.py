"""What Hoshi would have done in an exported chat."""

import asyncio
import signal
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from multiprocessing import get_context

from hoshi.config import Settings
from hoshi.core.chats import Media, MediaKind
from hoshi.core.decisions import Decision, Reason
from hoshi.core.events import Room, Said, Sender
from hoshi.offline.export import Export, ExportedMessage
from hoshi.offline.rehearsal import HOSHI_ID, as_words, open_group, rehearsing
from hoshi.offline.replay import parts
from hoshi.offline.replay.parts import Part
from hoshi.offline.replay.tally import Tally

Observer = Callable[[ExportedMessage, Decision | None], None]

_WORKERS = 2  # each holds its own judge, and about 100 MB
_MEDIA = {"photo": MediaKind.PHOTO, "file": MediaKind.DOCUMENT, "sticker": MediaKind.STICKER}


def replay(export: Export, settings: Settings, observe: Observer = lambda *_: None) -> Tally:
    """Each message with text is counted once. The rest are only context, and are observed with None."""
    tally = Tally(export, settings)

    def count(message: ExportedMessage, decision: Decision | None) -> None:
        if decision:
            tally.add(message, decision, command=as_words(message.text) != message.text)
        observe(message, decision)

    messages = sorted(export.messages, key=lambda message: message.at)
    # A hosted judge would be paid for each run-up, and its time is spent waiting anyway.
    if settings.judge == "local" and len(messages) > parts.PART_LENGTH:
        with get_context("spawn").Pool(_WORKERS, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            decided = pool.imap(partial(_decisions, settings), parts.cut(messages))
            for message, decision in zip(messages, chain.from_iterable(decided), strict=True):
                count(message, decision)
    elif messages:
        tally.spent_usd = asyncio.run(_rehearse(settings, Part(messages), count))
    return tally


def _decisions(settings: Settings, part: Part) -> list[Decision | None]:
    decisions: list[Decision | None] = []
    asyncio.run(_rehearse(settings, part, lambda _, decision: decisions.append(decision)))
    return decisions


async def _rehearse(settings: Settings, part: Part, observe: Observer) -> float:
    """Returns what the judge cost."""
    messages = [*part.run_up, *part.messages]
    # A personal chat is two people talking to each other, so it is a group here too.
    script = _Script(Room(-1))
    async with rehearsing(settings, messages[0].at) as rehearsal:
        store = rehearsal.house.store
        chat = open_group(rehearsal.house, script.room)
        for message in part.quoted:
            rehearsal.recall(chat, script.next(message))
        for place, message in enumerate(messages):
            said, decision = script.next(message), None
            await rehearsal.wait_until(said.at)
            if message.text.strip():
                decision = await rehearsal.hear(chat, said)
                assert decision, "nothing in an export is run as a command"
                if decision.reason is Reason.HUSH:  # nobody heard Hoshi, so there was nothing to hush
                    store.chats.set(chat.id, hushed_until=None)
            else:
                rehearsal.recall(chat, said)
            if place >= len(part.run_up):
                observe(message, decision)
        return store.spending.total(messages[0].at)


class _Script:
    """Turns exported messages into events. It numbers them afresh, since a merged export can repeat an id."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self._people: dict[int | str, int] = {}
        self._refs: dict[int | None, int] = {}
        self._count = 0

    def next(self, message: ExportedMessage) -> Said:
        self._count += 1
        person = self._people.setdefault(
            message.sender_id or message.sender, HOSHI_ID + 1 + len(self._people)
        )
        said = Said(
            room=self.room,
            ref=self._count,
            sender=Sender(person, message.sender, message.from_bot),
            at=message.at,
            text=as_words(message.text),
            media=Media(_MEDIA.get(message.media, MediaKind.OTHER)) if message.media else None,
            forwarded_from=message.forwarded_from,
        )
        quoted = self._refs.get(message.reply_to)
        self._refs[message.id] = said.ref
        # The history holds the quoted message already, and finds it by its ref alone.
        return replace(said, reply_to=replace(said, ref=quoted)) if quoted else said

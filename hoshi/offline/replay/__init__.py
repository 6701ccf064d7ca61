"""What Hoshi would have done in an exported chat."""

from collections.abc import Callable
from dataclasses import replace

from hoshi.config import Settings
from hoshi.core.chats import Media, MediaKind
from hoshi.core.decisions import Decision, Reason
from hoshi.core.events import Room, Said, Sender
from hoshi.offline.export import Export, ExportedMessage
from hoshi.offline.rehearsal import HOSHI_ID, as_words, open_group, rehearsing
from hoshi.offline.replay.tally import Tally

Observer = Callable[[ExportedMessage, Decision | None], None]

_MEDIA = {"photo": MediaKind.PHOTO, "file": MediaKind.DOCUMENT, "sticker": MediaKind.STICKER}


async def replay(export: Export, settings: Settings, observe: Observer = lambda *_: None) -> Tally:
    """Each message with text is decided once. The rest are only context, and are observed with None."""
    tally = Tally(export, settings)
    messages = sorted(export.messages, key=lambda message: message.at)
    if not messages:
        return tally
    # A personal chat is two people talking to each other, so it is a group here too.
    script = _Script(Room(-1, export.title))
    async with rehearsing(settings, messages[0].at) as rehearsal:
        store = rehearsal.house.store
        chat = open_group(rehearsal.house, script.room)
        for message in messages:
            said, decision = script.next(message), None
            await rehearsal.wait_until(said.at)
            if message.text.strip():
                decision = await rehearsal.hear(chat, said)
                assert decision, "nothing in an export is run as a command"
                if decision.reason is Reason.HUSH:  # nobody heard Hoshi, so there was nothing to hush
                    store.chats.set(chat.id, hushed_until=None)
                tally.add(message, decision, command=said.text != message.text)
            else:
                rehearsal.recall(chat, said)
            observe(message, decision)
        tally.spent_usd = store.spending.total(messages[0].at)
    return tally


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

"""The keyless tour: one evening of a made-up family, through the real gate, reminders and summary."""

from datetime import datetime, time
from importlib.resources import files
from pathlib import Path
from zoneinfo import ZoneInfo

from hoshi import stats
from hoshi.channels.terminal import Screen, TerminalChannel
from hoshi.config import Settings
from hoshi.core.events import Said
from hoshi.core.words import Words
from hoshi.offline.commentary import Commentary
from hoshi.offline.rehearsal import BUSY_FOR, identity_of, open_group, rehearsing
from hoshi.tools import reminders

_ZONE = ZoneInfo("UTC")
_EVENING = datetime(2027, 3, 3, 17, tzinfo=_ZONE)  # a Wednesday
_OPENING = """Hoshi reads a family's group chat and mostly stays quiet. Here is one made-up evening. \
Each message goes through the real gate, which can ignore it, start a new turn, or steer the job in hand.
"""
_LIMITS = f"""The decisions were made just now by the embedded judge, and the reminder really fired, \
on a clock that follows the chat. No answer was written and no plain-words request was carried out: \
that takes a model key. Hoshi only counted as busy for {BUSY_FOR.seconds} seconds after each request. \
A short chat that was written for show says nothing of accuracy; `hoshi eval` measures that."""
_NEXT = """  hoshi chat                 be the family yourself, here in the terminal
  hoshi replay result.json   see what Hoshi would have done in your own chat
  hoshi setup                put it in your Telegram group"""


async def give_tour(screen: Screen) -> None:
    """Reads no settings, so no key is ever used."""
    settings = Settings(home=Path(), zone=_ZONE)
    channel = TerminalChannel(screen, identity_of(settings.name), settings.name, lambda: house.clock.now())
    channel.label = lambda said: f"{said.at:%H:%M}"
    screen.note("✦ A tour of Hoshi", "bold yellow")
    screen.note(_OPENING)
    async with rehearsing(settings, _EVENING, channel=channel, features=[reminders.feature]) as rehearsal:
        house = rehearsal.house
        chat = house.store.chats.update(open_group(house, channel.room), language="en")
        commentary = Commentary(house.store, chat.id, screen)
        for line in (files(__package__) / "tour.txt").read_text(encoding="utf-8").splitlines():
            at, _, typed = line.partition(" ")
            await rehearsal.wait_until(datetime.combine(_EVENING, time.fromisoformat(at), _ZONE))
            said = channel.read(typed)
            assert isinstance(said, Said)
            commentary.expect(said.ref)
            await rehearsal.hear(chat, said)
            await rehearsal.settle()
        summary = stats.describe(await stats.summarise(house, [chat], house.clock.now()), Words())
    for title, text in (
        ("On Sunday evening, the group gets a summary like this", summary.plain),
        ("What this does not prove", _LIMITS),
        ("Next", _NEXT),
    ):
        screen.note(f"\n{title}", "bold yellow")
        screen.note(text)

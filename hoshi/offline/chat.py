"""`hoshi chat`: the whole of Hoshi, with real jobs, in a group that lives in the terminal."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, suppress
from datetime import timedelta
from io import TextIOWrapper

from anyio.from_thread import start_blocking_portal

from hoshi.app.wiring import running
from hoshi.channels.terminal import Prompt, Screen, TerminalChannel
from hoshi.config import Settings
from hoshi.core.chats import Place
from hoshi.core.errors import Problem
from hoshi.core.events import Said
from hoshi.core.ports import Clock
from hoshi.core.work import TurnKind
from hoshi.offline.commentary import Commentary
from hoshi.offline.rehearsal import guest_house, identity_of, open_group
from hoshi.offline.replay.cost import JUDGE_NAMES
from hoshi.runtime import Runtime
from scheduler.clock import SystemClock

WAITS_FOR = timedelta(minutes=1)  # when piped input ends
_LOOK_EVERY_SECONDS = 0.02
_HOW = """
  Ana: dinner at 8?                speak as Ana, who goes on until another name
  Ben: #1 sounds good              reply to message 1
  Ben: /remind in 10 seconds tea   a command; try /stats and /help too
  Ana: !Done                       press a button
  /quit                            leave; nothing is saved
"""


class Group:
    def __init__(self, runtime: Runtime, channel: TerminalChannel, screen: Screen) -> None:
        self.channel = channel
        self._runtime = runtime
        self._house = runtime.house
        self._store = runtime.house.store
        self._screen = screen
        self._chat = open_group(self._house, channel.room)
        self._house.reschedule(self._chat)
        self._commentary = Commentary(self._store, self._chat.id, screen)

    async def take(self, line: str) -> None:
        """Returns at once, so that the next line can steer whatever this one starts."""
        try:
            event = self.channel.read(line)
        except Problem as problem:
            self._screen.aside(str(problem))
            return
        if event is None:
            return
        await self._runtime.prepare(event)
        if isinstance(event, Said):
            self._commentary.expect(event.ref)
        with self._store.atomic():
            self._runtime.receive(event)

    async def catch_up(self) -> None:
        """Until all that was said is decided, and all that is ready is sent."""
        await asyncio.sleep(_LOOK_EVERY_SECONDS)
        while self._store.messages.undecided() or self._store.outbox.chats():  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_EVERY_SECONDS)

    async def finish(self) -> None:
        """See jobs through, and whatever else falls due within `WAITS_FOR`."""
        store, horizon = self._store, self._house.clock.now() + WAITS_FOR
        has_model = bool(self._house.settings.anthropic_key)
        while True:
            await self.catch_up()
            requests = store.requests.open(Place(self._chat.id))
            dues = [request.due for request in requests if has_model or request.turn is TurnKind.ASKED]
            dues += filter(None, (store.reminders.next_due(), store.notebook.next_due()))
            if not store.jobs.count() and all(due > horizon for due in dues):
                break
        if dues:
            self._screen.note("What falls due later ends with this chat.", "dim")


@asynccontextmanager
async def terminal_group(settings: Settings, screen: Screen, clock: Clock) -> AsyncIterator[Group]:
    identity = identity_of(settings.name)
    channel = TerminalChannel(screen, identity, settings.name, clock.now)
    with guest_house(settings, clock, channel) as house:
        channel.folder = house.settings.home
        async with running(house, identity) as runtime:
            runtime.caught_up()
            await asyncio.sleep(0)  # the runtime's first tasks begin
            yield Group(runtime, channel, screen)


def converse(settings: Settings) -> None:
    """Hoshi runs on a thread of its own, so that reminders fire while the prompt waits."""
    screen = Screen()
    at_keyboard = sys.stdin.isatty() and sys.stdout.isatty()
    answers = f"{settings.model} answers" if settings.anthropic_key else "there is no key for answers"
    screen.note(f"A family group with {settings.name} in it.", "bold")
    screen.note(f"Messages are judged by {JUDGE_NAMES[settings.judge]}, and {answers}.")
    screen.note(_HOW if at_keyboard else "", "dim")
    if isinstance(sys.stdin, TextIOWrapper) and not at_keyboard:
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    with (
        suppress(KeyboardInterrupt),
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(_on_the_real_clock(settings, screen)) as group,
    ):
        for line in _typed(Prompt(screen), group.channel) if at_keyboard else sys.stdin:
            if line.strip().lower() in ("/quit", "/exit"):
                break
            portal.call(group.take, line)
            if not at_keyboard:
                portal.call(group.catch_up)
        if not at_keyboard:
            portal.call(group.finish)


@asynccontextmanager
async def _on_the_real_clock(settings: Settings, screen: Screen) -> AsyncIterator[Group]:
    with closing(SystemClock()) as clock:
        async with terminal_group(settings, screen, clock) as group:
            yield group


def _typed(prompt: Prompt, channel: TerminalChannel) -> Iterator[str]:
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield prompt.ask(f"{channel.speaker}> ")
    print()

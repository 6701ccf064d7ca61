"""The production runtime on a throwaway store, with a clock that follows the chat and no main model."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from hoshi.app.wiring import running
from hoshi.config import Settings
from hoshi.core.chats import Chat, Media, Message, Place
from hoshi.core.decisions import Decision
from hoshi.core.errors import Rejected
from hoshi.core.events import Identity, Room, Said
from hoshi.core.ports import Channel, Clock, Send, Standing
from hoshi.core.posts import Keyboard, Post
from hoshi.core.work import Fate, InHand, Request, TurnKind
from hoshi.house import House
from hoshi.house.features import Feature
from hoshi.runtime import Runtime
from hoshi.runtime.dispatch import parse_command
from hoshi.runtime.history import History
from hoshi.runtime.work.desk import gist
from hoshi.store import Store

BUSY_FOR = timedelta(seconds=30)
HOSHI_ID = 1  # people are numbered from 2


def identity_of(name: str) -> Identity:
    return Identity(HOSHI_ID, f"{name.lower().replace(' ', '_')}_bot")


def as_words(text: str) -> str:
    """A saved command is judged as words: running a "/mode off" would hide everything after it."""
    return text.replace("/", "", 1) if parse_command(text).name else text


@contextmanager
def guest_house(settings: Settings, clock: Clock, channel: Channel) -> Iterator[House]:
    """A house that knows nothing of the real one's data folder, owner or chats, and leaves nothing."""
    with TemporaryDirectory(prefix="hoshi-") as folder, closing(Store()) as store:
        own = replace(settings, home=Path(folder), owner_id=None, allowed_chats=(), backups=0)
        yield House(own, store, clock, channel)


def open_group(house: House, room: Room) -> Chat:
    """It gets no timers, so nothing is tuned on remarks that nobody could react to."""
    return house.store.chats.add(Chat(address=room.address, title=room.title, approved=True))


class ChatClock:
    """Time passes only when it is told to."""

    def __init__(self, start: datetime) -> None:
        self._now = start.astimezone(UTC)
        self._alarm: tuple[datetime, Callable[[], None]] | None = None

    def now(self) -> datetime:
        return self._now

    def wake_at(self, when: datetime, callback: Callable[[], None]) -> None:
        self._alarm = (when, callback)

    def step_towards(self, moment: datetime) -> bool:
        """Go to that moment, unless the alarm comes first. True if it rang."""
        if self._alarm is None or self._alarm[0] > moment:
            self._now = max(self._now, moment.astimezone(UTC))
            return False
        (when, ring), self._alarm = self._alarm, None
        self._now = max(self._now, when.astimezone(UTC))
        ring()
        return True


class SilentChannel:
    def parts(self, address: int, topic: int, post: Post, reply_to: int | None) -> Sequence[Send]:
        return ()

    async def download(self, media: Media) -> bytes:
        raise Rejected("there are no files here")

    async def standing(self, address: int, person: int) -> Standing:
        return Standing.ADMIN

    async def hears_groups(self) -> bool:
        return True

    async def ready(self, address: int) -> None: ...

    async def edit(self, address: int, ref: int, post: Post) -> None: ...

    async def set_buttons(self, address: int, ref: int, buttons: Keyboard) -> None: ...

    async def delete(self, address: int, ref: int) -> None: ...

    async def react(self, address: int, ref: int, emoji: str | None) -> None: ...

    async def typing(self, address: int, topic: int) -> None: ...

    async def answer_press(self, press_id: str, toast: str) -> None: ...

    async def leave(self, address: int) -> None: ...

    async def set_menu(self, menus: Mapping[str, Mapping[str, str]]) -> None: ...


class PretendWorkshop:
    """Runs no model and says nothing. It is busy for `BUSY_FOR` after each request."""

    def __init__(self, house: House) -> None:
        self._house = house
        self._jobs: dict[Place, tuple[InHand, datetime]] = {}

    def take_on(self, place: Place, job: InHand) -> None:
        self._jobs[place] = (job, self._house.clock.now() + BUSY_FOR)

    def busy(self, place: Place) -> InHand | None:
        job, until = self._jobs.get(place, (None, None))
        return job if until and self._house.clock.now() < until else None

    def admit(self, request: Request) -> None:
        # The gate's rules read these rows. One that is already answered starts no real job.
        self._house.store.requests.add(replace(request, fate=Fate.ANSWERED))
        if request.turn is TurnKind.VOLUNTEERED:
            return
        job = self.busy(request.place)
        if job and request.steers:
            self.take_on(request.place, replace(job, branch=job.branch | {request.message}))
        else:
            asked = self._house.store.messages[request.message]
            branch = frozenset(filter(None, (asked.id, asked.reply_to)))
            self.take_on(request.place, InHand(gist(asked), asked.sender, branch))

    def stop(self, message: Message) -> bool:
        was_busy = self.busy(message.place) is not None
        self._jobs.pop(message.place, None)
        return was_busy


class Rehearsal:
    def __init__(self, runtime: Runtime, clock: ChatClock, workshop: PretendWorkshop) -> None:
        self.house = runtime.house
        self.workshop = workshop
        self._runtime = runtime
        self._clock = clock
        self._history = History(self.house, identity_of(self.house.settings.name))

    def recall(self, chat: Chat, said: Said) -> Message:
        """Enter a message in the history, undecided."""
        return self._history.keep(chat, said, pending=False)

    async def hear(self, chat: Chat, said: Said) -> Decision | None:
        """Put a message through the gate. A command has no decision."""
        store, tasks = self.house.store, self._runtime.tasks
        others = set(tasks.running)
        with store.atomic():
            self._runtime.receive(said)
        for task in tasks.running - others:
            await task
        message = self._history.find(chat, said.room.address, said.ref)
        return store.decisions.get(message.id) if message else None

    async def wait_until(self, moment: datetime) -> None:
        """Let chat time pass, with whatever falls due on the way."""
        while self._clock.step_towards(moment):
            await self.settle()

    async def settle(self) -> None:
        """Until the runtime has nothing left to do or to send."""
        while self._runtime.tasks.running or self.house.store.outbox.chats():  # noqa: ASYNC110
            await asyncio.sleep(0)


@asynccontextmanager
async def rehearsing(
    settings: Settings,
    start: datetime,
    *,
    channel: Channel | None = None,
    features: Sequence[Callable[[House], Feature]] = (),
) -> AsyncIterator[Rehearsal]:
    """Only `settings.judge` rules: neither a stand-in nor a spent budget may pass for it."""
    key = settings.anthropic_key if settings.judge == "claude" else ""
    settings = replace(settings, anthropic_key=key, daily_budget_usd=math.inf)
    clock = ChatClock(start)
    with guest_house(settings, clock, channel or SilentChannel()) as house:
        workshop = PretendWorkshop(house)
        chosen = [feature(house) for feature in features]
        identity = identity_of(settings.name)
        async with running(house, identity, workshop=workshop, with_features=chosen) as runtime:
            runtime.caught_up()
            await asyncio.sleep(0)  # the runtime's first tasks begin
            yield Rehearsal(runtime, clock, workshop)

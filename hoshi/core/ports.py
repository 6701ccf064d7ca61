"""The seams between the runtime and the outside world."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextvars import ContextVar
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from hoshi.core.chats import Media
from hoshi.core.decisions import Ruling, Scene, Verdict
from hoshi.core.events import Event
from hoshi.core.posts import Keyboard, Post

Send = Callable[[], Awaitable[int]]
# A channel whose sends can be lost calls this, once connected, just before the words leave.
ON_LEAVING: ContextVar[Callable[[], None] | None] = ContextVar("on_leaving", default=None)


class Standing(StrEnum):
    ABSENT = "absent"
    MEMBER = "member"
    ADMIN = "admin"


class Channel(Protocol):
    """A chat service. Addresses and refs are its own ids. Every call can raise a `SendError`."""

    async def ready(self, address: int) -> None:
        """Wait until flood limits allow one more send or edit there, and take that slot.

        It is apart from the send, so that the caller can still change its mind after the wait.
        """

    def parts(self, address: int, topic: int, post: Post, reply_to: int | None) -> Sequence[Send]:
        """One send for each message that the post needs, each returning its ref. Always splits alike."""

    async def edit(self, address: int, ref: int, post: Post) -> None: ...

    async def set_buttons(self, address: int, ref: int, buttons: Keyboard) -> None: ...

    async def delete(self, address: int, ref: int) -> None: ...

    async def react(self, address: int, ref: int, emoji: str | None) -> None:
        """Set Hoshi's reaction to a message, or clear it."""

    async def typing(self, address: int, topic: int) -> None: ...

    async def answer_press(self, press_id: str, toast: str) -> None: ...

    async def download(self, media: Media) -> bytes: ...

    async def standing(self, address: int, person: int) -> Standing: ...

    async def hears_groups(self) -> bool:
        """False in privacy mode, which the owner can switch while Hoshi runs."""

    async def leave(self, address: int) -> None: ...

    async def set_menu(self, menus: Mapping[str, Mapping[str, str]]) -> None:
        """Publish command descriptions by language, then by command. The first language is the default."""


class Incident(StrEnum):
    """Trouble that the owner hears of once, until it has passed."""

    SECOND_COPY = "second_copy"
    BAD_TOKEN = "bad_token"
    DISK_FULL = "disk_full"
    JUDGE_DOWN = "judge_down"
    MODEL_DOWN = "model_down"
    BUDGET_SPENT = "budget_spent"
    BACKUP_FAILED = "backup_failed"


class Listener(Protocol):
    """The runtime, as a channel sees it. Events come one at a time, in order."""

    async def prepare(self, event: Event) -> None:
        """Look up whatever `receive` will need. Called outside any transaction; never asks a model."""

    def receive(self, event: Event) -> None:
        """Called inside the transaction that marks the event's inbox row as done."""

    def caught_up(self) -> None:
        """Called after each poll, empty or not, that leaves nothing known to be waiting."""

    def incident(self, incident: Incident, *, active: bool) -> None:
        """Report trouble, or its end. Cheap to repeat, and never raises."""


class Judge(Protocol):
    name: str

    async def judge(self, scene: Scene) -> Verdict:
        """May raise anything."""


class Bench(Protocol):
    """The judges together, with their deadline and their stand-bys."""

    async def rule(self, scene: Scene) -> Ruling:
        """Never raises."""


class Transcriber(Protocol):
    async def transcribe(self, audio: bytes) -> str: ...


class Clock(Protocol):
    def now(self) -> datetime:
        """In UTC."""

    def wake_at(self, when: datetime, callback: Callable[[], None]) -> None:
        """Call back on the event loop at that time, however late. Replaces the last alarm."""

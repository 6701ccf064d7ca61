"""How a feature plugs in: tools for the model, commands and buttons for people, and chores."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Any
from zoneinfo import ZoneInfo

from hoshi.core.chats import Chat, Message, Person, Place
from hoshi.core.posts import Keyboard, Post
from hoshi.core.words import Words
from hoshi.core.work import Receipt


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    """Who is acting, and where. It comes from the runtime, never from the model."""

    chat: Chat
    person: Person
    message: Message  # the request, the command, or the message that holds the button
    now: datetime  # in the chat's zone
    zone: ZoneInfo
    words: Words  # in this person's language

    @property
    def place(self) -> Place:
        return self.message.place


@dataclass(frozen=True, slots=True)
class Result:
    text: str  # for the model
    receipts: tuple[Receipt, ...] = ()  # for the chat, read back from what was stored
    blocks: tuple[dict[str, Any], ...] = ()  # images and documents for the model


@dataclass(frozen=True, slots=True)
class Preview:
    """What a write would do, for the button that offers it."""

    text: str
    deletions: int = 0  # past one in a job, a person must tap


class Effect(Enum):
    READ = auto()  # plain or async
    WRITE = auto()  # plain: it commits together with its result, and gets an Undo
    OUTSIDE = auto()  # async: it writes elsewhere, so it is tried at most once


@dataclass(frozen=True, slots=True)
class Tool:
    """`run(scope, **arguments)`, which may raise `Refused`.

    Its name and schema come from its signature, and its description from `prompts/tools/`. Arguments
    are validated against the annotations. `preview` takes the same arguments; every write has one.
    """

    run: Callable[..., Result | Awaitable[Result]]
    effect: Effect = Effect.READ
    preview: Callable[..., Preview] | None = None
    # Async, with the same arguments, for a local write that must look outside first.
    # What it returns reaches `run` as the keyword `fetched`, which the model does not see.
    fetch: Callable[..., Awaitable[Any]] | None = None
    needs_tap: bool = False
    definition: dict[str, Any] | None = None  # ready-made, for a tool that a server describes and validates


@dataclass(frozen=True, slots=True)
class Tap:
    """The answer to a button press."""

    toast: str = ""
    post: Post | None = None  # replaces the message that holds the button
    buttons: Keyboard | None = None  # or replaces only its buttons
    spent: bool = False  # or takes away only the button that was pressed


# Both get what follows the command, or the button's "verb:", and may raise `Refused`. A plain one runs in
# a transaction, exactly once. An async command may run again after a crash, so its writes must be repeatable.
# A plain command that returns a `Result` is confirmed by its receipts, with an Undo.
Command = Callable[[Scope, str], Post | Result | Awaitable[Post]]
Press = Callable[[Scope, str], Tap | Awaitable[Tap]]


@dataclass(frozen=True, slots=True)
class Chore:
    """Work that falls due. `next_due` is asked after every commit, so it is one indexed look-up.

    `run(now)` does a small piece of what is due, which must move `next_due` on. A plain one runs in a
    transaction; an async one opens its own. It is called again for as long as something is due.
    """

    next_due: Callable[[], datetime | None]
    run: Callable[[datetime], Awaitable[None] | None]


@dataclass(frozen=True, kw_only=True)
class Feature:
    tools: Sequence[Tool] = ()
    tools_for: Callable[[Chat], Sequence[Tool]] | None = None  # those that only some chats have
    commands: Mapping[str, Command] = field(default_factory=dict)
    rerun_on_edit: Sequence[str] = ()  # commands that run again, for the same message, when it is edited
    buttons: Mapping[str, Press] = field(default_factory=dict)
    chores: Sequence[Chore] = ()
    context: Callable[[Scope], str] | None = None  # a few lines that the model sees on every turn
    # Sets a chat's timers. Called at start, on approval, and when its settings change.
    schedule: Callable[[Chat], None] | None = None
    serve: Callable[[], Coroutine[Any, Any, None]] | None = None  # runs beside the bot until it is cancelled

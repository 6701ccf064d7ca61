"""Admitted messages, the jobs that answer them, and the notebook of what is not yet started."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from hoshi.core.chats import Message, Place
from hoshi.core.posts import Keyboard


class TurnKind(StrEnum):
    ASKED = "asked"
    FAILED_OPEN = "failed_open"
    VOLUNTEERED = "volunteered"


class Fate(StrEnum):
    """Where a request stands. Every one leaves the first two states in the end."""

    WAITING = "waiting"
    IN_HAND = "in_hand"
    ANSWERED = "answered"
    HANDED_OFF = "handed_off"
    NOTED = "noted"
    FAILED = "failed"
    STOPPED = "stopped"
    LEFT_ALONE = "left_alone"


class Wait(StrEnum):
    """Why a request did not start at once. Those that waited alike get one reply."""

    BACKLOG = "backlog"
    DELAY = "delay"
    REVISIT = "revisit"


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    id: int = 0
    chat: int
    topic: int
    message: int
    at: datetime
    due: datetime
    turn: TurnKind = TurnKind.ASKED
    direct: bool = False
    steers: bool = False  # it belongs to the job's own answer, and needs none of its own
    wait: Wait | None = None
    marked: bool = False  # it carries the "received" reaction
    note: str = ""  # facts for the model, such as an edit's earlier text
    from_notebook: str = ""  # the item, if that is where it comes from
    fate: Fate = Fate.WAITING
    job: int | None = None

    @property
    def place(self) -> Place:
        return Place(self.chat, self.topic)


@dataclass(frozen=True, slots=True)
class Receipt:
    """A change as it was stored, or an offer to make one, in Hoshi's own words."""

    text: str
    subject: str = ""  # such as "reminder 12"; a later receipt for it replaces an earlier one
    buttons: Keyboard = ()
    change: int | None = None  # what Undo takes back
    is_change: bool = True  # an offer, or a notice about a file, is not


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    done: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """A turn under way. The row goes when the job ends."""

    id: int = 0
    chat: int
    topic: int
    message: int  # what the answer is threaded to
    title: str
    turn: TurnKind = TurnKind.ASKED
    brief: str | None = None  # set for a background job, which sees nothing else
    receipts: tuple[Receipt, ...] = ()
    steps: tuple[Step, ...] = ()
    steps_post: int | None = None
    deletions: int = 0
    noted: bool = False  # it has put something in the notebook
    answered: bool = False  # only the closing nudge is left
    restarts: int = 0

    @property
    def place(self) -> Place:
        return Place(self.chat, self.topic)


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    id: int = 0
    chat: int
    topic: int
    message: int
    text: str
    promised: bool = False  # Hoshi's own promise
    parked: bool = False  # by a stop or a failure: only a person may start it
    due: datetime | None = None
    after_job: int | None = None


@dataclass(frozen=True, slots=True)
class InHand:
    """The job that keeps Hoshi busy in a conversation, as the gate sees it."""

    title: str
    asker: int
    branch: frozenset[int] = frozenset()  # the messages that belong to it
    steps: tuple[Step, ...] = ()

    def concerns(self, message: Message) -> bool:
        return message.sender == self.asker or message.reply_to in self.branch

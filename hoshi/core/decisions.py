"""What a judge is shown, what it answers, and what the gate decides."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from hoshi.core.chats import Message
from hoshi.core.money import Usage

SCENE_LENGTH = 12
UNCERTAIN_BELOW = 0.66


@dataclass(frozen=True, slots=True)
class Correction:
    """A message that the family said Hoshi got wrong."""

    text: str
    for_hoshi: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    name: str  # what this family calls Hoshi
    earlier: tuple[Message, ...]  # oldest first
    message: Message
    replied_to: Message | None = None
    busy: str | None = None  # the job in hand
    corrections: tuple[Correction, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Answers:
    """The probability that each of the judge's questions is true."""

    for_hoshi: float
    same_plan: float | None = None  # asked only while busy
    open_request: float = 0.0
    can_help: float = 0.0
    answered: float = 0.0
    intrudes: float = 0.0
    good_news: float = 0.0


@dataclass(frozen=True, slots=True)
class Verdict:
    answers: Answers | None  # None when the judge answered with junk, which is still paid for
    model: str
    usage: Usage | None = None  # None when it cost nothing


@dataclass(frozen=True, slots=True)
class Ruling:
    """How asking went. Without answers, the gate fails open."""

    answers: Answers | None
    judge: str
    milliseconds: float


class Action(StrEnum):
    IGNORE = "ignore"
    STEER = "steer"
    NEW_TURN = "new_turn"


class Reason(StrEnum):
    # Direct
    PRIVATE = "private"
    MENTION = "mention"
    REPLY = "reply"
    NAME = "name"
    SUMMONED = "summoned"
    # Controls
    MODE_OFF = "mode_off"
    QUIET_MODE = "quiet_mode"
    HUSHED = "hushed"
    BOT_LIMIT = "bot_limit"
    RATE_LIMIT = "rate_limit"
    NO_TEXT = "no_text"
    ALBUM = "album"
    STOP = "stop"
    HUSH = "hush"
    PROGRESS = "progress"
    FEEDBACK = "feedback"
    # Judged
    FOR_HOSHI = "for_hoshi"
    SAME_PLAN = "same_plan"
    OPEN_QUESTION = "open_question"
    GOOD_NEWS = "good_news"
    CHATTER = "chatter"
    ANSWERED = "answered"
    INTRUDES = "intrudes"
    HELD_BACK = "held_back"
    FAILED_OPEN = "failed_open"


DIRECT = frozenset({Reason.PRIVATE, Reason.MENTION, Reason.REPLY, Reason.NAME, Reason.SUMMONED})


class Outcome(StrEnum):
    """What followed a decision."""

    ENGAGED = "engaged"
    CORRECTED = "corrected"
    IGNORED = "ignored"
    HUSHED = "hushed"
    MISSED = "missed"


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    id: int  # the message's id, so that each message is logged once
    chat: int
    at: datetime
    action: Action
    reason: Reason
    p_ignore: float
    p_steer: float
    p_new_turn: float
    busy: str | None = None
    judge: str | None = None
    milliseconds: float | None = None
    answers: Answers | None = None
    score: float | None = None
    forces: dict[str, float] = field(default_factory=dict)  # by signal; those for silence are negative
    outcome: Outcome | None = None
    label: Action | None = None  # the owner's own judgment

    @property
    def uncertain(self) -> bool:
        return max(self.p_ignore, self.p_steer, self.p_new_turn) < UNCERTAIN_BELOW

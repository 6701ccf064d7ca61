"""Chats, people and messages as Hoshi keeps them. Ids are Hoshi's own, except a person's."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Mode(StrEnum):
    NORMAL = "normal"
    QUIET = "quiet"
    OFF = "off"


class Pace(StrEnum):
    PROMPT = "prompt"
    HUMAN = "human"


@dataclass(frozen=True, slots=True, kw_only=True)
class Chat:
    id: int = 0
    address: int  # the channel's id, which changes when a group becomes a supergroup
    title: str = ""
    private: bool = False
    approved: bool = False
    mode: Mode = Mode.NORMAL
    mode_for_admins: bool = False
    hushed_until: datetime | None = None
    zone: str | None = None  # None follows the default zone
    language: str | None = None  # None follows the members
    pace: Pace = Pace.PROMPT
    rhythm: dict[str, float] = field(default_factory=dict)
    quiet_hours: str | None = None
    brief_at: str | None = None  # wall clock, as "07:00"
    tuning: bool = True
    multipliers: dict[str, float] = field(default_factory=dict)

    def hushed(self, now: datetime) -> bool:
        return self.hushed_until is not None and now < self.hushed_until


class Place(NamedTuple):
    """One conversation: a chat, or a topic of a forum."""

    chat: int
    topic: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    id: int
    name: str
    language: str | None = None


class Role(StrEnum):
    PERSON = "person"
    BOT = "bot"
    HOSHI = "hoshi"
    COMMAND = "command"  # never shown to a model, since a command can carry a password


class MediaKind(StrEnum):
    PHOTO = "photo"
    DOCUMENT = "document"
    VOICE = "voice"
    STICKER = "sticker"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Media:
    """A file that stays with the channel until someone asks about it."""

    kind: MediaKind
    file_id: str = ""
    name: str = ""
    mime: str = ""
    size: int = 0
    seconds: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    id: int = 0
    chat: int = 0
    topic: int = 0
    ref: int | None = None  # the channel's id for it
    role: Role = Role.PERSON
    sender: int = 0
    name: str
    text: str
    at: datetime
    reply_to: int | None = None
    media: Media | None = None
    album: str | None = None
    forwarded_from: str | None = None
    about: str = ""  # what one of Hoshi's posts concerns, such as "reminder 12"
    pending: bool = False  # still waiting for a decision, which a restart must finish

    @property
    def place(self) -> Place:
        return Place(self.chat, self.topic)

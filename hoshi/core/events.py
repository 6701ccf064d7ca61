"""What a channel reports. Every id here is the channel's own."""

from dataclasses import dataclass
from datetime import datetime

from hoshi.core.chats import Media
from hoshi.core.posts import Keyboard


@dataclass(frozen=True, slots=True)
class Identity:
    """Who Hoshi is on the channel."""

    id: int
    username: str
    hears_groups: bool = True  # false in privacy mode


@dataclass(frozen=True, slots=True)
class Room:
    address: int
    title: str = ""
    private: bool = False


@dataclass(frozen=True, slots=True)
class Sender:
    """An anonymous admin is a person whose id is the room's address."""

    id: int
    name: str
    is_bot: bool = False
    language: str | None = None  # of their app


@dataclass(frozen=True, slots=True, kw_only=True)
class Said:
    """A message. Commands and @mentions stay in the text, where the runtime reads them."""

    room: Room
    ref: int
    sender: Sender
    at: datetime  # of the edit, if edited
    text: str = ""
    topic: int = 0
    reply_to: "Said | None" = None
    media: Media | None = None
    album: str | None = None
    forwarded_from: str | None = None
    edited: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Pressed:
    room: Room
    sender: Sender
    press_id: str
    action: str
    ref: int
    topic: int = 0
    text: str = ""  # of the message that holds the button
    buttons: Keyboard = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Reacted:
    """Someone added a reaction to a message."""

    room: Room
    sender: Sender
    ref: int
    emoji: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Added:
    """Hoshi was added to a group. A promotion is not an addition."""

    room: Room
    sender: Sender
    as_admin: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Removed:
    """Hoshi was removed from a group."""

    room: Room


@dataclass(frozen=True, slots=True, kw_only=True)
class Membership:
    """Someone else joined or left a group."""

    room: Room
    member: Sender
    present: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Migrated:
    old: int
    new: int


Event = Said | Pressed | Reacted | Added | Removed | Membership | Migrated

"""Reads Telegram Desktop's JSON exports, as a stream: a family's history can outgrow memory as one tree."""

import codecs
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from pathlib import Path
from typing import Any

import ijson

from hoshi.core.errors import Problem

MAX_BYTES = 1_000_000_000
MAX_NESTING = 64

_HOW = 'In Telegram Desktop, choose "Export chat history" and set the format to JSON.'
_MEDIA_FIELDS = {
    "photo": "photo",
    "file": "file",
    "poll": "poll",
    "todo_list": "checklist",
    "location_information": "location",
    "contact_information": "contact",
}
_Events = Iterator[tuple[str, Any]]


class ExportError(Problem):
    """The file cannot be read as an export."""


@dataclass(frozen=True, slots=True)
class ExportedMessage:
    id: int
    at: datetime  # aware, on the exporting computer's clock
    sender_id: int | None  # negative for a channel or a group that posts as itself
    sender: str
    text: str
    reply_to: int | None = None
    media: str | None = None  # "photo", "sticker", "voice_message", "file", "poll" and so on
    forwarded_from: str | None = None
    via_bot: str | None = None  # the inline bot that a person sent it through
    from_bot: bool = False  # exports do not mark bots, so False means "not known to be one"


@dataclass(frozen=True, slots=True)
class Export:
    """One chat, in the file's order and without service rows such as "Ana joined"."""

    title: str
    kind: str  # Telegram's word: "private_group", "personal_chat" and so on
    id: int | None
    messages: tuple[ExportedMessage, ...]
    others: tuple[str, ...] = ()  # the file's other chats, largest first

    @property
    def is_group(self) -> bool:
        return self.kind.endswith("group")

    @property
    def picked(self) -> bool:
        """Whether the file held several chats to choose from."""
        return bool(self.others)


def read_export(path: Path | str, chat: str | None = None) -> Export:
    """The chat with that name or id; by default the largest group, or else the largest chat."""
    file = Path(path).expanduser()
    try:
        file = _export_in(file) if file.is_dir() else file
        if file.stat().st_size > MAX_BYTES:
            raise ExportError(f"it is over the limit of {MAX_BYTES / 1e9:g} GB. Export fewer chats or dates.")
        with file.open("rb") as stream:
            if stream.peek().startswith(codecs.BOM_UTF8):
                stream.read(len(codecs.BOM_UTF8))
            _refuse_other_formats(stream.peek())
            return _pick(_chats(ijson.basic_parse(stream)), chat)
    except ExportError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{(error.strerror or str(error)).lower()}."
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text. Use the file as Telegram wrote it."
    except (ArithmeticError, SystemError):  # ijson's C parser raises the latter on thousands of digits
        cause = "it holds an impossibly large number. Export it again."
    except ijson.JSONError as error:
        detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        cause = f"its JSON is broken or cut short ({detail.splitlines()[0].rstrip('.')}). Export it again."
    raise ExportError(f"Cannot read {file}: {cause}")


def _export_in(folder: Path) -> Path:
    for name in ("result.json", "messages.html", "export_results.html"):
        if (folder / name).exists():
            return folder / name
    raise ExportError(f"the folder has no result.json. {_HOW}")


def _refuse_other_formats(head: bytes) -> None:
    if not head:
        raise ExportError("the file is empty.")
    if head.lstrip().startswith(b"<"):
        raise ExportError(f"it is an HTML export, not a JSON one. {_HOW}")
    if head.startswith(b"PK"):
        raise ExportError("it is a zip archive. Unpack it first.")


def _pick(chats: Iterator[Export], wanted: str | None) -> Export:
    """Holds on to the best chat so far only, so that a whole account is never in memory."""
    best: Export | None = None
    sizes: list[tuple[int, str]] = []
    for chat in chats:
        sizes.append((len(chat.messages), chat.title))
        if (wanted is None or _is_called(chat, wanted)) and (best is None or _rank(chat) > _rank(best)):
            best = chat
    if not sizes:
        raise ExportError(f"it is JSON, but holds no Telegram chat. {_HOW}")
    sizes.sort(key=lambda size: -size[0])
    if best is None:
        titles = ", ".join(repr(title) for _, title in sizes[:10])
        more = f" and {len(sizes) - 10} more" if len(sizes) > 10 else ""
        raise ExportError(f"it has no chat called {wanted!r}, only {titles}{more}.")
    sizes.remove((len(best.messages), best.title))
    return replace(best, others=tuple(title for _, title in sizes))


def _rank(chat: Export) -> tuple[bool, int]:
    return chat.is_group and bool(chat.messages), len(chat.messages)


def _is_called(chat: Export, wanted: str) -> bool:
    # Bots see a group's id with "-" or "-100" in front.
    ids = (f"{chat.id}", f"-{chat.id}", f"-100{chat.id}")
    return wanted.strip().casefold() in (chat.title.strip().casefold(), *ids)


def _chats(events: _Events) -> Iterator[Export]:
    if next(events)[0] == "start_map":
        yield from _chats_in_object(events, depth=1)
        next(events, None)  # The parser objects to anything after the end only when asked for more.


def _chats_in_object(events: _Events, depth: int) -> Iterator[Export]:
    """The object itself if it has `messages`, and whatever lies under `chats.list`."""
    header: dict[str, Any] = {}
    messages: list[ExportedMessage] | None = None
    for key, event, value in _members(events):
        if (key, event) == ("messages", "start_array"):
            rows = (_value(events, *item, depth + 2) for item in _items(events))
            messages = [message for row in rows if (message := _message(row))]
        elif (key, event, depth) == ("chats", "start_map", 1):
            yield from _chats_in_object(events, depth + 1)
        elif (key, event, depth) == ("list", "start_array", 2):
            for item in _items(events):
                if item[0] != "start_map":
                    raise ExportError(f"its chats are not laid out as Telegram's are. {_HOW}")
                yield from _chats_in_object(events, depth + 2)
        else:
            header[key] = _value(events, event, value, depth + 1)
    if messages is not None:
        yield _chat(header, messages)


def _members(events: _Events) -> Iterator[tuple[str, str, Any]]:
    for event, key in events:
        if event == "end_map":
            return
        yield key, *next(events)


def _items(events: _Events) -> _Events:
    for item in events:
        if item[0] == "end_array":
            return
        yield item


def _value(events: _Events, event: str, value: Any, depth: int) -> Any:
    """The JSON value that begins with this event."""
    if event not in ("start_map", "start_array"):
        return value
    if depth > MAX_NESTING:
        raise ExportError(f"it is nested deeper than the limit of {MAX_NESTING} levels.")
    if event == "start_array":
        return [_value(events, *item, depth + 1) for item in _items(events)]
    return {key: _value(events, inner, first, depth + 1) for key, inner, first in _members(events)}


def _chat(header: dict[str, Any], messages: list[ExportedMessage]) -> Export:
    kind, chat_id = str(header.get("type") or ""), _peer_id(header.get("id"))
    if kind == "bot_chat":
        messages = [replace(each, from_bot=each.sender_id == chat_id) for each in messages]
    unnamed = "Saved Messages" if kind == "saved_messages" else "Unnamed chat"
    return Export(str(header.get("name") or unnamed), kind, chat_id, tuple(messages))


def _message(row: Any) -> ExportedMessage | None:
    if not isinstance(row, dict):
        raise ExportError(f"its messages are not laid out as Telegram's are. {_HOW}")
    if row.get("type") in ("service", "unsupported") or "action" in row:
        return None
    if "id" not in row or not ("date" in row or "date_unixtime" in row):
        raise ExportError(f"a message has no id or no date, so this is not a Telegram export. {_HOW}")
    forwarded = str(row["forwarded_from"] or "Deleted account") if "forwarded_from" in row else None
    media = row.get("media_type") or next((kind for key, kind in _MEDIA_FIELDS.items() if key in row), None)
    # A reply can quote a message of another chat, whose id means nothing in this one.
    reply_to = None if "reply_to_peer_id" in row else row.get("reply_to_message_id")
    via_bot = row.get("via_bot")
    try:
        return ExportedMessage(
            id=int(row["id"]),
            at=_time(row),
            sender_id=_peer_id(row.get("from_id")),
            sender=sys.intern(str(row.get("from") or "Deleted account")),
            text=_text(row.get("text")),
            reply_to=None if reply_to is None else int(reply_to),
            media=sys.intern(media) if media else None,
            forwarded_from=forwarded,
            via_bot=sys.intern(via_bot) if via_bot else None,
            from_bot="inline_bot_buttons" in row and not via_bot and not forwarded,
        )
    except (TypeError, ValueError, OverflowError, OSError) as error:
        raise ExportError(f"message {row['id']!r:.20} has a damaged field ({error!s:.80}).") from None


def _time(row: dict[str, Any]) -> datetime:
    if row.get("date_unixtime") is None:
        # Old exports give local time alone; they were most likely made in this computer's zone.
        local = datetime.fromisoformat(row.get("date", ""))
        return local if local.tzinfo else local.astimezone()
    moment = datetime.fromtimestamp(int(row["date_unixtime"]), UTC)
    if not row.get("date"):
        return moment
    offset = datetime.fromisoformat(row["date"]).replace(tzinfo=UTC) - moment
    return moment.astimezone(_zone(offset)) if abs(offset) <= timedelta(hours=14) else moment


@cache
def _zone(offset: timedelta) -> timezone:
    return timezone(offset)


def _text(text: Any) -> str:
    if isinstance(text, list):
        return "".join(_text(part.get("text") if isinstance(part, dict) else part) for part in text)
    if not isinstance(text, str | None):
        raise TypeError("its text is not text")
    return text or ""


def _peer_id(peer: Any) -> int | None:
    parts = re.fullmatch(r"(user|chat|channel)?(-?\d{1,20})", str(peer))
    if parts is None:
        return None
    return -int(parts[2]) if parts[1] in ("chat", "channel") else int(parts[2])

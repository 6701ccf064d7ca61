"""Reads raw Bot API updates as events. Raw, so that a field newer than the library breaks nothing."""

import re
from datetime import UTC, datetime
from typing import Any

from hoshi.core.chats import Media, MediaKind
from hoshi.core.events import (
    Added,
    Event,
    Identity,
    Membership,
    Migrated,
    Pressed,
    Reacted,
    Removed,
    Room,
    Said,
    Sender,
)
from hoshi.core.ports import Standing
from hoshi.core.posts import Button

Raw = dict[str, Any]

# Named in every poll: Telegram remembers the last list, and its default leaves out the last two.
KINDS = ("message", "edited_message", "callback_query", "my_chat_member", "chat_member", "message_reaction")

# In order of precedence: an animation also carries a document, and a venue a location.
_MEDIA = {
    "animation": MediaKind.OTHER,
    "photo": MediaKind.PHOTO,
    "document": MediaKind.DOCUMENT,
    "voice": MediaKind.VOICE,
    "sticker": MediaKind.STICKER,
    **dict.fromkeys(("video", "video_note", "audio", "live_photo", "story", "dice"), MediaKind.OTHER),
    **dict.fromkeys(("poll", "checklist", "contact", "venue", "location"), MediaKind.OTHER),
}
_COMMAND_FOR = re.compile(r"/\w+@(\w+)")


def events_of(update: Raw, me: Identity) -> list[Event]:
    """Usually one event, and none for what Hoshi has no use for. Raises on a malformed update."""
    kind = next((kind for kind in KINDS if kind in update), None)
    if kind is None:
        return []
    body = update[kind]
    # A button on an inline message comes without one.
    chat = body.get("message", {}).get("chat") if kind == "callback_query" else body["chat"]
    if not chat or chat["type"] == "channel":
        return []
    room = Room(chat["id"], _name(chat), private=chat["type"] == "private")
    match kind:
        case "callback_query":
            return [_pressed(body, room)]
        case "message_reaction":
            return _reactions(body, room)
        case "my_chat_member" | "chat_member":
            return _change_of_standing(body, room, me)
        case _:
            return _message(body, room, me, edited=kind == "edited_message")


def standing_of(member: Raw) -> Standing:
    if member["status"] in ("creator", "administrator"):
        return Standing.ADMIN
    return Standing.MEMBER if member["status"] == "member" or member.get("is_member") else Standing.ABSENT


def _message(message: Raw, room: Room, me: Identity, *, edited: bool) -> list[Event]:
    if new := message.get("migrate_to_chat_id"):
        return [Migrated(old=room.address, new=new)]
    if old := message.get("migrate_from_chat_id"):
        return [Migrated(old=old, new=room.address)]
    if joined := message.get("new_chat_members"):
        return [Membership(room=room, member=_sender(u), present=True) for u in joined if u["id"] != me.id]
    if left := message.get("left_chat_member"):
        return [Membership(room=room, member=_sender(left), present=False)] if left["id"] != me.id else []
    if message.get("is_automatic_forward"):  # a linked channel's post
        return []
    said = _said(message, room, me, edited=edited)
    command = _COMMAND_FOR.match(said.text)
    if command and command[1].lower() != me.username.lower():
        return []
    return [said] if said.text or said.media else []


def _said(message: Raw, room: Room, me: Identity, *, edited: bool = False) -> Said:
    target = message.get("reply_to_message")
    # In a topic, a message that replies to nothing is given the topic's opening as its target.
    is_reply = target and "forum_topic_created" not in target and target["date"]
    return Said(
        room=room,
        ref=message["message_id"],
        sender=_author(message),
        at=datetime.fromtimestamp((edited and message.get("edit_date")) or message["date"], UTC),
        text=_text(message, me),
        topic=_topic(message),
        reply_to=_said(message["reply_to_message"], room, me) if is_reply else None,
        media=_media(message),
        album=message.get("media_group_id"),
        forwarded_from=_origin(message["forward_origin"]) if "forward_origin" in message else None,
        edited=edited,
    )


def _topic(message: Raw) -> int:
    # Outside forums, a plain chain of replies has a thread id too.
    return int(message.get("message_thread_id", 0)) if message.get("is_topic_message") else 0


def _name(who: Raw) -> str:
    return who.get("title") or who.get("first_name") or who.get("username") or ""


def _sender(who: Raw) -> Sender:
    """A user, or a chat on whose behalf someone acts."""
    return Sender(who["id"], _name(who), who.get("is_bot", False), who.get("language_code"))


def _author(message: Raw) -> Sender:
    # Beside `sender_chat`, `from` is a placeholder that looks like a bot.
    if chat := message.get("sender_chat"):
        return Sender(chat["id"], message.get("author_signature") or _name(chat))
    return _sender(message["from"])


def _origin(origin: Raw) -> str:
    """Never empty, since being forwarded is what takes a message's authority away."""
    who = origin.get("sender_user") or origin.get("sender_chat") or origin.get("chat") or {}
    return _name(who) or origin.get("sender_user_name") or "?"


def _text(message: Raw, me: Identity) -> str:
    """The words, with what hides behind them spelled out: a link's address, a mention of Hoshi."""
    if rich := message.get("rich_message"):
        return _rich_text(rich).strip()
    text: str = message.get("text") or message.get("caption") or ""
    entities = message.get("entities") or message.get("caption_entities") or []
    hiding = [e for e in entities if e["type"] == "text_link" or e.get("user", {}).get("id") == me.id]
    if not hiding:
        return text
    units = bytearray(text.encode("utf-16-le"))
    for entity in sorted(hiding, key=lambda entity: entity["offset"], reverse=True):
        start, end = 2 * entity["offset"], 2 * (entity["offset"] + entity["length"])
        if entity["type"] == "text_link":
            units[end:end] = f" ({entity['url']})".encode("utf-16-le")
        else:
            units[start:end] = f"@{me.username}".encode("utf-16-le")
    return units.decode("utf-16-le", "replace")


def _rich_text(node: Any) -> str:
    """A rich message's tree of blocks and styled runs, as plain lines."""
    if not isinstance(node, dict):
        return "".join(map(_rich_text, node)) if isinstance(node, list) else str(node)
    runs = ("summary", "text", "expression", "alternative_text")
    lines = ["".join(_rich_text(node[run]) for run in runs if run in node)]
    lines += [" | ".join(map(_rich_text, row)) for row in node.get("cells", ())]
    lines += map(_rich_text, node.get("blocks") or node.get("items") or ())
    lines.append(_rich_text(node.get("caption", "")))
    text = "\n".join(filter(None, lines))
    if "url" in node:
        text += f" ({node['url']})"
    return f"{node['label']} {text}" if "label" in node else text


def _media(message: Raw) -> Media | None:
    field = next((field for field in _MEDIA if field in message), None)
    if field is None:
        return None
    kind, file = _MEDIA[field], message[field]
    if kind is MediaKind.PHOTO:
        file = max(file, key=lambda size: size["width"]) | {"mime_type": "image/jpeg"}
    return Media(
        kind,
        file_id=file.get("file_id", ""),
        name=field.replace("_", " ")
        if kind is MediaKind.OTHER
        else file.get("file_name", file.get("emoji", "")),
        mime=file.get("mime_type", ""),
        size=file.get("file_size", 0),
        seconds=file.get("duration", 0),
    )


def _pressed(query: Raw, room: Room) -> Pressed:
    message = query["message"]
    rows = message.get("reply_markup", {}).get("inline_keyboard", ())
    return Pressed(
        room=room,
        sender=_sender(query["from"]),
        press_id=query["id"],
        action=query.get("data", ""),
        ref=message["message_id"],
        topic=_topic(message),
        text=message.get("text") or message.get("caption") or "",
        buttons=tuple(
            tuple(Button(key["text"], key.get("callback_data", ""), key.get("url", "")) for key in row)
            for row in rows
        ),
    )


def _reactions(change: Raw, room: Room) -> list[Event]:
    sender = _sender(change.get("actor_chat") or change["user"])
    return [
        Reacted(room=room, sender=sender, ref=change["message_id"], emoji=reaction["emoji"])
        for reaction in change["new_reaction"]
        if "emoji" in reaction and reaction not in change["old_reaction"]
    ]


def _change_of_standing(change: Raw, room: Room, me: Identity) -> list[Event]:
    before, after = standing_of(change["old_chat_member"]), standing_of(change["new_chat_member"])
    present = after is not Standing.ABSENT
    if room.private or present == (before is not Standing.ABSENT):
        return []
    member = _sender(change["new_chat_member"]["user"])
    if member.id != me.id:
        return [Membership(room=room, member=member, present=present)]
    if present:
        return [Added(room=room, sender=_sender(change["from"]), as_admin=after is Standing.ADMIN)]
    return [Removed(room=room)]

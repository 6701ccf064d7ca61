"""Chat messages as the main model reads them. People's words are quoted, so they cannot pose as ours."""

import json
from collections.abc import Sequence
from datetime import datetime

from hoshi.core.chats import Message, Role
from hoshi.core.words import clip
from prompts import say

_CLIP = 400
_LATEST = 3  # "put that in the calendar" may need all of one of these


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def line(message: Message, now: datetime, *, limit: int | None = None) -> str:
    """`now` is in the chat's zone."""
    at = message.at.astimezone(now.tzinfo)
    when = f"{at:%H:%M}" if at.date() == now.date() else f"{at:%a %Y-%m-%d %H:%M}"
    who = say("turn.you") if message.role is Role.HOSHI else quoted(clip(message.name, 40))
    marks = [message.about] if message.about else []
    if message.role is Role.BOT:
        marks.append(say("turn.bot"))
    if message.reply_to:
        marks.append(say("turn.reply_to", id=message.reply_to))
    if message.forwarded_from is not None:
        marks.append(say("turn.forwarded", source=quoted(clip(message.forwarded_from, 40))))
    if media := message.media:
        marks.append(f"{media.kind} {quoted(clip(media.name, 60))}" if media.name else media.kind)
    text = message.text
    if limit and len(text) > limit:
        marks.append(say("turn.cut"))
        text = clip(text, limit)
    return f"#{message.id} {when} {who}{' (' + ', '.join(marks) + ')' if marks else ''}: {quoted(text)}"


def history(messages: Sequence[Message], now: datetime, budget: int) -> list[str]:
    """The latest lines that fit in `budget` bytes, oldest first."""
    lines: list[str] = []
    for message in reversed(messages):
        width = len(message.text.encode()) / (len(message.text) or 1) or 1
        room = max(int(budget / width), _CLIP) if len(lines) < _LATEST else _CLIP
        lines.append(line(message, now, limit=room))
        budget -= len(lines[-1].encode())
        if budget < 0:
            break
    return lines[::-1]

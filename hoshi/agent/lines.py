"""Chat messages as the main model reads them. People's words are quoted, so they cannot pose as ours."""

import json
from collections.abc import Sequence
from datetime import datetime

from hoshi.core.chats import Message, Role
from hoshi.core.words import clip
from prompts import say

_CLIP = 500


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def line(message: Message, now: datetime, *, whole: bool = True) -> str:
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
    text = quoted(message.text if whole else clip(message.text, _CLIP))
    return f"#{message.id} {when} {who}{' (' + ', '.join(marks) + ')' if marks else ''}: {text}"


def history(messages: Sequence[Message], now: datetime, budget: int) -> list[str]:
    """The latest lines that fit in `budget` bytes, oldest first."""
    lines = []
    for message in reversed(messages):
        lines.append(line(message, now, whole=False))
        budget -= len(lines[-1].encode())
        if budget < 0:
            break
    return lines[::-1]

"""Telegram's limits on what a bot sends, and on how fast."""

import math
from collections import defaultdict, deque

from tests.standins.server import Violation, require
from tests.standins.telegram_chats import utf16_length

REACTIONS = frozenset(
    [
        *"❤👍👎🔥🥰👏😁🤔🤯😱🤬😢🎉🤩🤮💩🙏👌🕊🤡🥱🥴😍🐳🌚🌭💯🤣⚡🍌🏆💔🤨😐",
        *"🍓🍾💋🖕😈😴😭🤓👻👀🎃🙈😇😨🤝✍🤗🫡🎅🎄☃💅🤪🗿🆒💘🙉🦄😘💊🙊😎👾🤷😡",
        *("❤\u200d🔥", "👨\u200d💻", "🤷\u200d♂", "🤷\u200d♀"),
    ]
)
BURST = 4  # Telegram says only that "short bursts" over one a second are let through


def check_text(text, entities, limit):
    require(utf16_length(text) <= limit, "Bad Request: message is too long")
    require(len(entities) <= 100, "Bad Request: ENTITIES_TOO_LONG")
    units = text.encode("utf-16-le")
    for entity in entities:
        start, end = entity["offset"], entity["offset"] + entity["length"]
        require(0 <= start < end <= len(units) // 2, "Bad Request: entity is outside the text")
        for edge in (start, end):
            in_a_pair = edge * 2 < len(units) and 0xDC <= units[edge * 2 + 1] <= 0xDF
            require(not in_a_pair, "Bad Request: entity begins or ends in a middle of a UTF-16 symbol")
        require(entity["type"] != "text_link" or entity.get("url"), "Bad Request: entity has no URL")


def checked_keyboard(params):
    rows = params.get("reply_markup", {}).get("inline_keyboard", [])
    require(sum(map(len, rows)) <= 100, "Bad Request: reply markup is too long")
    for row in rows:
        require(len(row) <= 8, "Bad Request: too many buttons in a row")
        for button in row:
            require(button.get("text"), "Bad Request: text of a button is empty")
            actions = button.keys() - {"text", "style", "icon_custom_emoji_id"}
            require(len(actions) == 1, "Bad Request: a button must have exactly one action")
            size = len(button.get("callback_data", "-").encode())
            require(1 <= size <= 64, "Bad Request: BUTTON_DATA_INVALID")
    return rows


class FloodControl:
    """Counts sends and edits: 30 a second overall, 20 a minute in a group, about one a second in a chat."""

    def __init__(self):
        self.told_to_wait_until = defaultdict(float)
        self._overall = deque(maxlen=30)
        self._in_group = defaultdict(lambda: deque(maxlen=20))
        self._paid_until = defaultdict(float)

    def count(self, chat, moment):
        windows = [(self._overall, 1)] + ([(self._in_group[chat.id], 60)] if chat.kind != "private" else [])
        free_at = max(
            self.told_to_wait_until[chat.id],
            self._paid_until[chat.id] - (BURST - 1),
            *(sent[0] + span for sent, span in windows if len(sent) == sent.maxlen),
        )
        if free_at > moment + 1e-4:
            wait = math.ceil(free_at - moment)
            raise Violation(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        self._paid_until[chat.id] = max(self._paid_until[chat.id], moment) + 1
        for sent, _ in windows:
            sent.append(moment)

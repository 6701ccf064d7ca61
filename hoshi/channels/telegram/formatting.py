"""Turns a post into text and entities, cut to Telegram's limits. Lengths are in UTF-16 units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from telegramify_markdown import convert, utf16_len
from telegramify_markdown.config import RenderConfig

from hoshi.core.posts import Button, Keyboard, Post

TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
_MOST_ENTITIES = 100

# Markdown would swallow "<name>" as HTML, a line "[1]: note" as a link definition, and the stars of "2*3*4".
# Noncharacters take their place during the conversion: unlike backslashes, that works inside code too.
_SWALLOWED = re.compile(r"<(?!https?://)|(?<=\d)\*(?=\d)|(?<=\]):")
_HIDE = str.maketrans("<*:", "\ufdd0\ufdd1\ufdd2")
_SHOW = {hidden: shown for shown, hidden in _HIDE.items()}
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Styled:
    text: str = ""
    entities: Sequence[MessageEntity] = ()

    @property
    def length(self) -> int:
        return utf16_len(self.text)

    def then(self, gap: str, other: "Styled") -> "Styled":
        if not (self.text and other.text):
            return self if self.text else other
        shifted = MessageEntity.shift_entities(self.length + len(gap), other.entities)
        return Styled(self.text + gap + other.text, [*self.entities, *shifted])


def styled(post: Post) -> Styled:
    title, markdown, text = (
        _LONE_SURROGATE.sub("\ufffd", words) for words in (post.title, post.markdown, post.text)
    )
    heading = Styled(title, [MessageEntity(MessageEntity.BOLD, 0, utf16_len(title))])
    return heading.then("\n", _from_markdown(markdown).then("\n\n", Styled(text)))


def split(whole: Styled) -> list[Styled]:
    """The messages that it needs, each cut after a paragraph, a line or a word where one is near."""
    parts, rest, start = [], whole.text, 0
    while rest:
        head = rest[:TEXT_LIMIT].encode("utf-16-le")[: TEXT_LIMIT * 2].decode("utf-16-le", "ignore")
        if len(head) < len(rest):
            for gap in ("\n\n", "\n", " "):
                if (cut := head.rfind(gap, len(head) // 2)) > 0:
                    head = head[: cut + len(gap)]
                    break
        end = start + utf16_len(head)
        if head.strip():
            parts.append(Styled(head, _between(whole.entities, start, end)))
        rest, start = rest[len(head) :], end
    return parts


def markup(buttons: Keyboard) -> InlineKeyboardMarkup | None:
    return InlineKeyboardMarkup([[_button(button) for button in row] for row in buttons]) if buttons else None


def _button(button: Button) -> InlineKeyboardButton:
    if button.url:
        return InlineKeyboardButton(button.label, url=button.url)
    return InlineKeyboardButton(button.label, callback_data=button.action)


def _from_markdown(markdown: str) -> Styled:
    if not markdown:
        return Styled()
    text, found = convert(_SWALLOWED.sub(lambda match: match[0].translate(_HIDE), markdown), config=_style())
    if not text.strip():
        return Styled(markdown.strip())
    entities = [
        MessageEntity(e.type, e.offset, e.length, url=e.url and e.url.translate(_SHOW), language=e.language)
        for e in found
        # A link may lead to the web only: Telegram's own scheme can mention people and open dialogues.
        if e.type not in ("custom_emoji", "date_time") and (e.url is None or re.match("https?://", e.url))
    ]
    text = text.translate(_SHOW).rstrip()
    return Styled(text, [entity for e in entities if (entity := _clipped(e, 0, utf16_len(text)))])


def _style() -> RenderConfig:
    config = RenderConfig.isolated()
    symbols = config.markdown_symbol
    symbols.heading_level_1 = symbols.heading_level_2 = symbols.heading_level_3 = symbols.heading_level_4 = ""
    symbols.unordered_list_item = "•"
    return config


def _between(entities: Sequence[MessageEntity], start: int, end: int) -> list[MessageEntity]:
    inside = [entity for e in entities if (entity := _clipped(e, start, end))]
    # Where there are too many, losing emphasis matters less than losing a link.
    kept = sorted(inside, key=lambda entity: entity.url is None)[:_MOST_ENTITIES]
    return sorted(kept, key=lambda entity: (entity.offset, -entity.length))


def _clipped(entity: MessageEntity, start: int, end: int) -> MessageEntity | None:
    first, last = max(entity.offset, start), min(entity.offset + entity.length, end)
    if first >= last:
        return None
    return MessageEntity(entity.type, first - start, last - first, url=entity.url, language=entity.language)

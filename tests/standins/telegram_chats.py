"""The people's side of the Telegram stand-in: what they do in a chat, and what they see there."""

import asyncio
import itertools
import re
import time
from dataclasses import dataclass, field

MARKED = re.compile(
    r"(?P<bot_command>(?<![\w/])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/]))"
    r"|(?P<mention>(?<!\w)@[A-Za-z0-9_]{3,32}(?!\w))"
    r"|(?P<url>https?://\S+)"
)
ADMIN_RIGHTS = (
    *("can_be_edited", "is_anonymous", "can_manage_chat", "can_delete_messages", "can_manage_video_chats"),
    *("can_restrict_members", "can_promote_members", "can_change_info", "can_invite_users"),
    *("can_post_stories", "can_edit_stories", "can_delete_stories"),
)
CONTENT = {"text", "photo", "document", "voice", "sticker", "video", "location", "rich_message"}


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def present(**fields):
    return {name: value for name, value in fields.items() if value}


def entities_in(text):
    return [
        {"type": m.lastgroup, "offset": utf16_length(text[: m.start()]), "length": utf16_length(m[0])}
        for m in MARKED.finditer(text)
    ]


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    username: str | None = None
    language: str | None = "en"
    is_bot: bool = False

    @property
    def raw(self):
        optional = present(username=self.username, language_code=self.language)
        return {"id": self.id, "is_bot": self.is_bot, "first_name": self.name, **optional}


ANONYMOUS_ADMIN = Person(1087968824, "Group", "GroupAnonymousBot", None, is_bot=True)


@dataclass(frozen=True)
class File:
    content: bytes
    filename: str = "file"
    mime_type: str = "application/octet-stream"


@dataclass(eq=False)
class Message:
    chat: "Chat" = field(repr=False)
    id: int
    sender: Person = field(repr=False)
    date: int = field(repr=False)
    text: str = ""
    entities: list = field(default_factory=list, repr=False)
    reply_to: "Message | None" = field(default=None, repr=False)
    topic: int | None = None
    fields: dict = field(default_factory=dict, repr=False)  # the rest, as the Bot API writes it
    keyboard: list = field(default_factory=list, repr=False)
    file: File | None = field(default=None, repr=False)
    silent: bool = field(default=False, repr=False)
    link_preview: bool = field(default=False, repr=False)
    reacted: dict = field(default_factory=dict, repr=False)  # person -> emoji
    earlier_texts: list = field(default_factory=list, repr=False)
    at: float = field(default_factory=lambda: asyncio.get_running_loop().time(), repr=False)
    real_time: float = field(default_factory=time.perf_counter, repr=False)

    @property
    def buttons(self):
        return [button["text"] for row in self.keyboard for button in row]

    @property
    def reactions(self):
        return list(self.reacted.values())

    def styled(self, kind):
        """The stretches of text under entities of this type."""
        units = self.text.encode("utf-16-le")
        spans = [(e["offset"], e["offset"] + e["length"]) for e in self.entities if e["type"] == kind]
        return [units[start * 2 : end * 2].decode("utf-16-le") for start, end in spans]

    def raw(self, nested=False):
        raw = {"message_id": self.id, "from": self.sender.raw, "chat": self.chat.raw, "date": self.date}
        if self.fields.keys() & {"photo", "document", "voice", "video"}:
            raw |= present(caption=self.text, caption_entities=self.entities)
        else:
            raw |= present(text=self.text, entities=self.entities)
        target = self.reply_to
        if self.topic:
            raw |= {"message_thread_id": self.topic, "is_topic_message": True}
            target = target or (self.chat.topics.get(self.topic) if self.topic != self.id else None)
        elif target and self.chat.kind == "supergroup" and not self.chat.forum:
            raw["message_thread_id"] = target.id
        if target and not nested:
            raw["reply_to_message"] = target.raw(nested=True)
        if self.keyboard:
            raw["reply_markup"] = {"inline_keyboard": self.keyboard}
        return raw | self.fields


@dataclass
class Press:
    id: str
    answered: bool = False
    toast: str | None = None


class Chat:
    def __init__(self, telegram, id, kind, title, members, admins=(), forum=False):
        self.telegram, self.id, self.kind, self.title, self.forum = telegram, id, kind, title, forum
        self.members = {person.id: person for person in members}
        self.admins = {person.id for person in admins}
        self.reactions_allowed = True
        self.migrated_to = None
        self.topics = {}  # id -> its opening message
        self.by_id = {}
        self.posts = []  # the bot's messages, less the deleted ones
        self.typed = []  # (loop time, topic) of every typing notice
        self._typing_until = 0.0
        self._ids = itertools.count(2 if forum else 1)  # 1 stands for a forum's General topic
        self._posted = asyncio.Event()
        self._posts_read = 0

    # What the chat sees

    @property
    def messages(self):
        return list(self.by_id.values())

    @property
    def texts(self):
        """What the bot has said, as it reads now."""
        return [post.text for post in self.posts]

    @property
    def last(self):
        return self.posts[-1]

    @property
    def typing(self):
        return asyncio.get_running_loop().time() < self._typing_until

    @property
    def has_bot(self):
        return self.telegram.bot.id in self.members

    @property
    def bot_is_admin(self):
        return self.telegram.bot.id in self.admins

    async def next_post(self, within=30):
        """The oldest of the bot's messages that this method has not returned yet."""
        async with asyncio.timeout(within):
            while not (unread := [post for post in self.posts[-100:] if post.id > self._posts_read]):
                self._posted.clear()
                await self._posted.wait()
        self._posts_read = unread[0].id
        return unread[0]

    # What people do

    def say(
        self,
        person,
        text="",
        *,
        reply_to=None,
        topic=None,
        forwarded_from=None,
        photo=None,
        document=None,
        voice=None,
        ago=0,
        anonymous=False,
        **fields,
    ):
        """`photo` and `voice` are bytes, `document` is a `File`, `ago` is seconds; `fields` go in raw."""
        date = self.telegram.timestamp() - int(ago)
        if photo is not None:
            fields |= self.telegram.attach("photo", File(photo, "photo.jpg", "image/jpeg"))
        if voice is not None:
            fields |= self.telegram.attach("voice", File(voice, "voice.oga", "audio/ogg"))
        if document is not None:
            fields |= self.telegram.attach("document", document)
        if forwarded_from:
            fields["forward_origin"] = {"type": "user", "sender_user": forwarded_from.raw, "date": date - 60}
        if anonymous:
            person, fields["sender_chat"] = ANONYMOUS_ADMIN, self.raw
        topic = topic or (reply_to and reply_to.topic)
        message = self.add(
            person, text, date=date, entities=entities_in(text), reply_to=reply_to, topic=topic, fields=fields
        )
        self._deliver("message", message)
        return message

    def album(self, person, photos, captions=None, **options):
        """`captions` maps a photo's index to its caption."""
        group = str(self.telegram.new_id())
        return [
            self.say(person, (captions or {}).get(index, ""), photo=photo, media_group_id=group, **options)
            for index, photo in enumerate(photos)
        ]

    def edit(self, message, text):
        self.rewrite(message, text, entities_in(text))
        self._deliver("edited_message", message)

    def delete(self, message):
        """Bots are not told."""
        del self.by_id[message.id]
        if message in self.posts:
            self.posts.remove(message)

    def press(self, person, message, label=None, *, data=None):
        """Press the one button whose text holds `label`; or send `data`, as a screen that is behind would."""
        if data is None:
            found = [b for row in message.keyboard for b in row if label in b["text"]]
            found = [b for b in found if b["text"] == label] or found
            assert len(found) == 1, f"{label!r} does not name one of {message.buttons}"
            data = found[0]["callback_data"]
        press = Press(str(self.telegram.new_id()))
        self.telegram.presses[press.id] = press
        query = {"id": press.id, "from": person.raw, "message": message.raw(), "data": data}
        self.telegram.push("callback_query", query | {"chat_instance": str(self.id)})
        return press

    def react(self, person, message, emoji):
        """None takes the reaction back."""
        old = message.reacted.pop(person, None)
        if emoji:
            message.reacted[person] = emoji
        if self.bot_is_admin or self.kind == "private":
            change = {
                name: [{"type": "emoji", "emoji": value}] if value else []
                for name, value in (("old_reaction", old), ("new_reaction", emoji))
            }
            about = {"chat": self.raw, "message_id": message.id, "user": person.raw}
            self.telegram.push("message_reaction", about | change | {"date": self.telegram.timestamp()})

    def join(self, person, by=None):
        self.set_status(person, "member", by or person)
        self.say(by or person, new_chat_members=[person.raw])

    def leave(self, person, by=None):
        self.say(by or person, left_chat_member=person.raw)
        self.set_status(person, "left", by or person)

    def promote(self, person, by):
        self.set_status(person, "administrator", by)

    def add_bot(self, by, *, admin=False, start=None):
        """`start` is the payload of a `?startgroup=` link."""
        bot = self.telegram.bot
        self.set_status(bot, "administrator" if admin else "member", by)
        self.say(by, new_chat_members=[bot.raw])
        if start is not None:
            self.say(by, f"/start@{bot.username} {start}")

    def remove_bot(self, by):
        """In a private chat, this is blocking it."""
        if self.kind == "private":
            self.set_status(self.telegram.bot, "kicked", by)
        else:
            self.leave(self.telegram.bot, by)

    def open_topic(self, person, name):
        assert self.forum, "only a forum has topics"
        opening = self.add(person, fields={"forum_topic_created": {"name": name, "icon_color": 7322096}})
        opening.topic = opening.id
        self.topics[opening.id] = opening
        self._deliver("message", opening)
        return opening.id

    def delete_topic(self, topic):
        del self.topics[topic]
        for message in self.messages:
            if message.topic == topic:
                self.delete(message)

    def migrate(self, by, *, announce=True):
        """Upgrade to a supergroup, which is returned. Unannounced, the bot learns of it from an error."""
        new = self.telegram.group(self.title, *self.members.values(), with_bot=self.has_bot)
        new.admins = set(self.admins)
        if announce:
            self.say(by, migrate_to_chat_id=new.id)
            new.say(by, migrate_from_chat_id=self.id, anonymous=True)
        self.migrated_to = new.id
        return new

    # Bookkeeping, shared with the bot's side

    @property
    def raw(self):
        name = {"first_name" if self.kind == "private" else "title": self.title}
        return {"id": self.id, "type": self.kind, **name, **present(is_forum=self.forum)}

    def add(self, sender, text="", *, date=None, **details):
        message = Message(self, next(self._ids), sender, date or self.telegram.timestamp(), text, **details)
        self.by_id[message.id] = message
        if sender == self.telegram.bot and not message.fields.keys() - CONTENT:
            self.posts.append(message)
            self._typing_until = 0.0
            self._posted.set()
        return message

    def rewrite(self, message, text, entities):
        message.earlier_texts.append(message.text)
        message.text, message.entities = text, entities
        message.fields["edit_date"] = self.telegram.timestamp()

    def show_typing(self, topic):
        moment = asyncio.get_running_loop().time()
        self.typed.append((moment, topic))
        self._typing_until = moment + 5

    def member(self, person):
        if person.id not in self.members:
            return {"status": "left", "user": person.raw}
        if person.id not in self.admins:
            return {"status": "member", "user": person.raw}
        return {"status": "administrator", "user": person.raw, **dict.fromkeys(ADMIN_RIGHTS, False)}

    def set_status(self, person, status, by):
        old = self.member(person)
        self.members.pop(person.id, None)
        self.admins.discard(person.id)
        if status in ("member", "administrator"):
            self.members[person.id] = person
        if status == "administrator":
            self.admins.add(person.id)
        new = self.member(person) | ({"status": status, "until_date": 0} if status == "kicked" else {})
        change = {"chat": self.raw, "from": by.raw, "date": self.telegram.timestamp()}
        change |= {"old_chat_member": old, "new_chat_member": new}
        if person == self.telegram.bot:
            self.telegram.push("my_chat_member", change)
        elif self.bot_is_admin:
            self.telegram.push("chat_member", change)

    def _deliver(self, kind, message):
        if self.has_bot and message.sender != self.telegram.bot and self._bot_hears(message):
            self.telegram.push(kind, message.raw())

    def _bot_hears(self, message):
        if self.kind == "private" or self.bot_is_admin or not self.telegram.privacy:
            return True
        if not message.text and not message.fields.keys() & CONTENT:
            return True  # a service message
        if message.text.startswith("/"):
            addressee = message.text.split()[0].partition("@")[2]
            return addressee.lower() in ("", self.telegram.bot.username.lower())
        return bool(message.reply_to and message.reply_to.sender == self.telegram.bot)

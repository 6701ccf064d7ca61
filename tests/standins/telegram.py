"""A strict Bot API server on loopback. People act through the `Chat` objects that it hands out."""

import asyncio
import itertools
import json
import re
from collections import deque
from contextlib import suppress

from aiohttp import web

from tests.standins import bot_api_spec, loop
from tests.standins.server import Refusal, StandIn, Violation, require
from tests.standins.telegram_chats import Chat, File, Person
from tests.standins.telegram_rules import REACTIONS, FloodControl, check_text, checked_keyboard

OPT_IN_UPDATES = {"chat_member", "message_reaction", "message_reaction_count"}
# In a form, these arrive bare and everything else as JSON.
STRING_PARAMS = {
    *("text", "caption", "callback_query_id", "file_id", "action", "parse_mode", "language_code"),
    *("description", "short_description", "name", "url", "photo", "document"),
}
CONFLICT = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
DAY = 24 * 3600


class Telegram(StandIn):
    """Faults are injected by Bot API method name, or "download". `calls` lists (method, parameters)."""

    token = "7000000001:stand-in-token-for-tests"

    def __init__(self, *, privacy=False, flood_limits=True, now=loop.now, **options):
        super().__init__(**options)
        self.bot = Person(7000000001, "Hoshi", "hoshi_bot", None, is_bot=True)
        self.privacy, self.flood_limits, self.now = privacy, flood_limits, now
        self.chats, self.people, self.files, self.presses = {}, {}, {}, {}
        self.commands = {}  # (scope type, language) -> {command: description}
        self.calls = []
        self.webhook = ""
        self.allowed_updates = []
        self.next_update_id = 500_001
        self._pending = deque()  # (timestamp, update)
        self._poll = None
        self._flood = FloodControl()
        self.new_id = itertools.count(1001).__next__

    # Setting the scene

    def person(self, name, *, id=None, username=None, language="en", is_bot=False):
        person = Person(id or self.new_id(), name, username, language, is_bot)
        self.people[person.id] = person
        return person

    def group(self, title, *members, kind="supergroup", forum=False, admins=None, with_bot=True, id=None):
        """A group that is already there. The first member is its admin, unless `admins` says otherwise."""
        id = id or -self.new_id() - (10**12 if kind == "supergroup" else 0)
        everyone = [*members, self.bot] if with_bot else members
        admins = members[:1] if admins is None else admins
        self.chats[id] = Chat(self, id, kind, title, everyone, admins, forum)
        return self.chats[id]

    def private(self, person):
        """The person's chat with the bot. Until it is opened here, the bot cannot write to them."""
        if person.id not in self.chats:
            self.chats[person.id] = Chat(self, person.id, "private", person.name, [person, self.bot])
        return self.chats[person.id]

    def push(self, kind, payload):
        """Queue any update, unless `allowed_updates` leaves its kind out."""
        if kind in self.allowed_updates if self.allowed_updates else kind not in OPT_IN_UPDATES:
            self._pending.append((self.timestamp(), {"update_id": self.next_update_id, kind: payload}))
            self.next_update_id += 1
            self._wake_poll(conflict=False)

    def rival_polls(self):
        """A second copy of the bot asks for updates, which ends the poll that is waiting."""
        self._wake_poll(conflict=True)

    @property
    def unacknowledged(self):
        return [update for _, update in self._pending]

    @property
    def is_polled(self):
        return self._poll is not None and not self._poll.done()

    def called(self, method):
        return [params for name, params in self.calls if name == method]

    def timestamp(self):
        return int(self.now().timestamp())

    def attach(self, kind, file):
        """Store a file, and return the fields of a message that carries it."""

        def stored(file):
            id = f"file{self.new_id()}"
            self.files[id] = file
            return {"file_id": id, "file_unique_id": f"u{id}", "file_size": len(file.content)}

        if kind == "photo":
            thumbnail = stored(File(b"thumbnail")) | {"width": 90, "height": 60}
            return {kind: [thumbnail, stored(file) | {"width": 1280, "height": 853}]}
        details = {"duration": 3} if kind == "voice" else {"file_name": file.filename}
        return {kind: stored(file) | details | {"mime_type": file.mime_type}}

    # HTTP

    async def _read(self, request):
        route = re.fullmatch(r"/(file/)?bot([^/]*)/(.+)", request.path)
        require(route, "Not Found", 404)
        if route[2] != self.token:
            raise Refusal(401, "Unauthorized")
        if route[1]:
            return "download", {"file_id": route[3].removeprefix("files/")}
        if request.content_type == "application/json":
            params = await request.json()
        else:
            form = {**request.query, **await request.post()}
            params = {name: _decoded(name, value) for name, value in form.items()}
        self.calls.append((route[3], params))
        problem = bot_api_spec.call_problem(route[3], params)
        require(not problem, f"Bad Request: {problem}")
        return route[3], params

    async def _answer(self, method, params):
        if method == "download":
            if params["file_id"] not in self.files:
                raise Refusal(404, "Not Found")
            return web.Response(body=self.files[params["file_id"]].content)
        if method == "getUpdates":
            result = await self._get_updates(params)
        else:
            handler = getattr(self, "_on_" + re.sub("([A-Z])", r"_\1", method).lower(), None)
            require(handler, "Not Found: the stand-in lacks this method", 404)
            result = handler(params)
        return web.json_response({"ok": True, "result": True if result is None else result})

    def _error(self, refusal, method, params):
        wait = refusal.details.get("retry_after")
        if wait and re.match("send(?!ChatAction)|edit", method):
            self._flood.told_to_wait_until[params.get("chat_id")] = asyncio.get_running_loop().time() + wait
        body = {"ok": False, "error_code": refusal.status, "description": refusal.message}
        if refusal.details:
            body["parameters"] = refusal.details
        return web.json_response(body, status=refusal.status)

    # Receiving

    async def _get_updates(self, params):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        require(1 <= params.get("limit", 100) <= 100, "Bad Request: limit must be 1 to 100")
        self.allowed_updates = params.get("allowed_updates", self.allowed_updates)
        self._wake_poll(conflict=True)
        with suppress(TimeoutError):
            async with asyncio.timeout(min(params.get("timeout", 0), 50)):
                while not self._confirm_below(params.get("offset", 0)):
                    self._poll = asyncio.get_running_loop().create_future()
                    if await self._poll:
                        raise Refusal(409, CONFLICT)
        return [update for _, update in itertools.islice(self._pending, params.get("limit", 100))]

    def _confirm_below(self, offset):
        expired = self.timestamp() - DAY
        while self._pending and (self._pending[0][1]["update_id"] < offset or self._pending[0][0] < expired):
            self._pending.popleft()
        return bool(self._pending)

    def _wake_poll(self, conflict):
        if self.is_polled:
            self._poll.set_result(conflict)

    def _on_get_me(self, _):
        return self.bot.raw | {"can_join_groups": True, "can_read_all_group_messages": not self.privacy}

    def _on_get_webhook_info(self, _):
        pending = len(self._pending)
        return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": pending}

    def _on_delete_webhook(self, params):
        self.webhook = ""
        if params.get("drop_pending_updates"):
            self._pending.clear()

    def _on_get_file(self, params):
        id = params["file_id"]
        if id not in self.files:
            raise Refusal(400, "Bad Request: invalid file_id")
        size = len(self.files[id].content)
        if size > 20 * 2**20:
            raise Refusal(400, "Bad Request: file is too big")
        return {"file_id": id, "file_unique_id": f"u{id}", "file_size": size, "file_path": f"files/{id}"}

    # Sending

    def _on_send_message(self, params):
        require(params.get("text", "").strip(), "Bad Request: message text is empty")
        return self._send(params, params["text"], params.get("entities", []), 4096)

    def _on_send_photo(self, params):
        return self._send(
            params, params.get("caption", ""), params.get("caption_entities", []), 1024, "photo"
        )

    def _on_send_document(self, params):
        entities = params.get("caption_entities", [])
        return self._send(params, params.get("caption", ""), entities, 1024, "document")

    def _send(self, params, text, entities, limit, attachment=None):
        require("parse_mode" not in params, "Bad Request: the stand-in takes entities, not parse_mode")
        check_text(text, entities, limit)
        keyboard, file = checked_keyboard(params), params.get(attachment)
        if attachment:
            require(isinstance(file, File) and file.content, "Bad Request: file must be non-empty")
            require(len(file.content) <= (10 if attachment == "photo" else 50) * 2**20, "Too Large", 413)
        chat = self._chat(params)
        topic = self._topic(chat, params)
        reply = params.get("reply_parameters", {})
        target = chat.by_id.get(reply.get("message_id"))
        if reply and not target and not reply.get("allow_sending_without_reply"):
            raise Refusal(400, "Bad Request: message to be replied not found")
        self._count(chat)
        message = chat.add(
            self.bot,
            text,
            entities=entities,
            reply_to=target,
            topic=target.topic if target else topic,
            keyboard=keyboard,
            file=file,
            fields=self.attach(attachment, file) if attachment else {},
            silent=params.get("disable_notification", False),
            link_preview=not attachment and not params.get("link_preview_options", {}).get("is_disabled"),
        )
        return message.raw()

    def _on_edit_message_text(self, params):
        require(params.get("text", "").strip(), "Bad Request: message text is empty")
        message = self._own_message(params)
        if message.file:
            raise Refusal(400, "Bad Request: there is no text in the message to edit")
        message.link_preview = not params.get("link_preview_options", {}).get("is_disabled")
        return self._edit(message, params, params["text"], params.get("entities", []), 4096)

    def _on_edit_message_caption(self, params):
        message = self._own_message(params)
        require(message.file, "Bad Request: there is no caption in the message to edit")
        return self._edit(
            message, params, params.get("caption", ""), params.get("caption_entities", []), 1024
        )

    def _on_edit_message_reply_markup(self, params):
        message = self._own_message(params)
        return self._edit(message, params, message.text, message.entities, 4096)

    def _edit(self, message, params, text, entities, limit):
        check_text(text, entities, limit)
        keyboard = checked_keyboard(params)
        if (text, entities, keyboard) == (message.text, message.entities, message.keyboard):
            raise Refusal(400, "Bad Request: message is not modified")
        self._count(message.chat)
        message.chat.rewrite(message, text, entities)
        message.keyboard = keyboard
        return message.raw()

    def _on_delete_message(self, params):
        message = self._message(params, "delete")
        if message.sender != self.bot and not message.chat.bot_is_admin and message.chat.kind != "private":
            raise Refusal(400, "Bad Request: message can't be deleted")
        message.chat.delete(message)

    def _on_send_chat_action(self, params):
        known = ("typing", "upload_photo", "upload_document")
        require(params["action"] in known, "Bad Request: wrong parameter action in request")
        chat = self._chat(params)
        chat.show_typing(self._topic(chat, params))

    def _on_set_message_reaction(self, params):
        emoji = [reaction.get("emoji") for reaction in params.get("reaction", [])]
        require(len(emoji) <= 1, "Bad Request: REACTIONS_TOO_MANY")
        require(REACTIONS.issuperset(emoji), "Bad Request: REACTION_INVALID")
        message = self._message(params, "react")
        if emoji and not message.chat.reactions_allowed:
            raise Refusal(400, "Bad Request: REACTION_INVALID")
        message.reacted.pop(self.bot, None)
        if emoji:
            message.reacted[self.bot] = emoji[0]

    def _on_answer_callback_query(self, params):
        require(len(params.get("text", "")) <= 200, "Bad Request: MESSAGE_TOO_LONG")
        press = self.presses.get(params["callback_query_id"])
        if not press or press.answered:
            raise Refusal(400, "Bad Request: query is too old or query ID is invalid")
        press.answered, press.toast = True, params.get("text")

    # Chats and the menu

    def _on_set_my_commands(self, params):
        menu = {entry["command"]: entry["description"] for entry in params["commands"]}
        require(len(menu) <= 100, "Bad Request: BOT_COMMANDS_TOO_MUCH")
        for command, description in menu.items():
            require(re.fullmatch("[a-z0-9_]{1,32}", command), "Bad Request: BOT_COMMAND_INVALID")
            require(1 <= len(description) <= 256, "Bad Request: BOT_COMMAND_DESCRIPTION_INVALID")
        language = params.get("language_code", "")
        require(len(language) in (0, 2), "Bad Request: invalid language code specified")
        self.commands[params.get("scope", {}).get("type", "default"), language] = menu

    def _on_get_chat(self, params):
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")
        accepted = dict.fromkeys((*gifts, "gifts_from_channels"), False)
        details = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": accepted}
        return self._chat(params).raw | details

    def _on_get_chat_member(self, params):
        chat, id = self._chat(params), params["user_id"]
        person = chat.members.get(id) or self.people.get(id)
        if not person:
            raise Refusal(400, "Bad Request: PARTICIPANT_ID_INVALID")
        return chat.member(person)

    def _on_get_chat_administrators(self, params):
        chat = self._chat(params)
        require(chat.kind != "private", "Bad Request: there are no administrators in the private chat")
        admins = [person for person in chat.members.values() if person.id in chat.admins]
        return [chat.member(p) for p in admins if not p.is_bot or p == self.bot or params.get("return_bots")]

    def _on_get_chat_member_count(self, params):
        return len(self._chat(params).members)

    def _on_leave_chat(self, params):
        chat = self._chat(params)
        require(chat.kind != "private", "Bad Request: chat member status can't be changed in private chats")
        chat.set_status(self.bot, "left", self.bot)

    def _chat(self, params):
        chat = self.chats.get(params["chat_id"])
        if not chat and params["chat_id"] in self.people:
            raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
        if not chat:
            raise Refusal(400, "Bad Request: chat not found")
        if chat.migrated_to:
            upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, upgraded, migrate_to_chat_id=chat.migrated_to)
        if not chat.has_bot:
            how = "blocked by the user" if chat.kind == "private" else f"kicked from the {chat.kind} chat"
            raise Refusal(403, f"Forbidden: bot was {how}")
        return chat

    def _topic(self, chat, params):
        topic = params.get("message_thread_id")
        if topic is None or topic in chat.topics:
            return topic
        # Only a topic that was deleted can take correct code by surprise.
        error = Refusal if chat.forum and topic != 1 else Violation
        raise error(400, "Bad Request: message thread not found")

    def _message(self, params, verb):
        message = self._chat(params).by_id.get(params["message_id"])
        if not message:
            raise Refusal(400, f"Bad Request: message to {verb} not found")
        return message

    def _own_message(self, params):
        message = self._message(params, "edit")
        require(message.sender == self.bot, "Bad Request: message can't be edited")
        return message

    def _count(self, chat):
        if self.flood_limits:
            self._flood.count(chat, asyncio.get_running_loop().time())


def _decoded(name, value):
    if isinstance(value, web.FileField):
        with value.file:
            return File(value.file.read(), value.filename, value.content_type)
    return value if name in STRING_PARAMS else json.loads(value)

"""Everything that Hoshi asks of the Bot API."""

import asyncio
import logging
import re
import warnings
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from telegram import (
    Bot,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    Message,
    ReactionTypeEmoji,
    ReplyParameters,
)
from telegram.constants import ChatAction, FileSizeLimit, ReactionEmoji

from hoshi.channels.telegram.flood import FloodLimits
from hoshi.channels.telegram.formatting import CAPTION_LIMIT, Styled, markup, split, styled
from hoshi.channels.telegram.transport import BadToken, Transport, send_errors
from hoshi.channels.telegram.updates import KINDS, Raw, standing_of
from hoshi.core.chats import Media
from hoshi.core.errors import NotSent, OutcomeUnknown, Problem, Rejected
from hoshi.core.events import Identity
from hoshi.core.ports import Send, Standing
from hoshi.core.posts import File, Keyboard, Post

log = logging.getLogger(__name__)
T = TypeVar("T")

BATCH = 100
_POLL_GRACE = 15  # seconds past a long poll's own limit, after which the connection counts as hung
_TOPIC_GONE = re.compile("thread not found|TOPIC_DELETED|TOPIC_CLOSED")
_BAD_TOKEN = "Telegram does not accept TELEGRAM_BOT_TOKEN. Copy it again from @BotFather."


@dataclass(frozen=True, slots=True)
class _Part:
    address: int
    topic: int
    words: Styled
    file: File | None
    reply_to: int | None
    buttons: InlineKeyboardMarkup | None
    silent: bool


class TelegramChannel:
    identity: Identity  # known once started

    def __init__(self, token: str, api_url: str = "https://api.telegram.org") -> None:
        if not re.fullmatch(r"[\w:-]+", token, re.ASCII):
            raise Problem(_BAD_TOKEN)
        root = api_url.rstrip("/")
        calls, polls = self._transports = Transport(), Transport()
        self._bot = Bot(token, f"{root}/bot", f"{root}/file/bot", request=calls, get_updates_request=polls)
        self._flood = FloodLimits()
        # Updates are fetched raw on purpose: one that the library cannot parse would block its whole batch.
        warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")

    async def identify(self) -> Identity:
        """Ask Telegram once. A bad token or address is a `Problem`; an outage is a `SendError`."""
        try:
            me = await self._call(self._bot.get_me())
        except BadToken:
            raise Problem(_BAD_TOKEN) from None
        except Rejected as error:
            raise Problem(f"The server at TELEGRAM_API_URL refuses Hoshi: {error}.") from None
        self.identity = Identity(me.id, me.username or "", bool(me.can_read_all_group_messages))
        return self.identity

    async def start(self) -> Identity:
        """Waits for as long as Telegram cannot be reached, as after a power cut."""
        failures = 0
        while True:
            try:
                return await self.identify()
            except (NotSent, OutcomeUnknown) as error:
                if not failures:
                    log.warning("Telegram cannot be reached (%s). Trying until it can.", error)
                await asyncio.sleep(pause_after(error, failures))
                failures += 1

    async def aclose(self) -> None:
        for transport in self._transports:
            await transport.shutdown()

    async def poll(self, offset: int | None, wait: int) -> list[Raw]:
        """The next raw updates. This acknowledges every update below `offset`."""
        options = {"offset": offset, "timeout": wait, "limit": BATCH, "allowed_updates": KINDS}
        with send_errors(self._bot.token):
            updates = await self._bot.do_api_request("getUpdates", options, read_timeout=wait + _POLL_GRACE)
            return [update for update in updates if isinstance(update["update_id"], int)]

    async def remove_webhook(self) -> None:
        await self._call(self._bot.delete_webhook())

    async def ready(self, address: int) -> None:
        await self._flood.take(address)

    def parts(self, address: int, topic: int, post: Post, reply_to: int | None) -> Sequence[Send]:
        pieces = split(styled(post))
        if post.file and (len(pieces) != 1 or pieces[0].length > CAPTION_LIMIT):
            pieces.insert(0, Styled())
        parts = [
            _Part(
                address,
                topic,
                words,
                file=post.file if index == 0 else None,
                reply_to=reply_to if index == 0 else None,
                buttons=markup(post.buttons) if index == len(pieces) - 1 else None,
                silent=post.silent or index > 0,  # one post rings once
            )
            for index, words in enumerate(pieces)
        ]
        return [partial(self._send, part) for part in parts]

    async def edit(self, address: int, ref: int, post: Post) -> None:
        pieces = split(styled(post))
        if len(pieces) != 1:
            raise Rejected("An edit must fit in one message")
        with _already("not modified"):
            await self._edit(address, ref, pieces[0], markup(post.buttons))

    async def set_buttons(self, address: int, ref: int, buttons: Keyboard) -> None:
        with _already("not modified"):
            edit = self._bot.edit_message_reply_markup(address, ref, reply_markup=markup(buttons))
            await self._paced(address, edit)

    async def delete(self, address: int, ref: int) -> None:
        with _already("message to delete not found"):
            await self._call(self._bot.delete_message(address, ref))

    async def react(self, address: int, ref: int, emoji: str | None) -> None:
        if emoji and _bare(emoji) not in map(_bare, ReactionEmoji):
            raise Rejected(f"Telegram has no {emoji} reaction")
        # Given a plain string that is not on its own list, the library would send it as a custom emoji's id.
        reaction = [ReactionTypeEmoji(_bare(emoji))] if emoji else []
        await self._call(self._bot.set_message_reaction(address, ref, reaction))

    async def typing(self, address: int, topic: int) -> None:
        await self._call(self._bot.send_chat_action(address, ChatAction.TYPING, topic or None))

    async def answer_press(self, press_id: str, toast: str) -> None:
        await self._call(self._bot.answer_callback_query(press_id, _shortened(toast, 200) or None))

    async def download(self, media: Media) -> bytes:
        if not media.file_id or media.size > FileSizeLimit.FILESIZE_DOWNLOAD:
            raise Rejected("A bot can download only files of up to 20 MB")
        file = await self._call(self._bot.get_file(media.file_id))
        if not file.file_path:
            raise Rejected("Telegram no longer has the file")
        return bytes(await self._call(file.download_as_bytearray()))

    async def standing(self, address: int, person: int) -> Standing:
        if person == address:  # an anonymous admin, or someone in their own private chat
            return Standing.ADMIN
        try:
            member = await self._call(self._bot.get_chat_member(address, person))
        except Rejected:
            return Standing.ABSENT
        with send_errors(self._bot.token):
            return standing_of(member.to_dict())

    async def hears_groups(self) -> bool:
        return bool((await self._call(self._bot.get_me())).can_read_all_group_messages)

    async def leave(self, address: int) -> None:
        with _already("kicked|not a member|chat not found"):
            await self._call(self._bot.leave_chat(address))

    async def set_menu(self, menus: Mapping[str, Mapping[str, str]]) -> None:
        for index, (language, menu) in enumerate(menus.items()):
            commands = [(command, _shortened(description, 256)) for command, description in menu.items()]
            await self._call(self._bot.set_my_commands(commands, language_code=language if index else None))

    async def _send(self, part: _Part) -> int:
        try:
            with send_errors(self._bot.token):
                return (await self._paced(part.address, self._request(part))).message_id
        except Rejected as error:
            if part.topic and _TOPIC_GONE.search(str(error)):
                return await self._send(replace(part, topic=0, reply_to=None))
            if part.words.entities:
                return await self._send(replace(part, words=Styled(part.words.text)))
            if part.file and part.words.text:  # a group can forbid pictures
                return await self._send(replace(part, file=None))
            raise

    def _request(self, part: _Part) -> Awaitable[Message]:
        options: dict[str, Any] = {
            "message_thread_id": part.topic or None,
            "reply_markup": part.buttons,
            "disable_notification": part.silent,
        }
        if part.reply_to:
            options["reply_parameters"] = ReplyParameters(part.reply_to, allow_sending_without_reply=True)
        if not part.file:
            return self._bot.send_message(part.address, **_as_text(part.words), **options)
        send = self._bot.send_photo if part.file.name.lower().endswith(".png") else self._bot.send_document
        return send(
            part.address, part.file.data, filename=part.file.name, **_as_caption(part.words), **options
        )

    async def _edit(
        self, address: int, ref: int, words: Styled, buttons: InlineKeyboardMarkup | None
    ) -> None:
        target: dict[str, Any] = {"chat_id": address, "message_id": ref, "reply_markup": buttons}
        try:
            await self._paced(address, self._bot.edit_message_text(**target, **_as_text(words)))
        except Rejected as error:
            if "no text in the message" in str(error):
                await self._paced(address, self._bot.edit_message_caption(**target, **_as_caption(words)))
            elif words.entities and "not modified" not in str(error):
                await self._edit(address, ref, Styled(words.text), buttons)
            else:
                raise

    async def _paced(self, address: int, call: Awaitable[T]) -> T:
        """A call that counts towards flood limits: when Telegram says to wait, the whole chat does."""
        try:
            return await self._call(call)
        except NotSent as error:
            if error.retry_after:
                self._flood.pause(address, error.retry_after)
            raise

    async def _call(self, call: Awaitable[T]) -> T:
        with send_errors(self._bot.token):
            return await call


def pause_after(error: Exception, earlier_failures: int) -> float:
    """Seconds until the next try: as Telegram says, or doubling from half a second to sixteen."""
    told = error.retry_after if isinstance(error, NotSent) else None
    return told or 2.0 ** min(earlier_failures - 1, 4)


@contextmanager
def _already(so: str) -> Iterator[None]:
    """A refusal which says that things are as wanted is a success, so a call can be repeated safely."""
    try:
        yield
    except Rejected as error:
        if not re.search(so, str(error)):
            raise


def _as_text(words: Styled) -> dict[str, Any]:
    no_preview = LinkPreviewOptions(is_disabled=True)
    return {"text": words.text, "entities": words.entities or None, "link_preview_options": no_preview}


def _as_caption(words: Styled) -> dict[str, Any]:
    return {"caption": words.text or None, "caption_entities": words.entities or None}


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _bare(emoji: str) -> str:
    """Telegram spells its reactions without variation selectors."""
    return emoji.replace("\ufe0f", "")

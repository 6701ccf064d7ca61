"""Claude, or any server that speaks the Messages API."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any, cast

import anthropic
from anthropic.types import Message

from hoshi.agent.model import Block, ModelError, Reply
from hoshi.config import Settings
from hoshi.core.money import Usage

log = logging.getLogger(__name__)

CACHE = {"type": "ephemeral"}
_ANTHROPIC = "https://api.anthropic.com"  # named, or the SDK would take an empty variable for an address
_MAX_TOKENS = 8192
_CALL_SECONDS = 90
_WITH_RETRIES_SECONDS = 150  # the SDK obeys any Retry-After, however long
_WEB_RETRY_SECONDS = 6 * 3600
_WEB_TOOLS = (
    {"type": "web_search_20250305", "name": "web_search", "max_uses": 3},
    {"type": "web_fetch_20250910", "name": "web_fetch", "max_uses": 3, "max_content_tokens": 10_000},
)


def connect(settings: Settings) -> anthropic.AsyncAnthropic:
    return anthropic.AsyncAnthropic(
        api_key=settings.anthropic_key, base_url=settings.anthropic_url or _ANTHROPIC, timeout=_CALL_SECONDS
    )


def usage_of(message: Message, model: str) -> Usage:
    used = message.usage
    if not used:  # some servers leave it out, and the call must not count as free
        return Usage(model, input=4000, output=500)
    return Usage(
        model=model,
        input=used.input_tokens or 0,
        output=used.output_tokens or 0,
        cache_read=used.cache_read_input_tokens or 0,
        cache_write=used.cache_creation_input_tokens or 0,
        searches=used.server_tool_use.web_search_requests or 0 if used.server_tool_use else 0,
    )


class Claude:
    def __init__(self, client: anthropic.AsyncAnthropic, model: str, *, web: bool) -> None:
        self._client = client
        self._model = model
        self._web = web
        self._web_refused_until = 0.0

    async def reply(
        self, system: str, tools: Sequence[Block], messages: Sequence[Block], *, must_answer: bool = False
    ) -> Reply:
        now = asyncio.get_running_loop().time()
        opening = len(messages) == 1
        # The web tools come back only at a turn's start: within one, the tools may not change.
        if opening and now >= self._web_refused_until:
            self._web_refused_until = 0
        if not self._web or self._web_refused_until:
            return await self._send(system, tools, messages, must_answer)
        try:
            return await self._send(system, [*tools, *_WEB_TOOLS], messages, must_answer)
        except ModelError as error:
            if not (error.malformed and opening):
                raise
        reply = await self._send(system, tools, messages, must_answer)
        log.warning("This account or server has no web tools. Carrying on without them.")
        self._web_refused_until = now + _WEB_RETRY_SECONDS
        return reply

    async def _send(
        self, system: str, tools: Sequence[Block], messages: Sequence[Block], must_answer: bool
    ) -> Reply:
        try:
            async with asyncio.timeout(_WITH_RETRIES_SECONDS):
                message = await self._client.messages.create(
                    model=self._model,
                    max_tokens=_MAX_TOKENS,
                    # One breakpoint for the prefix that all turns share, and a moving one within this turn.
                    system=cast(Any, [{"type": "text", "text": system, "cache_control": CACHE}]),
                    cache_control=cast(Any, CACHE),
                    tools=cast(Any, tools),
                    tool_choice={"type": "none"} if must_answer else anthropic.omit,
                    messages=cast(Any, messages),
                )
            blocks = [cast(Block, block.to_dict(mode="json")) for block in message.content]
            return Reply(blocks, message.stop_reason or "end_turn", usage_of(message, self._model))
        except anthropic.APIStatusError as error:
            # The server's own message may quote the chat, so it is logged only on request.
            log.debug("The model said: %s", error.message)
            cause = f"HTTP {error.status_code} ({type(error).__name__})"
            raise ModelError(cause, malformed=error.status_code in (400, 413, 422)) from None
        except (
            anthropic.APIError,
            TimeoutError,
            AttributeError,
            TypeError,
            ValueError,
        ) as error:  # the SDK lets junk through
            raise ModelError(type(error).__name__) from None

"""The stand-ins, made lenient and quick: they take any bot's dialect, and note sizes and times."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from tests.standins.claude import Claude
from tests.standins.claude_rules import MODELS, Prefix
from tests.standins.telegram import Telegram

Json = dict[str, Any]
ANSWER = "About twenty minutes, if the water is already boiling."


@dataclass(frozen=True, slots=True)
class Sent:
    body: Json
    size: int

    @property
    def prefix(self) -> str:
        """What a cache can share between turns, with keys in the order in which they were sent."""
        return json.dumps([self.body.get("tools"), self.body.get("system")])


class Model(Claude):
    """Answers at once: with what is scripted, or else with `ANSWER`."""

    def __init__(self) -> None:
        super().__init__(judge=lambda body: {})
        self.sent: list[Sent] = []

    def input_usage(self, body: Json) -> Json:
        """What this request would read from the cache and write to it, by the running loop's clock."""
        return dict(self._input_usage(Prefix(body), MODELS[body["model"]]))

    async def _read(self, request: web.Request) -> Any:
        if request.method == "GET":
            return await super()._read(request)
        raw = await request.read()
        self.sent.append(Sent(json.loads(raw), len(raw)))
        return "messages", self.sent[-1].body

    async def _answer(self, method: str, body: Json) -> Any:
        if method == "models":
            return await super()._answer(method, body)
        block: str | Json
        if schema := body.get("output_config", {}).get("format", {}).get("schema"):
            block = json.dumps(dict.fromkeys(schema["properties"], 0.02) | self.judge(body))
        else:
            block = self.queue.popleft() if self.queue else ANSWER
        if isinstance(block, str):
            block, stop = {"type": "text", "text": block}, "end_turn"
        else:
            block, stop = {"id": f"toolu_{next(self._ids)}", **block}, "tool_use"
        usage = {"input_tokens": self.sent[-1].size // 4, "output_tokens": 20}
        message = {"id": "msg", "type": "message", "role": "assistant", "model": body["model"]}
        message |= {"content": [block], "stop_reason": stop, "usage": usage}
        return _streamed(message) if body.get("stream") else web.json_response(message)


def _streamed(message: Json) -> web.Response:
    (block,) = message["content"]
    empty: Json
    if block["type"] == "text":
        empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    events: Json = {
        "message_start": {"message": message | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": block | empty},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]},
        "message_stop": {},
    }
    lines = (
        f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in events.items()
    )
    return web.Response(text="".join(lines), content_type="text/event-stream")


class BotApi(Telegram):
    def __init__(self, *, flood_limits: bool) -> None:
        super().__init__(flood_limits=flood_limits)
        self.shown: list[float] = []  # when the bot posted, edited or reacted

    async def _answer(self, method: str, params: Json) -> Any:
        params.pop("parse_mode", None)
        if re.match("send(?!ChatAction)|edit|setMessageReaction", method):
            self.shown.append(time.perf_counter())
        return await super()._answer(method, params)

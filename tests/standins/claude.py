"""A strict, scripted Messages API on loopback. It does not stream."""

import asyncio
import itertools
import json
from collections import deque
from functools import cached_property

from aiohttp import web

from tests.standins.claude_rules import (
    MODELS,
    Prefix,
    blocks_of,
    check_history,
    check_options,
    of_type,
    thinks,
    turns_of,
)
from tests.standins.server import Hold, Refusal, StandIn, require, result_of

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def call(name, /, **input):
    return {"type": "tool_use", "name": name, "input": input}


def search(query):
    """A server-side search. Without `found` after it, it is left pending."""
    return {"type": "server_tool_use", "name": "web_search", "input": {"query": query}}


def found(url, title):
    """The result of the latest `search`."""
    page = {"type": "web_search_result", "url": url, "title": title, "encrypted_content": "opaque"}
    return {"type": "web_search_tool_result", "content": [page]}


def cited(text, url, title):
    source = {"type": "web_search_result_location", "url": url, "title": title, "cited_text": text}
    return {"type": "text", "text": text, "citations": [source | {"encrypted_index": "opaque"}]}


class Reply(Hold):
    """Strings and blocks, in order. With `held=True` it waits for `release()`; `delay` is in seconds."""

    def __init__(self, *parts, stop=None, held=False, delay=0):
        super().__init__()
        self.blocks = [{"type": "text", "text": p} if isinstance(p, str) else p for p in parts if p]
        self.stop = stop or ("tool_use" if of_type(self.blocks, "tool_use") else "end_turn")
        self.delay = delay
        if not held:
            self.release()


class Request:
    """One request, with ways to read what the model was sent."""

    def __init__(self, body):
        self.body = body
        self.messages = body["messages"]
        self.usage = None

    @cached_property
    def text(self):
        """All of it, for asserting that some words are there or are not."""
        return "\n".join(_strings(self.body))

    @property
    def system(self):
        return _text_of(self.body.get("system"))

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def latest(self):
        """The text that came after the model last spoke, without tool results."""
        turns = itertools.takewhile(lambda turn: turn[0] != "assistant", reversed(turns_of(self.body)))
        return _text_of([block for _, blocks in reversed(list(turns)) for block in blocks])

    @property
    def results(self):
        """The text of every tool result so far."""
        return [_text_of(result.get("content")) for result in self.blocks("tool_result")]

    @property
    def schema(self):
        return self.body.get("output_config", {}).get("format", {}).get("schema")

    def blocks(self, kind):
        return [block for _, blocks in turns_of(self.body) for block in of_type(blocks, kind)]


class Claude(StandIn):
    """Replies come from `script(...)`, then from `respond`, a plain or async function of the `Request`.

    A reply is a string, a block such as `call(...)`, a list of those, or a `Reply`. Requests for structured
    output go to `script_judge(...)` and `judge` instead, where a dict is the JSON to answer with. A request
    with nothing scripted is a violation. Faults are injected on "messages", "judge" or "models".
    """

    key = "sk-ant-stand-in"

    def __init__(self, *, respond=None, judge=None, **options):
        super().__init__(**options)
        self.respond, self.judge = respond, judge
        self.requests, self.judge_requests = [], []  # failed ones too
        self.queue, self.judge_queue = deque(), deque()
        self._ids = itertools.count(1)
        self._cached_until = {}
        self._paused = set()

    def script(self, *replies):
        self.queue.extend(replies)

    def script_judge(self, *replies):
        self.judge_queue.extend(replies)

    async def _read(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.key}":
            raise Refusal(401, "invalid API key")
        require("anthropic-version" in request.headers, "anthropic-version: header is required")
        if request.method == "GET" and request.path.startswith("/v1/models"):
            return "models", request.path.removeprefix("/v1/models").strip("/")
        require((request.method, request.path) == ("POST", "/v1/messages"), "Not found", 404)
        require(request.content_length <= 32 * 2**20, "Request exceeds the maximum size", 413)
        asked = Request(json.loads(await request.read()))
        (self.judge_requests if asked.schema else self.requests).append(asked)
        return "judge" if asked.schema else "messages", asked

    async def _answer(self, method, request):
        if method == "models":
            return web.json_response(_model(request) if request else _model_list())
        body = request.body
        _model(body.get("model"))
        require(not body.get("stream"), "the stand-in does not stream")
        check_options(body)
        check_history(body)
        prefix = Prefix(body)
        ends_with_user = body["messages"][-1]["role"] != "assistant"
        require(ends_with_user or prefix.digest in self._paused, "This model does not support prefill")
        request.usage = usage = self._input_usage(prefix, MODELS[body["model"]])

        reply = await self._scripted(method, request)
        await reply.wait()
        if reply.delay:
            await asyncio.sleep(reply.delay)
        content = self._content(reply, request, prefix)
        if reply.stop == "pause_turn":
            self._paused.add(prefix.digest)
        usage["output_tokens"] = len(json.dumps(reply.blocks)) // 4 + 1
        searches = len(of_type(content, "web_search_tool_result"))
        usage["server_tool_use"] = {"web_search_requests": searches, "web_fetch_requests": 0}
        return web.json_response(
            {
                "id": f"msg_{next(self._ids)}",
                "type": "message",
                "role": "assistant",
                "model": body["model"],
                "content": content,
                "stop_reason": reply.stop,
                "stop_sequence": None,
                "stop_details": {"type": "refusal"} if reply.stop == "refusal" else None,
                "usage": usage,
            }
        )

    def _error(self, refusal, *_):
        error = {"type": ERROR_TYPES.get(refusal.status, "api_error"), "message": refusal.message}
        headers = {"retry-after": str(refusal.details["retry_after"])} if refusal.details else {}
        return web.json_response({"type": "error", "error": error}, status=refusal.status, headers=headers)

    async def _scripted(self, method, request):
        queue, function = (self.judge_queue, self.judge) if method == "judge" else (self.queue, self.respond)
        reply = queue.popleft() if queue else function
        require(reply is not None, f"no reply is scripted for {request.latest[-200:]!r}")
        if callable(reply):
            reply = await result_of(reply, request)
        if method == "judge" and isinstance(reply, dict):
            reply = json.dumps(reply)
        if isinstance(reply, Reply):
            return reply
        return Reply(*reply) if isinstance(reply, list | tuple) else Reply(reply)

    def _content(self, reply, request, prefix):
        content = []
        if thinks(request.body) and reply.blocks:
            content.append({"type": "thinking", "thinking": "", "signature": prefix.signature()})
        for block in reply.blocks:
            if block["type"] in ("tool_use", "server_tool_use"):
                kind = "toolu" if block["type"] == "tool_use" else "srvtoolu"
                block = {"id": f"{kind}_{next(self._ids):06}"} | block
            elif block["type"].endswith("_tool_result"):
                calls = request.blocks("server_tool_use") + of_type(content, "server_tool_use")
                block = {"tool_use_id": calls[-1]["id"]} | block
            content.append(block)
            prefix.add("assistant", block)
        return content

    def _input_usage(self, prefix, model):
        """A breakpoint reads the longest live entry within 20 blocks, and writes one of its own."""
        moment = asyncio.get_running_loop().time()
        read, written = 0, {300: 0, 3600: 0}
        for index, life in prefix.breakpoints:
            for digest, tokens in prefix.steps[max(0, index - 20) : index + 1]:
                if self._cached_until.get(digest, -1) >= moment:
                    self._cached_until[digest] = max(self._cached_until[digest], moment + life)
                    read = max(read, tokens)
        cached = read
        for index, life in prefix.breakpoints:
            digest, tokens = prefix.steps[index]
            if tokens >= model.min_cached_tokens:
                self._cached_until[digest] = max(self._cached_until.get(digest, 0), moment + life)
                written[life] += max(0, tokens - cached)
                cached = max(cached, tokens)
        return {
            "input_tokens": prefix.tokens - cached,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": cached - read,
            "cache_creation": {
                "ephemeral_5m_input_tokens": written[300],
                "ephemeral_1h_input_tokens": written[3600],
            },
        }


def _model(id):
    if id not in MODELS:
        raise Refusal(404, f"model: {id}")
    dates = {"created_at": "2026-01-01T00:00:00Z", "lifecycle": "active"}
    return {"type": "model", "id": id, "display_name": id, **dates}


def _model_list():
    models = [_model(id) for id in MODELS]
    return {"data": models, "has_more": False, "first_id": models[0]["id"], "last_id": models[-1]["id"]}


def _text_of(content):
    return "\n".join(block["text"] for block in of_type(blocks_of(content), "text"))


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)

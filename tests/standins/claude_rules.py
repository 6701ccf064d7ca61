"""What the Messages API demands of a request, and the digests that thinking and caching are bound to."""

import hashlib
import json
import re
from dataclasses import dataclass

from tests.standins.server import require


@dataclass(frozen=True)
class Model:
    min_cached_tokens: int
    always_thinks: bool = False
    legacy: bool = False


MODELS = {
    "claude-opus-5-6": Model(512, always_thinks=True),
    "claude-sonnet-5-6": Model(512, always_thinks=True),
    "claude-haiku-5-5": Model(512),
    "claude-haiku-4-5": Model(4096, legacy=True),
}
PARAMETERS = {
    *("model", "max_tokens", "messages", "system", "tools", "tool_choice", "thinking", "output_config"),
    *("cache_control", "metadata", "stop_sequences", "stream", "service_tier", "container", "diagnostics"),
    *("inference_geo", "speed"),
}
SERVER_TOOLS = {"web_search_20250305", "web_search_20260318", "web_fetch_20250910", "web_fetch_20260318"}
IMAGE_TYPES = {"image/jpeg", "image/png", "image/gif", "image/webp"}
BLOCKS = {
    "user": {"text", "image", "document", "tool_result", "search_result"},
    "system": {"text"},
    "assistant": {
        *("text", "thinking", "redacted_thinking", "tool_use", "server_tool_use"),
        *("web_search_tool_result", "web_fetch_tool_result"),
    },
}


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content or [])


def of_type(blocks, kind):
    return [block for block in blocks if block["type"] == kind]


def turns_of(body):
    """(role, blocks) for each message, with neighbours of one role joined, as the API joins them."""
    turns = []
    for message in body["messages"]:
        if turns and turns[-1][0] == message["role"]:
            turns[-1][1].extend(blocks_of(message["content"]))
        else:
            turns.append((message["role"], blocks_of(message["content"])))
    return turns


def thinks(body):
    default = "disabled" if MODELS[body["model"]].legacy else "adaptive"
    return body.get("thinking", {}).get("type", default) != "disabled"


def check_options(body):
    require(body.keys() <= PARAMETERS, f"{sorted(body.keys() - PARAMETERS)}: Extra inputs are not permitted")
    require(body.get("max_tokens", 0) >= 1, "max_tokens: Field required")
    model, effort = MODELS[body["model"]], body.get("output_config", {}).get("effort")
    require(effort in (None, "low", "medium", "high", "xhigh", "max"), "output_config.effort is not valid")
    require(not (model.legacy and effort), "This model does not support the effort parameter")
    if not thinks(body):
        require(not model.always_thinks, "thinking.type.disabled is not supported for this model")
        require(effort not in ("xhigh", "max"), "thinking cannot be disabled at this effort")
    forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
    require(not (forced and model.always_thinks), "forced tool_choice is not supported for this model")
    names = [tool["name"] for tool in body.get("tools", [])]
    require(len(names) == len(set(names)), "tools: Tool names must be unique")
    for tool in body.get("tools", []):
        require(re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", tool["name"]), f"tools: bad name {tool['name']!r}")
        if tool.get("type") not in SERVER_TOOLS:
            require(tool.get("input_schema", {}).get("type") == "object", "tools: input_schema is no object")
            if tool.get("strict"):
                _check_strict(tool["input_schema"])
    if output := body.get("output_config", {}).get("format"):
        _check_strict(output["schema"])


def _check_strict(schema):
    if schema.get("type") == "object":
        closed = schema.get("additionalProperties") is False
        require(closed, "For 'object' type, 'additionalProperties' must be explicitly set to false")
    require(not schema.keys() & {"minimum", "maximum"}, "minimum and maximum are not supported in a schema")
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for child in [*children, *schema.get("anyOf", []), *([schema["items"]] if "items" in schema else [])]:
        _check_strict(child)


def check_history(body):
    require(body.get("messages"), "messages: at least one message is required")
    for index, message in enumerate(body["messages"]):
        require(message.get("role") in BLOCKS, f"messages.{index}: unexpected role")
        require(message.get("content"), f"messages.{index}: all messages must have non-empty content")
        for block in blocks_of(message["content"]):
            require(block.get("type") in BLOCKS[message["role"]], f"messages.{index}: unexpected block type")
            _check_block(block)
    for block in blocks_of(body.get("system") or None):
        _check_block(block)
    turns = turns_of(body)
    require(turns[0][0] == "user", "messages: the first message must use the user role")
    ids = [call["id"] for _, blocks in turns for call in of_type(blocks, "tool_use")]
    require(len(ids) == len(set(ids)), "messages: tool_use ids must be unique")
    for (role_before, before), (role, blocks) in zip([(None, []), *turns], [*turns, (None, [])], strict=True):
        require(role != "system" or role_before == "user", "messages: a system message must follow a user's")
        if role == "assistant":
            require(blocks[-1]["type"] != "thinking", "messages: an assistant message cannot end in thinking")
        calls = sorted(call["id"] for call in of_type(before, "tool_use"))
        results = sorted(result["tool_use_id"] for result in of_type(blocks, "tool_result"))
        require(set(calls) <= set(results), "tool_use ids were found without tool_result blocks after them")
        require(calls == results, "unexpected tool_use_id: each result needs one call in the message before")
        leading = of_type(blocks[: len(results)], "tool_result")
        require(len(leading) == len(results), "tool_result blocks must come first in their message")
        finished = {block.get("tool_use_id") for block in before}
        if any(call["id"] not in finished for call in of_type(before, "server_tool_use")):
            require(len(blocks) == len(results), "while a server tool is pending, send only tool results")


def _check_block(block):
    source = block.get("source", {})
    if block["type"] == "text":
        require(block["text"].strip(), "text content blocks must contain non-whitespace text")
    elif block["type"] == "image" and source["type"] == "base64":
        require(source["media_type"] in IMAGE_TYPES, "image.source.media_type is not supported")
        require(0 < len(source["data"]) <= 10 * 2**20, "image is empty or exceeds 10 MB")
    elif block["type"] == "document" and source["type"] == "base64":
        require(source["media_type"] == "application/pdf", "document.source.media_type must be a PDF's")
    elif block["type"] == "tool_result":
        require(block.get("content") or not block.get("is_error"), "an error result needs content")
        for inner in blocks_of(block.get("content") or None):
            _check_block(inner)


class Prefix:
    """Walks a request in the API's order (tools, system, messages), and checks its thinking on the way."""

    def __init__(self, body):
        self.tokens = 0
        self.steps = []  # (digest, tokens) after each block
        self.breakpoints = []  # (index into steps, time to live)
        self._hash = hashlib.blake2b(body["model"].encode(), digest_size=12)
        self._last_thought = None
        parts = [("tools", body.get("tools", [])), ("system", blocks_of(body.get("system") or None))]
        for role, blocks in parts + turns_of(body):
            for block in blocks:
                self.add(role, block)
        self._mark(body.get("cache_control"))
        require(len(self.breakpoints) <= 4, "A maximum of 4 blocks with cache_control may be provided")

    @property
    def digest(self):
        return self._hash.hexdigest()

    def signature(self):
        """For a thinking block placed next: it names all that came before, and the thought before it."""
        return f"{self.digest}.{self._last_thought}"

    def add(self, role, block):
        if block.get("type") == "thinking":
            digest, _, thought_before = block.get("signature", "").partition(".")
            intact = digest == self.digest and block.get("thinking") == ""
            require(intact, "Invalid signature in thinking block: it, or something before it, has changed")
            require(self._last_thought in (None, thought_before), "a thinking block is missing in the middle")
            self._last_thought = digest
            return
        content = {key: value for key, value in block.items() if key != "cache_control" and value is not None}
        text = json.dumps([role, content], sort_keys=True)
        self._hash.update(text.encode())
        is_binary = isinstance(block.get("source"), dict) and block["source"]["type"] == "base64"
        self.tokens += 1500 if is_binary else len(text) // 4
        self.steps.append((self.digest, self.tokens))
        self._mark(block.get("cache_control"))

    def _mark(self, cache_control):
        if cache_control:
            self.breakpoints.append((len(self.steps) - 1, 3600 if cache_control.get("ttl") == "1h" else 300))

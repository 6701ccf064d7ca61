"""Tools from the MCP servers that the owner lists in `mcp.json`, each for the chats that it names."""

import asyncio
import hashlib
import json
import logging
import os
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, Field, StrictInt, ValidationError, model_validator

import prompts
from hoshi.core.chats import Chat
from hoshi.core.errors import Problem, Refused
from hoshi.core.words import clip
from hoshi.core.work import Receipt
from hoshi.house import House
from hoshi.house.features import Effect, Feature, Preview, Result, Scope, Tool

if TYPE_CHECKING:
    from mcp import Client, types

FILE = "mcp.json"
PINS = "mcp:titles"
SECONDS_TO_START = 60
SECONDS_TO_ANSWER = 60
SECONDS_BETWEEN_CHECKS = 60
FIRST_RETRY, LAST_RETRY = 1.0, 300.0
MOST_TOOLS = 100
MOST_TEXT = 20_000
MOST_SHOWN = 3000  # of the arguments that a person is asked to approve
MOST_IMAGES, MOST_IMAGE_TEXT = 3, 5_000_000
IMAGES = ("image/jpeg", "image/png", "image/gif", "image/webp")

log = logging.getLogger(__name__)


class Entry(BaseModel, frozen=True):
    """One of `mcpServers`. Keys that other programs add are ignored."""

    chats: list[StrictInt | str] = Field(min_length=1)
    allow: list[str] = []
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = Field("", pattern=r"^https?://\S+$")
    headers: dict[str, str] = {}
    type: Literal["stdio", "http", "streamable-http", "sse"] | None = None
    disabled: bool = False

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class _File(BaseModel):
    servers: dict[str, Entry] = Field(alias="mcpServers")


def configured(home: Path) -> dict[str, Entry]:
    """A `Problem` names the place of a fault and never its value, which may be a key."""
    path = home / FILE
    try:
        servers = _File.model_validate_json(path.read_text(encoding="utf-8-sig")).servers
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise Problem(f"{path} must be saved as UTF-8.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise Problem(f"{path}: {clip(place, 80)}: {fault['msg']}.") from None
    return {name: entry for name, entry in servers.items() if not entry.disabled}


def feature(house: House) -> Feature:
    servers = [Server(name, entry) for name, entry in configured(house.settings.home).items()]
    if not servers:
        return Feature()
    audience = Audience(house)

    async def serve() -> None:
        audience.pin({name for server in servers for name in server.entry.chats})
        for module in ("mcp", "mcp.client.sse", "jsonschema"):
            await asyncio.to_thread(import_module, module)
        for library in ("mcp", "httpx2", "httpcore2"):  # they log addresses, arguments and results
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        async with asyncio.TaskGroup() as tasks:
            for server in servers:
                tasks.create_task(server.serve())

    def tools_for(chat: Chat) -> list[Tool]:
        return [tool for one in servers if audience.includes(one.entry, chat) for tool in one.tools]

    return Feature(tools_for=tools_for, serve=serve)


class Audience:
    """Members can rename a group, so a title is looked up once, at a start, and stays with that group."""

    def __init__(self, house: House) -> None:
        self._store = house.store
        self._pins: dict[str, int] = {}

    def pin(self, names: set[int | str]) -> None:
        earlier = json.loads(self._store.state.get(PINS) or "{}")
        for title in (name for name in names if _address(name) is None):
            named = [
                chat for chat in self._store.chats.groups() if chat.title.casefold() == str(title).casefold()
            ]
            if chat := self._store.chats.get(earlier.get(title)) or (named[0] if len(named) == 1 else None):
                self._pins[str(title)] = chat.id
            else:
                log.warning("%s: %d groups are called %r, so it names none.", FILE, len(named), title)
        self._store.state.set(PINS, json.dumps(self._pins))

    def includes(self, entry: Entry, chat: Chat) -> bool:
        return any(self._chat_id(name) == chat.id for name in entry.chats)

    def _chat_id(self, name: int | str) -> int | None:
        if (address := _address(name)) is None:
            return self._pins.get(str(name))
        chat = self._store.chats.at(address)
        return chat.id if chat else None


def _address(name: int | str) -> int | None:
    return int(name) if re.fullmatch(r"-?[0-9]{1,18}", str(name)) else None


class Server:
    """Its tools are offered only while it answers."""

    def __init__(self, name: str, entry: Entry) -> None:
        self.name = name
        self.entry = entry
        self.tools: list[Tool] = []
        self._client: Client | None = None
        self._suspect = asyncio.Event()

    async def serve(self) -> None:
        wait = FIRST_RETRY
        while True:
            try:
                async with self._connected() as client:
                    while True:
                        self._suspect.clear()
                        self.tools, self._client = await self._list(client), client
                        with suppress(TimeoutError):
                            await asyncio.wait_for(self._suspect.wait(), SECONDS_BETWEEN_CHECKS)
                            continue
                        wait = FIRST_RETRY
            except Exception as error:
                if wait == FIRST_RETRY:
                    log.warning("MCP server %r is not answering (%s).", self.name, _kind(error))
            finally:
                self.tools, self._client = [], None
            await asyncio.sleep(wait)
            wait = min(wait * 2, LAST_RETRY)

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator["Client"]:
        import httpx2
        from mcp import Client, StdioServerParameters, stdio_client
        from mcp.client.sse import sse_client
        from mcp.client.streamable_http import streamable_http_client

        entry = self.entry
        async with asyncio.timeout(SECONDS_TO_START) as starting, AsyncExitStack() as stack:
            if entry.command:
                # The SDK gives a child only `env` and a short list of harmless variables, such as PATH.
                child = StdioServerParameters(
                    command=entry.command, args=entry.args, env=entry.env, cwd=entry.cwd
                )
                transport = stdio_client(child, stack.enter_context(Path(os.devnull).open("w")))  # noqa: ASYNC230, SIM115
            elif entry.type == "sse":
                transport = sse_client(entry.url, entry.headers)
            else:
                timeout = httpx2.Timeout(SECONDS_TO_ANSWER, read=None)
                http = await asyncio.to_thread(httpx2.AsyncClient, headers=entry.headers, timeout=timeout)
                transport = streamable_http_client(
                    entry.url, http_client=await stack.enter_async_context(http)
                )
            client = Client(transport, read_timeout_seconds=SECONDS_TO_ANSWER, cache=None)
            await stack.enter_async_context(client)
            starting.reschedule(None)
            yield client

    async def _list(self, client: "Client") -> list[Tool]:
        found: list[types.Tool] = []
        cursor = None
        for _ in range(MOST_TOOLS):
            page = await client.list_tools(cursor=cursor)
            found += page.tools
            if not (cursor := page.next_cursor) or len(found) >= MOST_TOOLS:
                break
        # One definition that Claude rejects would fail every request in the chat.
        usable = {
            tool.name: tool
            for tool in found[:MOST_TOOLS]
            if tool.input_schema.get("type") == "object"
            and not tool.input_schema.keys() & {"oneOf", "anyOf", "allOf"}
            and all(
                re.fullmatch(r"[\w.-]{1,64}", key, re.ASCII)
                for key in tool.input_schema.get("properties", {})
            )
        }
        return [self._tool(usable[name]) for name in sorted(usable)]

    def _tool(self, described: "types.Tool") -> Tool:
        reads = bool(described.annotations and described.annotations.read_only_hint)
        names = {"server": self.name, "tool": described.name}

        async def run(scope: Scope, /, **arguments: Any) -> Result:
            if self._client is None:
                raise Refused("mcp.down", **names)
            try:
                answer = await self._client.call_tool(described.name, arguments)
            except Exception as error:
                log.warning("MCP server %r failed a call (%s).", self.name, _kind(error))
                self._suspect.set()
                raise Refused("mcp.down" if reads else "mcp.unknown", **names) from None
            text, images = _contents(answer)
            if answer.is_error:
                raise Refused("mcp.failed", reason=clip(text, 500), **names)
            receipts = (
                () if reads else (Receipt(scope.words("mcp.ran", result=clip(text, 200), **names).strip()),)
            )
            return Result(prompts.say("results/mcp.answer", text=text, **names), receipts, images)

        def preview(scope: Scope, /, **arguments: Any) -> Preview:
            shown = "".join(
                f"\n{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items()
            )
            if len(shown) > MOST_SHOWN:  # nobody can approve what they cannot see
                raise Refused("mcp.too_long", most=MOST_SHOWN)
            return Preview(scope.words("mcp.offer", **names) + shown)

        definition = {
            "name": _tool_name(self.name, described.name),
            "description": clip(described.description or described.name, 1000),
            "input_schema": described.input_schema,
        }
        if reads:
            return Tool(run, definition=definition)
        return Tool(
            run,
            Effect.OUTSIDE,
            preview,
            needs_tap=described.name not in self.entry.allow,
            definition=definition,
        )


def _tool_name(server: str, tool: str) -> str:
    """No built-in tool has two underscores in a row. A name that Claude would reject is made fit."""
    name = f"{server}__{tool}"
    if re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and name.count("__") == 1:
        return name
    digest = hashlib.sha256(repr((server, tool)).encode()).hexdigest()[:8]
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[-54:] + f"__{digest}"


def _contents(answer: "types.CallToolResult") -> tuple[str, tuple[dict[str, Any], ...]]:
    texts: list[str] = []
    images: list[dict[str, Any]] = []
    for part in answer.content:
        if part.type == "text":
            texts.append(part.text)
        elif part.type == "resource_link":
            texts.append(f"{part.name}: {part.uri}")
        elif part.type == "resource" and hasattr(part.resource, "text"):
            texts.append(part.resource.text)
        elif (
            part.type == "image"
            and part.mime_type in IMAGES
            and len(part.data) <= MOST_IMAGE_TEXT
            and len(images) < MOST_IMAGES
        ):
            source = {"type": "base64", "media_type": part.mime_type, "data": part.data}
            images.append({"type": "image", "source": source})
        else:
            texts.append(prompts.say("results/mcp.left_out", kind=part.type))
    text = "\n".join(texts)
    if not text and answer.structured_content is not None:
        text = json.dumps(answer.structured_content, ensure_ascii=False)
    if len(text) > MOST_TEXT:
        text = prompts.say("results/mcp.cut", text=text[:MOST_TEXT], count=len(text) - MOST_TEXT)
    return text, tuple(images)


def _kind(error: BaseException) -> str:
    """Only its type, since its text may hold an address."""
    return _kind(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else type(error).__name__

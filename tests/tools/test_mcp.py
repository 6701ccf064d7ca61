import asyncio
import json
import socket
import sys
from contextlib import asynccontextmanager, suppress

import pytest

from hoshi.core.chats import Chat
from hoshi.core.errors import Problem
from hoshi.house import toolbox
from hoshi.house.features import Effect
from hoshi.tools import mcp
from tests.tools.calendar_kit import Family, refused

pytestmark = pytest.mark.real_time

SERVER = """
import os
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("home")

@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def environment(times: int = 1) -> str:
    return " ".join(os.environ.values()) * times

@server.tool()
def lights(scope: str) -> str:
    return f"lit the {scope}"

@server.tool(name="door.unlock")
def unlock(code: int) -> str:
    return "open"

@server.tool()
def crash() -> str:
    os._exit(1)
"""
STDIO = {"command": sys.executable, "args": ["-c", SERVER + "server.run()"]}


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path)


async def until(condition):
    """Another process is awaited, which gives no signal."""
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.02)


@asynccontextmanager
async def running(family, **servers):
    (family.house.settings.home / "mcp.json").write_text(
        "\ufeff" + json.dumps({"mcpServers": servers}), "utf-8"
    )
    feature = mcp.feature(family.house)
    serving = asyncio.create_task(feature.serve())

    def tools(chat=family.group):
        assert not serving.done()
        return {toolbox.name_of(tool): tool for tool in feature.tools_for(chat)}

    try:
        await until(tools)
        yield tools
    finally:
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving


async def call(family, tool, **arguments):
    return await toolbox.call(family.house, tool, family.say(), arguments)


async def test_a_real_server_serves_only_its_chats_and_writes_need_a_tap(family, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "hoshis-key")
    home = {**STDIO, "env": {"TOKEN": "its-own"}, "chats": ["casa ruiz"], "allow": ["lights"]}
    async with running(family, home=home, dead={"command": "no-such-program", "chats": [-100]}) as tools:
        assert tools(family.private) == {}
        crash, door, environment, lights = tools().values()
        assert [tool.needs_tap for tool in (crash, door, environment, lights)] == [True, True, False, False]
        assert (environment.effect, lights.effect) == (Effect.READ, Effect.OUTSIDE)
        assert all(name.isidentifier() for name in tools())
        assert toolbox.preview(door, family.say(), {"code": 7}).text == "Run door.unlock on home\ncode: 7"

        seen = await call(family, environment)
        assert "its-own" in seen.text and "hoshis-key" not in seen.text and not seen.receipts
        assert len((await call(family, environment, times=5000)).text) < mcp.MOST_TEXT + 200
        assert (await call(family, lights, scope="hall")).receipts[
            0
        ].text == "🔌 Ran lights on home. lit the hall"
        with refused("mcp.failed"):
            await call(family, door, code="many")


async def test_a_server_that_dies_is_reported_and_started_again(family, monkeypatch):
    monkeypatch.setattr(mcp, "FIRST_RETRY", 0.01)
    async with running(family, home={**STDIO, "chats": [-100]}) as tools:
        lights = tools()["home__lights"]
        with refused("mcp.unknown"):
            await call(family, tools()["home__crash"])
        await until(lambda: not tools())
        with refused("mcp.down"):
            await call(family, lights, scope="hall")
        await until(tools)
        assert "lit the hall" in (await call(family, lights, scope="hall")).text


@pytest.mark.parametrize("kind", ["http", "sse"])
async def test_an_http_server_gets_its_headers(family, kind):
    import uvicorn

    made = {}
    exec(SERVER, made)
    application = made["server"].sse_app() if kind == "sse" else made["server"].streamable_http_app()
    headers = []

    async def recording(scope, receive, send):
        headers.extend(scope.get("headers", ()))
        await application(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listening:
        web = uvicorn.Server(uvicorn.Config(recording, log_config=None, timeout_graceful_shutdown=1))
        serving = asyncio.create_task(web.serve([listening]))
        url = f"http://127.0.0.1:{listening.getsockname()[1]}/{'sse' if kind == 'sse' else 'mcp'}"
        entry = {"type": kind, "url": url, "headers": {"X-Key": "k"}, "chats": ["-100"]}
        async with running(family, home=entry) as tools:
            assert "lit the hall" in (await call(family, tools()["home__lights"], scope="hall")).text
        web.should_exit = True
        await serving
    assert (b"x-key", b"k") in headers


def test_renaming_or_migrating_a_group_moves_no_server(family):
    chats = family.store.chats
    other = chats.add(Chat(address=-200, title="Teens", approved=True))
    mcp.Audience(family.house).pin({"Casa Ruiz"})
    chats.set(family.group.id, title="Ruiz 2027")
    chats.set(other.id, title="Casa Ruiz")
    chats.move(family.group, -300)
    restarted = mcp.Audience(family.house)
    restarted.pin({"Casa Ruiz", -100})
    for name in ("Casa Ruiz", -100):
        entry = mcp.Entry(command="x", chats=[name])
        assert [restarted.includes(entry, chats[chat.id]) for chat in (family.group, other)] == [True, False]


def test_a_title_that_two_groups_share_names_neither(family):
    family.store.chats.add(Chat(address=-200, title="Casa Ruiz", approved=True))
    audience = mcp.Audience(family.house)
    audience.pin({"Casa Ruiz"})
    assert not audience.includes(mcp.Entry(command="x", chats=["Casa Ruiz"]), family.group)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"mcpServers": {"a": {"env": {"KEY": "s3cret"},}}}', "line 1"),
        ("[]", "object"),
        ('{"servers": {}}', "mcpServers"),
        ('{"mcpServers": {"a": {"command": "x"}}}', "mcpServers.a.chats"),
        ('{"mcpServers": {"a": {"chats": [1]}}}', "a command or a url"),
        ('{"mcpServers": {"a": {"url": "s3cret", "chats": [1]}}}', "mcpServers.a.url"),
    ],
)
def test_a_bad_file_is_one_line_without_its_secrets(family, tmp_path, text, fault):
    (tmp_path / "mcp.json").write_text(text)
    with pytest.raises(Problem, match=fault) as raised:
        mcp.feature(family.house)
    assert "\n" not in str(raised.value) and "s3cret" not in str(raised.value)

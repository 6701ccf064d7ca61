"""`hoshi doctor` and `hoshi health`."""

import asyncio
import json
import os
import time

import pytest

from hoshi import config
from hoshi.app.bot import sole_copy
from hoshi.app.doctor import examine
from hoshi.app.health import HEARTBEAT_FILE
from hoshi.core.chats import Chat


@pytest.fixture
def group(servers, monkeypatch, store, telegram, claude, jev):
    """A sound installation."""
    ben = telegram.person("Ben")
    group = telegram.group("Family", ben, admins=[ben, telegram.bot])
    store.chats.add(Chat(address=group.id, title="Family", approved=True))
    store.state.set("owner", str(ben.id))
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", telegram.token)
    monkeypatch.setenv("ANTHROPIC_API_KEY", claude.key)
    monkeypatch.setenv("TYPESAFE_API_KEY", jev.key)
    return group


async def troubles():
    findings = [finding for finding in await examine(config.load()) if finding.status != "ok"]
    assert all(finding.fix for finding in findings)
    return {finding.name: finding.status for finding in findings}


async def test_a_sound_installation_passes_and_loses_no_update(group, hoshi_beside, telegram):
    group.say(telegram.person("Ana"), "hello")

    status, said = await hoshi_beside("doctor", "--json")

    report = json.loads(said)
    assert status == 0 and report["ok"]
    assert {check["status"] for check in report["checks"]} == {"ok"}
    assert len(telegram.unacknowledged) == 1


@pytest.mark.parametrize(
    ("variables", "check"),
    [
        ({"TELEGRAM_BOT_TOKEN": "1:wrong"}, "token"),
        ({"TELEGRAM_BOT_TOKEN": ""}, "token"),
        ({"ANTHROPIC_API_KEY": "sk-wrong"}, "claude"),
        ({"TYPESAFE_API_KEY": "ts-wrong"}, "jev"),
        ({"HOSHI_MODEL": "claude-2"}, "model"),
        ({"HOSHI_JUDGE_MODEL": "jev-0"}, "jev"),
        ({"HOSHI_JUDGE": "claude", "HOSHI_JUDGE_MODEL": "claude-2"}, "model"),
    ],
)
async def test_a_wrong_key_or_model_is_found(group, monkeypatch, variables, check):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert await troubles() == {check: "failed"}


async def test_services_that_are_down_are_found(group, telegram, claude, jev):
    async with telegram.down(), claude.down(), jev.down():
        assert await troubles() == {"token": "failed", "claude": "failed", "jev": "failed"}


async def test_a_server_that_lists_no_models_is_only_a_warning(group, claude):
    claude.fail("models", 404, times=None)
    assert await troubles() == {"claude": "warning"}


async def test_privacy_mode_fails_only_where_hoshi_is_no_admin(group, telegram):
    telegram.privacy = True
    assert await troubles() == {}
    group.admins.discard(telegram.bot.id)
    assert await troubles() == {"privacy mode": "warning", "admin rights": "failed"}


async def test_a_webhook_is_found_and_left_in_place(group, telegram):
    telegram.webhook = "https://elsewhere.example/hook"
    assert await troubles() == {"polling": "failed"}
    assert telegram.webhook


async def test_another_poller_is_found(group, telegram):
    examining = asyncio.create_task(troubles())
    await asyncio.sleep(5)
    telegram.rival_polls()
    assert await examining == {"polling": "failed"}


async def test_our_own_running_copy_is_not_polled_against(group, home, store, telegram):
    with sole_copy(home):
        (home / HEARTBEAT_FILE).touch()
        assert await troubles() == {}
        store.state.set("incident:second_copy", "now")
        assert await troubles() == {"polling": "failed"}
    assert not telegram.called("getUpdates")


async def test_faults_in_the_data_folder_are_found(group, home, store):
    store.close()
    (home / "hoshi.db").write_text("not a database")
    (home / "mcp.json").write_text('{"mcpServers": {"lights": {"command": "no-such-program", "chats": [1]}}}')
    (home / ".env").touch(0o644)
    assert await troubles() == {"database": "failed", "mcp.json": "failed", "permissions": "failed"}


def test_a_bad_setting_is_a_finding_with_a_fix(hoshi, monkeypatch):
    monkeypatch.setenv("HOSHI_TIMEZONE", "Atlantis")
    status, said = hoshi("doctor")
    assert status == 1 and "HOSHI_TIMEZONE" in said and "Fix:" in said


def test_health_needs_a_running_bot_that_has_polled_lately(hoshi, home):
    heartbeat = home / HEARTBEAT_FILE
    with sole_copy(home):
        assert hoshi("health")[0] == 1
        heartbeat.touch()
        assert hoshi("health")[0] == 0
        os.utime(heartbeat, (time.time() - 600,) * 2)
        assert hoshi("health") == (1, "Hoshi is running, but has not heard from Telegram for 10 minutes.")
        heartbeat.touch()
    assert hoshi("health")[0] == 1

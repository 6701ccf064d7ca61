"""`hoshi setup`, answered through a pipe."""

import re

import pytest

from hoshi import config
from tests.scenarios.family import Family

pytestmark = pytest.mark.usefixtures("servers")


async def test_three_answers_lead_to_a_claimed_bot(hoshi_beside, home, telegram, claude, jev):
    status, said = await hoshi_beside("setup", input=f"{telegram.token}\n{claude.key}\nchicago\n")

    assert status == 0
    assert telegram.token not in said and claude.key not in said
    settings = config.load()
    assert (settings.telegram_token, settings.anthropic_key) == (telegram.token, claude.key)
    assert settings.zone.key == "America/Chicago"
    assert (home / ".env").stat().st_mode & 0o777 == 0o600
    assert home.stat().st_mode & 0o777 == 0o700
    family = Family(telegram, claude, jev, home)
    await family.start(HOSHI_OWNER_ID="", HOSHI_ALLOWED_CHATS="")
    (code,) = re.findall(r"https://t\.me/hoshi_bot\?start=(\S+)", said)
    await family.say(family.ben, f"/start {code}", chat=family.owner_chat)
    assert family.runtime.house.owner == family.ben.id
    await family.stop()


async def test_the_key_may_be_skipped_and_the_zone_accepted(hoshi_beside, telegram):
    status, said = await hoshi_beside("setup", input=f"{telegram.token}\r\n")

    assert status == 0 and "Skipped" in said
    assert not config.load().anthropic_key
    assert "HOSHI_TIMEZONE=Europe/Madrid" in config.env_file().read_text()


async def test_values_in_the_environment_are_not_asked_for(hoshi_beside, home, monkeypatch, telegram, claude):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", telegram.token)
    monkeypatch.setenv("ANTHROPIC_API_KEY", claude.key)

    assert (await hoshi_beside("setup", input="Lisbon\n"))[0] == 0

    saved = (home / ".env").read_text()
    assert telegram.token in saved and claude.key in saved and "Europe/Lisbon" in saved


async def test_other_lines_of_a_windows_file_are_kept(hoshi_beside, tmp_path, telegram):
    env = tmp_path / ".env"
    env.write_bytes("\ufeffTELEGRAM_BOT_TOKEN=1:old\r\n# mine\r\nHOSHI_NAME=Niño".encode())

    assert (await hoshi_beside("setup", input=f"{telegram.token}\n"))[0] == 0

    lines = env.read_text(encoding="utf-8").splitlines()
    assert lines[:3] == [f"TELEGRAM_BOT_TOKEN={telegram.token}", "# mine", "HOSHI_NAME=Niño"]
    assert env.stat().st_mode & 0o777 == 0o600


async def test_running_it_again_changes_nothing(hoshi_beside, home, telegram, claude):
    _, first = await hoshi_beside("setup", input=f"{telegram.token}\n{claude.key}\nTokyo\n")
    saved = (home / ".env").read_text()

    _, second = await hoshi_beside("setup", input="\n\nyes\n")

    assert (home / ".env").read_text() == saved
    assert first.partition("Next:")[2] == second.partition("Next:")[2] != ""


async def test_it_mends_a_saved_zone_that_does_not_exist(hoshi_beside, tmp_path, telegram):
    (tmp_path / ".env").write_text("HOSHI_TIMEZONE=Atlantis\n")

    assert (await hoshi_beside("setup", input=f"{telegram.token}\n\nTokyo\n"))[0] == 0
    assert config.load().zone.key == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("answers", "named"),
    [
        ("", "TELEGRAM_BOT_TOKEN"),
        ("1:wrong\n", "TELEGRAM_BOT_TOKEN"),
        ("{token}\nsk-wrong\n", "ANTHROPIC_API_KEY"),
        ("{token}\n\nAtlantis\n", "HOSHI_TIMEZONE"),
    ],
)
async def test_a_bad_answer_is_named_and_nothing_is_saved(hoshi_beside, home, telegram, answers, named):
    status, said = await hoshi_beside("setup", input=answers.format(token=telegram.token))

    assert status == 1 and named in said.splitlines()[-1]
    assert not home.exists()


@pytest.mark.parametrize("privacy", [True, False])
async def test_privacy_mode_is_mentioned_only_when_it_is_on(hoshi_beside, telegram, privacy):
    telegram.privacy = privacy
    _, said = await hoshi_beside("setup", input=f"{telegram.token}\n")
    assert ("/setprivacy" in said) == privacy

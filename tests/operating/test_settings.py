"""Reading settings, keeping them out of the log, and documenting them."""

from pathlib import Path

import pytest

from hoshi import config
from hoshi.cli.operate import COMMANDS
from hoshi.core.errors import Problem
from hoshi.core.ports import Incident
from tests.standins import process

CHECKOUT = Path(__file__).parents[2]
ENV = 'TELEGRAM_BOT_TOKEN=1:abc\n# a comment\nHOSHI_NAME="Niño Hoshi"\nHOSHI_TIMEZONE=Asia/Tokyo\n'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_from_windows_reads_like_a_clean_one(home, tmp_path, mark, newline):
    (tmp_path / ".env").write_bytes((mark + ENV.replace("\n", newline)).encode())
    settings = config.load()
    assert (settings.telegram_token, settings.name, settings.zone.key) == (
        "1:abc",
        "Niño Hoshi",
        "Asia/Tokyo",
    )


def test_a_file_that_is_not_utf8_is_named(home, tmp_path):
    (tmp_path / ".env").write_text(ENV, encoding="utf-16")
    with pytest.raises(Problem, match=r"\.env is not UTF-8"):
        config.load()


def test_the_example_file_sets_only_defaults(home, tmp_path):
    defaults = config.load()
    example = (CHECKOUT / ".env.example").read_text()
    (tmp_path / ".env").write_text(example.replace("# HOSHI_", "HOSHI_"))
    assert config.load() == defaults


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TELEGRAM_BOT_TOKEN", "two secrets"),
        ("TELEGRAM_API_URL", "ftp://secret"),
        ("HOSHI_OWNER_ID", "@ben"),
        ("HOSHI_ALLOWED_CHATS", "Family"),
        ("HOSHI_TIMEZONE", "Atlantis"),
        ("HOSHI_JUDGE", "gpt"),
        ("HOSHI_JUDGE", "jev"),
        ("HOSHI_DAILY_BUDGET_USD", "nan"),
        ("HOSHI_RETENTION_DAYS", "-1"),
        ("HOSHI_BACKUPS", "many"),
        ("HOSHI_WEB", "perhaps"),
        ("HOSHI_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(hoshi, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    status, said = hoshi("run")
    assert status == 1 and name in said and "\n" not in said and "secret" not in said


@pytest.mark.parametrize(
    ("page", "names"),
    [
        (".env.example", config.VARIABLES),
        ("docs/settings.md", config.VARIABLES),
        ("docs/operating.md", [f"hoshi {command}" for command in COMMANDS]),
        ("docs/operating.md", list(Incident)),
    ],
)
def test_everything_is_documented(page, names):
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    assert [name for name in names if name not in text] == []


@pytest.mark.real_time
async def test_the_log_holds_no_key_and_no_chat_text_even_when_services_quote_them(
    hoshi_beside, home, telegram, claude, jev
):
    ben = telegram.person("Benedict")
    group = telegram.group("Quokkas", ben)
    telegram.private(ben)
    echo = f"quokka {telegram.token} {claude.key} {jev.key}"
    jev.fail("systemone", 422, echo)
    claude.fail("messages", 403, echo, times=None)
    telegram.fail("sendMessage", 500, f"Failed for {telegram.token}")

    async with process.Bot(process.settings(home, telegram, claude, jev, owner=ben, groups=[group])) as bot:
        group.say(ben, "my quokka is ill")
        await bot.until(lambda: "judge failed" in bot.log)
        group.say(ben, "Hoshi, what does a quokka eat?")
        await bot.until(lambda: group.posts)
        assert (await hoshi_beside("health"))[0] == 0
        assert await bot.terminate() == 0

    assert "Sending failed" in bot.log and "HTTP 403" in bot.log
    assert not any(word in bot.log for word in (telegram.token, claude.key, jev.key, "uokka", "Benedict"))
    assert not any(path.stat().st_mode & 0o077 for path in (home, home / "hoshi.db"))

"""Settings, from the environment and `.env`. The environment wins."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from dotenv import dotenv_values
from platformdirs import user_data_path

from hoshi.core.errors import Problem

JUDGES = ("jev", "claude", "local")
LOG_LEVELS = ("debug", "info", "warning", "error")


@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path
    zone: ZoneInfo
    telegram_token: str = field(default="", repr=False)
    telegram_url: str = "https://api.telegram.org"
    anthropic_key: str = field(default="", repr=False)
    anthropic_url: str | None = None
    typesafe_key: str = field(default="", repr=False)
    typesafe_url: str | None = None
    owner_id: int | None = None
    allowed_chats: tuple[int, ...] = ()
    judge: str = "local"
    model: str = "claude-sonnet-5-6"
    judge_model: str | None = None
    name: str = "Hoshi"
    daily_budget_usd: float = 2.0
    retention_days: int = 365
    backups: int = 7
    web: bool = True
    voice_model: str = "small"
    log_level: str = "info"

    @property
    def database(self) -> Path:
        return self.home / "hoshi.db"

    @property
    def secrets(self) -> tuple[str, ...]:
        return tuple(key for key in (self.telegram_token, self.anthropic_key, self.typesafe_key) if key)


def zone_named(name: str) -> ZoneInfo:
    """A zone by its full name or its city, in any letter case."""
    wanted = name.strip().replace(" ", "_")
    if wanted == "UTC" or (wanted.istitle() and "/" in wanted):
        try:
            return ZoneInfo(wanted)
        except (KeyError, ValueError, OSError):
            pass
    known = sorted(available_timezones(), key=lambda zone: (len(zone), zone))
    for spelling in (str.lower, lambda zone: zone.rpartition("/")[2].lower()):
        for zone in known:
            if spelling(zone) == wanted.lower():
                return ZoneInfo(zone)
    raise ValueError(name)


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(text)
    return text.rstrip("/")


def _amount(text: str) -> float:
    amount = float(text.removeprefix("$"))
    if not 0 <= amount < math.inf:
        raise ValueError(text)
    return amount


def _count(text: str) -> int:
    if not 0 <= int(text) <= 36_500:
        raise ValueError(text)
    return int(text)


def _secret(text: str) -> str:
    if not text.isascii() or len(text.split()) > 1:
        raise ValueError
    return text


def _one_of(*choices: str) -> Callable[[str], str]:
    return lambda text: choices[choices.index(text.lower())]


def _ids(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.replace(",", " ").split())


_ADDRESS = "an http:// or https:// address"
_SECRET = "one word of plain letters, digits and signs"

# variable: (field, reader, what it must be)
VARIABLES: dict[str, tuple[str, Callable[[str], Any], str]] = {
    "TELEGRAM_BOT_TOKEN": ("telegram_token", _secret, _SECRET),
    "TELEGRAM_API_URL": ("telegram_url", _url, _ADDRESS),
    "ANTHROPIC_API_KEY": ("anthropic_key", _secret, _SECRET),
    "ANTHROPIC_BASE_URL": ("anthropic_url", _url, _ADDRESS),
    "TYPESAFE_API_KEY": ("typesafe_key", _secret, _SECRET),
    "TYPESAFE_BASE_URL": ("typesafe_url", _url, _ADDRESS),
    "HOSHI_HOME": ("home", lambda text: Path(text).expanduser().absolute(), "a folder"),
    "HOSHI_OWNER_ID": ("owner_id", int, "a numeric Telegram user id"),
    "HOSHI_ALLOWED_CHATS": ("allowed_chats", _ids, "numeric chat ids with commas between them"),
    "HOSHI_TIMEZONE": ("zone", zone_named, "a time zone such as America/Chicago"),
    "HOSHI_JUDGE": ("judge", _one_of(*JUDGES), "jev, claude or local"),
    "HOSHI_MODEL": ("model", str, "a model id"),
    "HOSHI_JUDGE_MODEL": ("judge_model", str, "a model id"),
    "HOSHI_NAME": ("name", str, "a name"),
    "HOSHI_DAILY_BUDGET_USD": ("daily_budget_usd", _amount, "an amount in dollars, such as 2.50"),
    "HOSHI_RETENTION_DAYS": ("retention_days", _count, "a number of days, or 0 to keep everything"),
    "HOSHI_BACKUPS": ("backups", _count, "a number of daily backups to keep, or 0 for none"),
    "HOSHI_WEB": ("web", lambda text: _one_of("on", "off")(text) == "on", "on or off"),
    "HOSHI_VOICE_MODEL": ("voice_model", str, "a Whisper model's name or folder"),
    "HOSHI_LOG_LEVEL": ("log_level", _one_of(*LOG_LEVELS), "debug, info, warning or error"),
}
_JUDGE_KEYS = {"jev": "TYPESAFE_API_KEY", "claude": "ANTHROPIC_API_KEY"}


def env_file() -> Path:
    """The `.env` in the working folder if there is one, else the one in the data folder."""
    here = Path(".env").absolute()
    return here if here.is_file() else _home(os.environ) / ".env"


def _home(variables: Mapping[str, str]) -> Path:
    return Path(variables.get("HOSHI_HOME") or user_data_path("hoshi", appauthor=False)).expanduser()


def _local_zone() -> ZoneInfo:
    from tzlocal import get_localzone_name

    try:
        return ZoneInfo(get_localzone_name() or "UTC")
    except (LookupError, ValueError):
        raise Problem("This machine's time zone is unclear. Set HOSHI_TIMEZONE.") from None


def load(**overrides: str) -> Settings:
    path = env_file()
    try:
        saved = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except UnicodeError:
        raise Problem(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from None
    sources = (saved, os.environ, overrides)
    return parse({name: value for source in sources for name, value in source.items() if value})


def parse(variables: Mapping[str, str]) -> Settings:
    given = {name: variables[name].strip() for name in VARIABLES if variables.get(name, "").strip()}
    values: dict[str, Any] = {"home": _home(given)}
    for name, text in given.items():
        attribute, read, expected = VARIABLES[name]
        try:
            values[attribute] = read(text)
        except ValueError:
            # The value is not shown, since it may be a key in the wrong place.
            raise Problem(f"{name} must be {expected}.") from None
    judge = values.setdefault("judge", next((j for j, key in _JUDGE_KEYS.items() if key in given), "local"))
    if judge in _JUDGE_KEYS and _JUDGE_KEYS[judge] not in given:
        raise Problem(f"The {judge} judge (HOSHI_JUDGE) needs {_JUDGE_KEYS[judge]}.")
    if "zone" not in values:
        values["zone"] = _local_zone()
    return Settings(**values)

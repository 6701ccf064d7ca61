"""Hoshi's own fixed words and dates, from the catalogues."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache
from importlib.resources import files
from typing import Any

from babel.dates import format_date

LANGUAGES = ("en", "es")


@cache
def catalogue(area: str, language: str) -> dict[str, Any]:
    source = files("hoshi.core") / "catalogues" / f"{area}.{language}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Words:
    language: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        """`words("area.entry", ...)`. An entry with `one` and `other` forms is chosen by `count`."""
        area, _, name = key.partition(".")
        entry = catalogue(area, self.language)[name]
        if isinstance(entry, dict):
            entry = entry["one" if values["count"] == 1 else "other"]
        return str(entry).format(**values)

    def day(self, day: date, *, year: bool = False) -> str:
        pattern = self("core.day_with_year" if year else "core.day")
        return str(format_date(day, pattern, locale=self.language))

    def time(self, local: datetime | time) -> str:
        return f"{local:%H:%M}"

    def moment(self, local: datetime, now: datetime) -> str:
        """Weekday, date and time, with the year when it is not this one."""
        day = self.day(local.date(), year=local.year != now.astimezone(local.tzinfo).year)
        return self("core.moment", day=day, time=self.time(local))


def clip(text: str, limit: int) -> str:
    """The text on one line, cut to at most `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"

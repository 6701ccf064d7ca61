"""The hours in which a chat wants to be left alone."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Self

_CLOCK = r"(\d{1,2})(?:[:.h](\d\d)|h)?\s*(?:([ap])\.?m\.?)?"
_SPAN = rf"{_CLOCK}\s*(?:[-–—]|to)\s*{_CLOCK}"
_HOW = "Write quiet hours as a start and an end, such as 22:00-07:00 or 10pm-7am."


@dataclass(frozen=True)
class QuietHours:
    """From `start` up to but not including `end`, by the chat's wall clock."""

    start: time
    end: time

    def __post_init__(self) -> None:
        if self.start == self.end:
            raise ValueError("Quiet hours must end at another time than they start.")

    @classmethod
    def parse(cls, text: str) -> Self:
        span = re.fullmatch(_SPAN, text.strip().lower())
        if span is None:
            raise ValueError(_HOW)
        start, end = span.groups()[:3], span.groups()[3:]
        # "10-7am" may start in the morning or at night; "22-7am" can mean only one thing.
        for (hour, _, half), (_, _, other_half) in ((start, end), (end, start)):
            if other_half and not half and 1 <= int(hour) <= 12 and not hour.startswith("0"):
                raise ValueError("Give am or pm for both times, such as 10pm-7am.")
        return cls(_clock(*start), _clock(*end))

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"

    def covers(self, local: datetime) -> bool:
        if self.start < self.end:
            return self.start <= local.time() < self.end
        return not self.end <= local.time() < self.start

    def release(self, local: datetime) -> datetime:
        """The first moment from `local` on that is not quiet, in the same zone."""
        if not self.covers(local):
            return local
        # Walking through real minutes is right even when the clocks skip or repeat the end.
        moment = local.astimezone(UTC).replace(second=0, microsecond=0)
        while self.covers(moment.astimezone(local.tzinfo)):
            moment += timedelta(minutes=1)
        return moment.astimezone(local.tzinfo)


def _clock(hours: str, minutes: str | None, half: str | None) -> time:
    hour, minute = int(hours), int(minutes or 0)
    if minute > 59 or not (1 <= hour <= 12 if half else (hour, minute) <= (24, 0)):
        raise ValueError(_HOW)
    return time(hour % 12 + (12 if half == "p" else 0) if half else hour % 24, minute)

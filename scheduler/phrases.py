"""What a person said about a time, before it is set against today's date."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from scheduler.repeats import Unit
from scheduler.vocabulary import Part


class Doubt(StrEnum):
    NO_WHEN = "no_when"
    UNREAD = "unread"  # some of the words about time were not understood, or stand apart from the rest
    WHICH_DAY = "which_day"
    WHICH_TIME = "which_time"
    NO_SUCH_DATE = "no_such_date"
    TOO_FAR = "too_far"
    ENDS_FIRST = "ends_first"


class Unclear(Exception):
    """The words do not name exactly one time. `words` are at fault, and may mean any of `options`."""

    def __init__(self, doubt: Doubt, words: str = "", options: tuple[date, ...] = ()) -> None:
        super().__init__(doubt)
        self.doubt = doubt
        self.words = words
        self.options = options


class Hour(NamedTuple):
    hour: int
    minute: int = 0
    exact: bool = True  # false for a "6" that may be in the morning or the evening
    second: int = 0


class Date(NamedTuple):
    day: int
    month: int | None = None
    year: int | None = None


class Span(NamedTuple):
    amount: int
    unit: Unit


@dataclass(frozen=True, slots=True, kw_only=True)
class Phrase:
    """Whatever was not said is None."""

    elapsed: timedelta | None = None  # "in 20 minutes"
    shift: Span | None = None  # "in 3 days"
    days_ahead: int | None = None  # "tomorrow"
    dates: tuple[Date, ...] | None = None  # the ways in which one written date can be read
    weekday: int | None = None
    not_today: bool | None = None  # "next Friday"
    next_week: bool | None = None
    weekend: bool | None = None  # "this weekend"
    hours: tuple[Hour, ...] | None = None
    part: Part | None = None
    hint: Part | None = None  # what the task suggests, as in "at 8 dinner"
    zone: str | None = None
    offset: timedelta | None = None  # from UTC, in an ISO time

    every: Span | None = None
    weekdays: tuple[int, ...] | None = None
    nth: int | None = None
    monthdays: tuple[int, ...] | None = None
    skipping: tuple[int, ...] | None = None  # weekdays
    until: "Phrase | None" = None
    lasting: Span | None = None  # "for 10 days"
    count: int | None = None  # "5 times"

    @property
    def dated(self) -> bool:
        said = (self.elapsed, self.shift, self.days_ahead, self.dates, self.weekday, self.next_week)
        return any(slot is not None for slot in (*said, self.weekend))

    @property
    def timed(self) -> bool:
        return self.hours is not None or self.elapsed is not None

    @property
    def repeats(self) -> bool:
        return self.every is not None or self.weekdays is not None

    @property
    def ends(self) -> bool:
        return any(slot is not None for slot in (self.until, self.lasting, self.count))

    def said(self) -> dict[str, Any]:
        return {name: value for name in self.__slots__ if (value := getattr(self, name)) is not None}

    def over(self, other: "Phrase") -> "Phrase":
        """This, with the other filling in what it leaves unsaid."""
        return Phrase(**other.said() | self.said())

    def plus(self, other: "Phrase") -> "Phrase | None":
        """Both together, unless they would say one thing twice."""
        mine, theirs = self.said(), other.said()
        if any(name in mine and (name != "days_ahead" or mine[name] != theirs[name]) for name in theirs):
            return None
        both = mine | theirs
        if any(len(both.keys() & rivals) > 1 for rivals in _RIVALS):
            return None
        return Phrase(**both)


_RIVALS = (
    {"elapsed", "shift", "days_ahead", "dates", "next_week", "weekend"},
    {"weekend", "weekdays"},
    *({"elapsed", other} for other in ("hours", "part", "weekday", "weekdays")),
    {"until", "lasting", "count"},
)

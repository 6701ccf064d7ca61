"""Counting what happened in some chats over seven days, and what lies ahead of them."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median
from typing import Protocol

from hoshi.core.chats import Chat
from hoshi.core.decisions import Action, Outcome
from hoshi.house import House
from hoshi.store.calendar import Span
from hoshi.store.decisions import Tally
from scheduler.repeats import TICK

DAY = timedelta(days=1)
WEEK = timedelta(days=7)


class Occurrence(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def span(self) -> Span: ...


class Agenda(Protocol):
    @property
    def occurrences(self) -> Sequence[Occurrence]: ...
    @property
    def complete(self) -> bool: ...


Coming = Callable[[House, Chat, datetime, datetime], Awaitable[Agenda]]


@dataclass(frozen=True, slots=True)
class Plan:
    """An event or a reminder, at its next time."""

    at: datetime
    text: str
    all_day: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Week:
    """Its times are in the first chat's zone."""

    start: datetime  # not included
    end: datetime
    # Seven, ending today. What is left of the same weekday a week ago counts with today.
    days: dict[date, dict[Action, int]]
    uncertain: int
    failed_open: int
    misses: int
    interruptions: int
    reminders: int
    reminders_done: int
    judge_median_ms: float | None
    cost_usd: float
    ahead: tuple[Plan, ...]
    calendar_failed: bool

    @property
    def decisions(self) -> dict[Action, int]:
        return {action: sum(day[action] for day in self.days.values()) for action in Action}

    @property
    def messages(self) -> int:
        return sum(self.decisions.values())

    @property
    def empty(self) -> bool:
        return not (self.messages or self.reminders)


async def summarise(house: House, chats: Sequence[Chat], end: datetime, coming: Coming | None = None) -> Week:
    """The seven days up to `end`, in these chats alone. Without `coming`, only reminders lie ahead."""
    store = house.store
    end = end.astimezone(house.zone(chats[0]) if chats else house.settings.zone)
    start = end - WEEK  # by the wall clock, so that weeks meet when the clocks change
    days = {end.date() - DAY * ago: dict.fromkeys(Action, 0) for ago in reversed(range(7))}
    counts = _Counts()
    for day in (start.date(), *days):
        midnight = datetime.combine(day, time(), end.tzinfo)
        since, until = max(start, midnight - TICK), min(end, midnight + DAY - TICK)
        for chat in chats:
            for tallies in store.decisions.tallies(chat.id, since, until):
                counts.add(tallies, days.get(day, days[end.date()]))
                await asyncio.sleep(0)
    firings = [firing for chat in chats for firing in store.firings.between(chat.id, start, end)]
    ahead, calendar_failed = await _ahead(house, chats, end, coming)
    return Week(
        start=start,
        end=end,
        days=days,
        uncertain=counts.uncertain,
        failed_open=counts.failed_open,
        misses=counts.outcomes[Outcome.MISSED],
        interruptions=counts.outcomes[Outcome.CORRECTED],
        reminders=len(firings),
        reminders_done=sum(firing.done for firing in firings),
        judge_median_ms=median(counts.times.elements()) if counts.times else None,
        cost_usd=await _cost(house, chats, start, end),
        ahead=ahead,
        calendar_failed=calendar_failed,
    )


class _Counts:
    def __init__(self) -> None:
        self.uncertain = self.failed_open = 0
        self.outcomes: Counter[str | None] = Counter()
        self.times: Counter[float] = Counter()

    def add(self, tallies: Sequence[Tally], day: dict[Action, int]) -> None:
        for tally in tallies:
            day[Action(tally.action)] += tally.decisions
            self.uncertain += tally.decisions * tally.uncertain
            self.failed_open += tally.decisions * tally.failed_open
            self.outcomes[tally.outcome] += tally.decisions
            if tally.milliseconds is not None:
                self.times[tally.milliseconds] += tally.decisions


async def _cost(house: House, chats: Sequence[Chat], start: datetime, end: datetime) -> float:
    spent, usd = house.store.spending.total, 0.0
    for chat in chats:
        await asyncio.sleep(0)
        usd += spent(start + TICK, chat.id) - spent(end + TICK, chat.id)
    return usd


async def _ahead(
    house: House, chats: Sequence[Chat], end: datetime, coming: Coming | None
) -> tuple[tuple[Plan, ...], bool]:
    """And whether a calendar failed to answer. A summary that is posted late leaves out what has passed."""
    start = max(end, house.clock.now()).astimezone(end.tzinfo)
    agendas = [await coming(house, chat, start, start + WEEK) for chat in chats] if coming else []
    plans = [
        Plan(max(start, event.span.start), event.title, event.span.all_day or event.span.start < start)
        for agenda in agendas
        for event in agenda.occurrences
    ] + [
        Plan(at.astimezone(end.tzinfo), reminder.text)
        for chat in chats
        for at, reminder in house.store.reminders.upcoming(chat.id, start, start + WEEK, each=1)
    ]
    # Only the first of each, or the school run would crowd out all else.
    first: dict[str, Plan] = {}
    for plan in sorted(plans, key=lambda plan: plan.at):
        first.setdefault(plan.text, plan)
    return tuple(first.values()), not all(agenda.complete for agenda in agendas)

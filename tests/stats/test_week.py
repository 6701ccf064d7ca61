from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from hoshi.core.chats import Chat
from hoshi.core.decisions import Action, Outcome, Reason
from hoshi.core.money import Usage
from hoshi.core.words import Words
from hoshi.stats import describe, summarise
from hoshi.stats.week import Plan
from hoshi.stats.wording import shares
from hoshi.store import decisions
from hoshi.store.bookkeeping import Expense
from hoshi.store.calendar import Span
from hoshi.store.reminders import Firing
from hoshi.tools.calendar.occurrences import Agenda, Occurrence

DAY = timedelta(days=1)


async def week_of(log, coming=None):
    return await summarise(log.house, [log.group], log.now, coming)


def with_counts(week, ignore, steer, new_turn):
    return replace(week, days={week.end.date(): dict(zip(Action, (ignore, steer, new_turn), strict=True))})


async def test_every_figure_is_counted_for_the_given_chats_and_week_only(log):
    private = log.store.chats.add(Chat(address=5, private=True, approved=True))
    for chat, ago in ((log.group, DAY), (private, DAY), (log.group, 8 * DAY), (log.group, -DAY)):
        when, at = {"chat": chat, "ago": ago}, log.now - ago
        log.decide(sure=0.6, milliseconds=100, outcome=Outcome.MISSED, **when)
        log.decide(Action.STEER, sure=0.66, milliseconds=200, **when)
        log.decide(Action.NEW_TURN, reason=Reason.FAILED_OPEN, milliseconds=3000, **when)
        log.decide(Action.NEW_TURN, outcome=Outcome.CORRECTED, **when)
        log.store.spending.add(Expense(chat=chat.id, at=at, purpose="turn", usd=0.42, usage=Usage("any")))
        for done in (True, False):
            log.store.firings.add(Firing(chat=chat.id, person=1, reminder=1, at=at, done=done))

    assert describe(await week_of(log), Words()).text.splitlines() == [
        "💬 I saw 4 messages.",
        "🤫 1 ignored (25%): I left you to it",
        "🙋 2 new turns (50%): I was on it",
        "🧭 1 steered (25%): you added to a job in hand",
        "",
        "🤔 1 uncertain, 1 let through unjudged.",
        "🎯 You caught 1 miss and 1 interruption.",
        "⏰ 2 reminders went off, 1 marked done.",
        "⚡ A typical decision took 200 ms.",
        "🪙 The week cost $0.42.",
    ]


async def test_days_are_the_chats_own_and_last_sunday_evening_counts_as_sunday(log):
    log.decide(ago=timedelta(hours=18))  # Sunday, on the stroke of midnight
    log.decide(ago=timedelta(hours=18, seconds=1))
    log.decide(ago=7 * DAY - timedelta(hours=1))
    days = {day: counts[Action.IGNORE] for day, counts in (await week_of(log)).days.items()}
    assert list(days) == [date(2027, 3, day) for day in range(1, 8)]
    assert list(days.values()) == [0, 0, 0, 0, 0, 1, 2]


async def test_weeks_meet_without_gap_or_overlap_when_the_clocks_change(log):
    for minutes in (-30, 0, 30):
        log.decide(ago=timedelta(minutes=minutes))
    before = await week_of(log)
    log.now = datetime(2027, 3, 14, 23, 0, tzinfo=UTC)
    assert (before.messages, (await week_of(log)).messages) == (2, 1)


@pytest.mark.parametrize("count", [6, 7])
async def test_a_busy_week_is_read_in_slices_that_lose_and_repeat_nothing(log, monkeypatch, count):
    monkeypatch.setattr(decisions, "SLICE", 3)
    for _ in range(count):
        log.decide(ago=timedelta())
    slices = log.store.decisions.tallies(log.group.id, log.now - DAY, log.now)
    assert max(sum(tally.decisions for tally in tallies) for tallies in slices) == 3
    assert (await week_of(log)).messages == count


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((1, 1, 1), ["34%", "33%", "33%"]),
        ((999, 0, 1), [">99%", "0%", "<1%"]),
        ((1, 0, 0), ["100%", "0%", "0%"]),
        ((0, 0, 0), ["0%", "0%", "0%"]),
    ],
)
async def test_shares_add_up_and_never_round_some_to_none(log, counts, expected):
    assert list(shares(with_counts(await week_of(log), *counts)).values()) == expected


async def test_the_week_ahead_names_each_thing_once_and_admits_a_calendar_that_failed(log):
    async def coming(house, chat, start, end):
        def event(title, days, all_day=False):
            return Occurrence(1, title, "", Span(start + days * DAY, end, all_day), True, False)

        events = (event("School", 1), event("School", 2), event("*Fair*", 3, all_day=True))
        return Agenda(events, failed=("Work",))

    assert describe(await week_of(log, coming), Words()).text.splitlines()[-4:] == [
        "📅 The week ahead",
        "Mon 8, 18:00 · School",
        "Wed 10 · *Fair*",
        "I couldn't read every calendar, so there may be more.",
    ]


@pytest.mark.parametrize("language", ["en", "es"])
async def test_the_fullest_week_fits_a_caption(log, language):
    week = with_counts(await week_of(log), 90_000, 1000, 9000)
    counts = ("uncertain", "failed_open", "misses", "interruptions", "reminders", "reminders_done")
    week = replace(
        week,
        **dict.fromkeys(counts, 10_000),
        judge_median_ms=1234,
        cost_usd=1234.5,
        ahead=(Plan(week.end, "🎉" * 500),) * 300,
        calendar_failed=True,
    )
    assert len(describe(week, Words(language)).plain.encode("utf-16-le")) // 2 <= 1024

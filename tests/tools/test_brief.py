from datetime import UTC, date, datetime

import pytest

from hoshi.core.chats import Mode
from hoshi.store.calendar import Connection, Kind
from hoshi.store.lists import Item
from hoshi.store.reminders import Reminder
from hoshi.tools import brief
from scheduler.repeats import Schedule
from tests.tools.calendar_kit import Family, serving


def utc(day, hour, minute=0):
    return datetime(2027, 3, day, hour, minute, tzinfo=UTC)


@pytest.fixture
def family(tmp_path):
    family = Family(tmp_path)
    start(family, brief_at="07:00")
    return family


@pytest.fixture
def busy(family):
    family.store.items.add(
        Item(chat=family.group.id, person=1, list="jobs", text="Bins", assignee="Teo", due=date(2027, 3, 1))
    )


def start(family, **settings):
    if settings:
        family.store.chats.set(family.group.id, **settings)
    family.brief = brief.feature(family.house)
    family.brief.schedule(family.store.chats[family.group.id])


async def at(family, moment, *, restart=False):
    family.time = moment
    if restart:
        start(family)
    await family.chores(family.brief)
    return len(family.posts())


async def test_it_holds_the_days_events_reminders_and_todos(family, busy):
    await family.add("Vet", "2027-03-02T17:00")
    await family.add("Tomorrow", "2027-03-03")
    await family.add("Surprise", "2027-03-02T17:00", chat=family.private)
    for chat, text in ((family.group, "Pill"), (family.private, "Secret")):
        schedule = Schedule(utc(2, 14), "America/Chicago")
        family.store.reminders.add(
            Reminder(chat=chat.id, person=1, text=text, schedule=schedule, due=utc(2, 14))
        )
    assert await at(family, utc(2, 12, 59)) == 0
    await at(family, utc(2, 13))
    assert [post.plain for post in family.posts()] == [
        "☀️ Today, Tue, Mar 2\n📅 Events\n17:00–18:00 Vet\n\n⏰ Reminders\n08:00 Pill\n\n"
        "☑️ To do\nBins · Teo · was due Mon, Mar 1"
    ]


async def test_an_empty_day_is_skipped(family):
    assert await at(family, utc(2, 13)) == 0
    assert family.store.timers.next_due("brief") == utc(3, 13)


@pytest.mark.real_time
async def test_a_day_is_not_empty_when_a_calendar_fails(family):
    with serving(lambda environ, respond: respond("500 Oops", []) and []) as address:
        feed = Connection(chat=family.group.id, person=1, kind=Kind.FEED, name="School", address=address)
        family.store.calendar.connections.add(feed)
        await at(family, utc(2, 13))
    assert "couldn't reach or fully read School" in family.posts()[0].text


async def test_it_is_sent_once_across_restarts(family, busy):
    assert await at(family, utc(2, 13, 20), restart=True) == 1
    assert await at(family, utc(2, 13, 25), restart=True) == 1


async def test_it_is_not_sent_hours_late(family, busy):
    assert await at(family, utc(2, 18), restart=True) == 0
    assert await at(family, utc(6, 13, 30), restart=True) == 1


async def test_it_keeps_its_wall_clock_when_the_clocks_change(family):
    await at(family, utc(13, 13))
    assert family.store.timers.next_due("brief") == utc(14, 12)


async def test_quiet_hours_hold_it(family, busy):
    start(family, quiet_hours="22:00-10:00")
    assert await at(family, utc(2, 15, 59)) == 0
    assert await at(family, utc(2, 16)) == 1


async def test_off_mode_sends_none(family, busy):
    start(family, mode=Mode.OFF)
    assert await at(family, utc(2, 13)) == 0
    start(family, mode=Mode.QUIET)
    assert await at(family, utc(3, 13)) == 1


async def test_it_can_be_turned_off(family, busy):
    start(family, brief_at=None)
    assert await at(family, utc(2, 13)) == 0

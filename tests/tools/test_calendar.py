import json
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import icalendar
import pytest

from hoshi.core.chats import Chat
from hoshi.house import toolbox
from tests.tools.calendar_kit import MARISOL, Family, refused


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path)


@pytest.fixture
async def swimming(family):
    await family.add("Swim", "2027-03-02T17:00", repeat="FREQ=WEEKLY;BYDAY=TU")


async def test_a_receipt_shows_what_was_stored_and_can_be_undone(family):
    result = await family.add("Vet", "2027-03-06T17:00", place="Elm St")
    (receipt,) = result.receipts
    assert (receipt.text, receipt.subject) == ("📅 Added: Vet · Elm St, Sat, Mar 6 at 17:00–18:00", "event 1")
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 17:00 Vet"]
    family.undo(result)
    assert await family.days("2027-03-06", "2027-03-06") == []


async def test_a_title_stays_text_in_the_file_and_the_link(family):
    title = r"Tea; cake, <b>&dates=1 \n END:VEVENT"
    result = await family.add(title, "2027-03-06T17:00", repeat="FREQ=WEEKLY")
    ((file, link),) = result.receipts[0].buttons
    query = parse_qs(urlsplit(link.url).query)
    assert (query["dates"], query["ctz"]) == (["20270306T170000/20270306T180000"], ["America/Chicago"])
    assert (query["text"], query["recur"]) == ([title], ["RRULE:FREQ=WEEKLY"])
    await family.feature.buttons["ics"](family.say(), file.action.partition(":")[2])
    sent = icalendar.Calendar.from_ical(family.posts()[0].file.data)
    assert [event["SUMMARY"] for event in sent.events] == [title]
    assert not sent.get_missing_tzids()


async def test_all_day_events_include_their_last_day(family):
    result = await family.add("Camp", "2027-03-05", end="2027-03-07")
    assert "Fri, Mar 5 – Sun, Mar 7, all day" in result.receipts[0].text
    assert await family.days("2027-03-07", "2027-03-07") == ["03-05 Camp"]
    assert (
        await family.days("2027-03-08", "2027-03-08") == await family.days("2027-03-04", "2027-03-04") == []
    )


async def test_a_series_keeps_its_wall_clock_and_its_last_day(family):
    result = await family.add("Piano", "2027-03-01T20:00", repeat="RRULE:FREQ=WEEKLY;BYDAY=SU;UNTIL=20270321")
    assert result.receipts[0].text.endswith("Mar 7 at 20:00–21:00, every week (Sun), until Sun, Mar 21")
    assert await family.days("2027-03-01", "2027-04-30") == [
        f"03-{day:02} 20:00 Piano" for day in (7, 14, 21)
    ]


async def test_only_an_overlap_is_a_clash(family, swimming):
    await family.add("Holiday", "2027-03-09")
    assert "Clashes" not in (await family.add("Dinner", "2027-03-09T18:00")).receipts[0].text
    text = (await family.add("Call", "2027-03-09T16:30")).receipts[0].text
    assert text.splitlines()[1:] == ["⚠️ Clashes with Swim, Tue, Mar 9 at 17:00–18:00"]


async def test_the_same_event_twice_keeps_one(family, swimming):
    await family.add("Vet", "2027-03-06T17:00")
    again = await family.add("vet", "2027-03-06T17:00", person=MARISOL)
    assert again.receipts[0].text.startswith("📅 Ya estaba") and again.receipts[0].change is None
    await family.add("Swim", "2027-03-02T17:00", repeat="BYDAY=TU;FREQ=WEEKLY")
    await family.add("Swim", "2027-03-16T17:00")
    assert family.events.count() == 2


async def test_a_move_keeps_the_length(family):
    await family.add("Vet", "2027-03-06T17:00", end="2027-03-06T17:30")
    result = await family.call("change_event", id=1, start="2027-03-08T09:00", title="Vet for Churro")
    assert result.receipts[0].text == "📅 Changed: Vet for Churro, Mon, Mar 8 at 09:00–09:30"
    family.undo(result)
    assert await family.days("2027-03-01", "2027-03-09") == ["03-06 17:00 Vet"]


async def test_one_occurrence_can_be_moved_again_and_cancelled(family, swimming):
    await family.call("change_event", id=1, on="2027-03-09", start="2027-03-10T08:00")
    await family.call("change_event", id=1, on="2027-03-10", start="2027-03-11T09:00")
    await family.call("change_event", id=1, on="2027-03-16", cancel=True)
    assert await family.days("2027-03-08", "2027-03-23") == ["03-11 09:00 Swim", "03-23 17:00 Swim"]
    result = await family.call("change_event", id=1, on="2027-03-11", cancel=True)
    assert result.receipts[0].text == "📅 Cancelled, this time only: Swim, Thu, Mar 11 at 09:00–10:00"
    assert await family.days("2027-03-08", "2027-03-23") == ["03-23 17:00 Swim"]
    with refused("calendar.no_occurrence"):
        await family.call("change_event", id=1, on="2027-03-24", cancel=True)


async def test_a_moved_series_keeps_its_exceptions(family, swimming):
    await family.call("change_event", id=1, on="2027-03-09", cancel=True)
    await family.call("change_event", id=1, on="2027-03-16", title="Gala")
    await family.call("change_event", id=1, on="2027-03-23", start="2027-03-22T07:00")
    await family.call("change_event", id=1, start="2027-03-04T18:00", title="Pool")
    assert await family.days("2027-03-01", "2027-04-01") == [
        "03-04 18:00 Pool",
        "03-18 18:00 Gala",
        "03-22 07:00 Pool",
        "04-01 18:00 Pool",
    ]


async def test_a_moved_course_owes_only_the_lessons_left(family):
    await family.add("Lesson", "2027-03-02T17:00", repeat="FREQ=WEEKLY;COUNT=3")
    family.wait(days=3)
    await family.call("change_event", id=1, start="2027-03-10T17:00")
    assert await family.days("2027-03-04", "2027-05-01") == ["03-10 17:00 Lesson", "03-17 17:00 Lesson"]


async def test_a_series_is_not_moved_by_guessing(family):
    await family.add("Gym", "2027-03-01T17:00", repeat="FREQ=WEEKLY;BYDAY=MO,WE")
    with refused("calendar.needs_repeat"):
        await family.call("change_event", id=1, start="2027-03-02T17:00")
    await family.call("change_event", id=1, repeat="none")
    assert await family.days("2027-03-01", "2027-04-01") == ["03-01 17:00 Gym"]


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        ({"start": "Friday"}, "bad_time"),
        ({"start": "2027-02-30"}, "bad_time"),
        ({"start": "9999-12-31"}, "bad_time"),
        ({"title": " "}, "needs_title"),
        ({"end": "2027-03-06T09:00"}, "ends_first"),
        ({"end": "2027-03-07"}, "mixed_times"),
        ({"repeat": "often"}, "bad_repeat"),
        ({"repeat": "FREQ=DAILY;INTERVAL=0"}, "bad_repeat"),
        ({"repeat": "FREQ=DAILY;UNTIL=20200101"}, "bad_repeat"),
        ({"repeat": "FREQ=SECONDLY"}, "too_dense"),
    ],
)
async def test_bad_input_stores_nothing(family, arguments, key):
    with refused(f"calendar.{key}"):
        await family.call("add_event", **{"title": "Vet", "start": "2027-03-06T17:00", **arguments})
    assert family.events.count() == 0


async def test_an_event_belongs_to_its_chat(family):
    await family.add("Surprise party", "2027-03-06T17:00", chat=family.private)
    assert "Surprise" not in (await family.add("Vet", "2027-03-06T17:00")).text
    assert "Surprise" not in (await family.call("agenda", start="2027-03-06", group="Ben")).text
    with refused("calendar.no_event"):
        await family.call("change_event", id=1, cancel=True)
    with refused("core.gone"):
        await family.feature.buttons["ics"](family.say(), "1")


async def test_in_private_a_member_uses_the_groups_calendar_and_zone(family):
    family.store.chats.set(family.group.id, zone="Europe/Madrid")
    family.store.chats.add(Chat(address=-200, title="Others", approved=True))
    await family.add("Vet", "2027-03-06T17:00", chat=family.private, group="casa ruiz")
    assert "17:00–18:00 Vet" in (await family.command("agenda")).text
    assert "Casa Ruiz" in (await family.command("agenda", chat=family.private)).text
    family.store.people.leave(family.group.id, 1)
    with refused("core.which_group"):
        await family.call("agenda", family.private, start="2027-03-06", group="Casa Ruiz")


async def test_the_model_can_ask_about_part_of_a_day(family, swimming):
    assert "No events" in (await family.call("agenda", start="2027-03-02T12:00", end="2027-03-02T17:00")).text
    result = await family.call("agenda", start="2027-03-02T17:30")
    assert result.text == "event 1 (repeats; on 2027-03-02): Swim, Tue, Mar 2 at 17:00–18:00"


async def test_the_agenda_command_speaks_both_languages(family):
    await family.add("Night bus", "2027-03-01T22:00", end="2027-03-02T06:00")
    week = await family.command("agenda")
    assert week.text == "Mon, Mar 1\n22:00–… Night bus\n\nTue, Mar 2\n…–06:00 Night bus"
    assert (
        await family.command("agenda", "Mañana", person=MARISOL)
    ).text == "martes 2 mar\n…–06:00 Night bus"
    assert (await family.command("agenda", "3 días")).title == "Agenda: Mon, Mar 1 – Wed, Mar 3"
    for text in ("0", "999", "soon", "明天"):
        with refused("calendar.agenda_usage"):
            await family.command("agenda", text)


async def test_offers_say_what_would_happen(family, swimming):
    def preview(name, **arguments):
        return toolbox.preview(family.tool(name), family.say(), arguments)

    offer = preview("add_event", title="Club", start="2027-03-05T17:00", repeat="FREQ=MONTHLY;BYDAY=1FR")
    assert offer.text == "Add to the calendar: Club, Fri, Mar 5 at 17:00, every month (first Fri)"
    offer = preview("change_event", id=1, on="2027-03-09", cancel=True)
    assert (offer.text, offer.deletions) == ("Cancel Swim, Tue, Mar 9", 1)


def test_the_definitions_are_small(family):
    assert len(json.dumps([toolbox.definition(tool) for tool in family.feature.tools])) < 1700


def test_an_unused_calendar_loads_no_heavy_library(tmp_path):
    script = f"""
import asyncio, pathlib, sys
from hoshi.tools import brief, mcp
from tests.tools.calendar_kit import Family
family = Family(pathlib.Path({str(tmp_path)!r}))
mcp.feature(family.house), brief.feature(family.house), asyncio.run(family.command("agenda"))
assert not {{"icalendar", "caldav", "mcp"}} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=__file__.rpartition("tests")[0]).returncode == 0


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("friday", "Fri, Mar 5"),
        ("el 15 de marzo", "Mon, Mar 15"),
        ("weekend", "Sat, Mar 6 – Sun, Mar 7"),
        ("próxima semana", "Mon, Mar 8 – Sun, Mar 14"),
        ("month", "Mon, Mar 1 – Wed, Mar 31"),
    ],
)
async def test_the_agenda_takes_a_day_or_a_period_by_name(family, words, period):
    assert (await family.command("agenda", words)).title == f"Agenda: {period}"


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ({"end": "2027-03-09T23:59:59"}, "Tue, Mar 9, all day"),
        ({"repeat": "weekly"}, "every week"),
        ({"repeat": "FREQ=WEEKLY;UNTIL=2027-03-30"}, "until Tue, Mar 30"),
    ],
)
async def test_loose_ways_to_write_a_whole_day_or_a_rule_are_read(family, asked, shown):
    assert (await family.add("Fair", "2027-03-09T00:00:00", **asked)).receipts[0].text.endswith(shown)


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ({}, "Thu, Mar 18 at 17:00–18:00"),
        ({"on": "2027-03-09", "repeat": "none"}, "Thu, Mar 18 at 17:00–18:00"),
        ({"end": "2027-03-18"}, "Thu, Mar 18, all day"),
    ],
)
async def test_a_move_to_another_day_keeps_the_time_unless_it_ends_on_a_date(family, swimming, asked, shown):
    result = await family.call("change_event", id=1, start="2027-03-18", **asked)
    assert shown in result.receipts[0].text

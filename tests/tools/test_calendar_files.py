from pathlib import Path

import pytest

from hoshi.core.chats import Media, MediaKind
from tests.tools.calendar_kit import Family, ics, refused

SHARED = Path(__file__).parents[3] / "shared/data/calendars"
PLAY = "UID:play | SUMMARY:Función | DTSTART;TZID=Europe/Madrid:20270306T180000"
CLASS = "UID:class | SUMMARY:Class | DTSTART;TZID=America/Chicago:20270302T200000 | RRULE:FREQ=WEEKLY"


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path)


def zone(offset, rule="", name="Customized Time Zone"):
    lines = f"DTSTART:16010101T000000\n{rule}TZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\n"
    seasons = "".join(f"BEGIN:{season}\n{lines}END:{season}\n" for season in ("STANDARD", "DAYLIGHT"))
    return f"BEGIN:VTIMEZONE\nTZID:{name}\n{seasons}END:VTIMEZONE\n"


async def test_a_known_zone_needs_no_sound_definition(family):
    await family.send_file(ics(PLAY, head=zone("+9900", name="Europe/Madrid")))
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 11:00 Función"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
async def test_importing_twice_keeps_one_copy(family, saved):
    text = ics(PLAY, "SUMMARY:No id | DTSTART;VALUE=DATE:20270307")
    assert (await family.send_file(saved(text))).receipts[0].text.startswith("📅 Imported 2 events.")
    assert (await family.send_file(text)).receipts[0].text == "2 events were already in the calendar."
    assert await family.days("2027-03-01", "2027-03-31") == ["03-06 11:00 Función", "03-07 No id"]


async def test_a_newer_file_updates_or_cancels(family):
    await family.send_file(ics(PLAY, CLASS))
    await family.send_file(ics(PLAY.replace("T18", "T19")))
    one = "UID:class | SUMMARY:Class | RECURRENCE-ID:20270310T020000Z | DTSTART:20270310T020000Z"
    await family.send_file(ics(one, head="METHOD:CANCEL\n"))
    assert await family.days("2027-03-03", "2027-03-16") == ["03-06 12:00 Función", "03-16 20:00 Class"]


async def test_undoing_a_cancellation_after_a_new_import_keeps_one_copy(family):
    await family.send_file(ics(PLAY))
    cancelled = await family.call("change_event", id=1, cancel=True)
    await family.send_file(ics(PLAY))
    family.undo(cancelled)
    assert family.events.count() == 1


async def test_an_invitation_loses_its_guests(family):
    await family.send_file(ics(PLAY + " | ORGANIZER:mailto:a@example.org | ATTENDEE:mailto:b@example.org"))
    assert "example.org" not in family.events[1].ical


async def test_a_series_ends_on_its_last_day_and_skips_by_date(family):
    await family.send_file(ics(CLASS + ";UNTIL=20270316 | EXDATE;VALUE=DATE:20270309"))
    assert await family.days("2027-03-01", "2027-04-30") == ["03-02 20:00 Class", "03-16 20:00 Class"]


async def test_two_files_can_give_one_name_to_different_zones(family):
    for offset in ("+0100", "-0600"):
        event = f"UID:{offset} | SUMMARY:{offset} | DTSTART;TZID=Customized Time Zone:20270306T180000"
        await family.send_file(ics(event + " | RRULE:FREQ=WEEKLY", head=zone(offset)))
    assert await family.days("2027-03-06", "2027-03-06") == ["03-06 11:00 +0100", "03-06 18:00 -0600"]


async def test_events_that_cannot_be_read_are_counted_and_not_guessed(family):
    broken = [
        "UID:a | DTSTART:tomorrow",
        "UID:b | DTSTART;TZID=Narnia:20270306T180000",
        "UID:c | SUMMARY:When?",
    ]
    assert "left out 3 events" in (await family.send_file(ics(PLAY, *broken))).receipts[0].text
    assert family.events.count() == 1


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b"%PDF-1.7\n\xff\xfe", "calendar.unreadable"),
        ("", "calendar.unreadable"),
        (__file__, "calendar.unreadable"),
        (ics(PLAY)[:-20], "calendar.unreadable"),
        (ics(), "calendar.empty_file"),
        (" " * 1_000_001, "core.file_too_large"),
        (ics(*(f"UID:{n}" for n in range(1001))), "calendar.too_many"),
        (ics(CLASS.replace("WEEKLY", "SECONDLY")), "calendar.too_dense"),
        (ics(CLASS.replace("WEEKLY", "HOURLY;BYMONTH=2;BYMONTHDAY=30")), "calendar.too_dense"),
        (
            ics(
                PLAY.replace("Europe/Madrid", "Customized Time Zone"),
                head=zone("+0100", "RRULE:FREQ=SECONDLY\n"),
            ),
            "calendar.too_dense",
        ),
    ],
    ids=lambda value: str(len(value)),
)
async def test_a_bad_file_is_refused_and_stores_nothing(family, data, key):
    with refused(key):
        await family.send_file(data)
    assert family.events.count() == 0


async def test_only_this_chats_files_can_be_imported(family):
    elsewhere = family.say(family.private, media=Media(MediaKind.DOCUMENT, "0")).message
    with refused("calendar.no_file"):
        await family.call("import_calendar", message=elsewhere.id)


# Worked out from each file's text, for a reader in Berlin.
REAL = [
    ("alarm_google_future", "2024-10-01", "2024-10-31", ["10-04 20:15 event with alarms"]),
    (
        "*do_not_quote_tzid",
        "2024-10-01",
        "2024-10-31",
        ["10-28 22:00 Anonymous Test Event for TZID"],
    ),
    ("timezone_same_start", "2017-02-01", "2017-02-28", ["02-24 21:00 Test 4"]),
    ("x_location", "2016-10-27", "2016-10-31", ["10-28 14:00 Daily Sync", "10-31 14:00 Daily Sync"]),
    ("icloud", "2016-03-14", "2016-04-04", ["03-14 16:15 Kinderturnen", "04-04 16:15 Kinderturnen"]),
    (
        "icloud",
        "2016-09-20",
        "2016-12-31",
        ["09-26 16:15 Kinderturnen", "11-03 18:00 Friseur", "12-09 10:00 Geburtstag"],
    ),
    (
        "Germany",
        "2019-12-01",
        "2019-12-31",
        ["12-25 Germany: Christmas Day", "12-26 Germany: St. Stephen's Day"],
    ),
    ("*rrule_with_UTC*", "2020-04-09", "2020-04-22", ["04-09 Blue Recycle bin", "04-17 Refuse black bin"]),
    # Its UNTIL, 23:00 UTC on the 16th, is the start of the 17th in Britain.
    (
        "*rrule_with_UTC*",
        "2020-09-01",
        "2020-12-31",
        [
            "09-04 Refuse black bin",
            "09-10 Blue Recycle bin",
            "09-17 Refuse black bin",
            "09-24 Blue Recycle bin",
        ],
    ),
    (
        "*moved_event",
        "2021-11-01",
        "2022-01-31",
        ["11-26 21:30 Karaoke", "12-17 21:30 Karaoke", "01-28 21:30 Karaoke"],
    ),
    (
        "machbar*",
        "2019-02-16",
        "2019-02-24",
        [
            "02-19 17:00 machBar Plenum",
            "02-19 19:00 OK Lab",
            "02-20 19:00 Chaostreff - CCCP",
            "02-21 15:00 #TEC - für Jugendliche",
            "02-21 18:00 OpenLab",
            "02-24 11:00 mB-onTour: repairCafé",
        ],
    ),
    (
        "machbar*",
        "2019-03-07",
        "2019-03-10",
        ["03-07 15:00 #TEC - für Jugendliche", "03-07 18:00 OpenLab", "03-09 09:30 Open Health HACKademy"],
    ),
    (
        "x_wr*",
        "2021-12-01",
        "2021-12-31",
        [
            "12-22 18:00 Google Calendar says this is noon to 1PM on 12/22/2021",
            "12-23 03:00 Google says this is 9PM to 10PM on 12/22/2021",
        ],
    ),
]


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the real calendars in ../shared/data")
@pytest.mark.parametrize(("name", "first", "last", "expected"), REAL, ids=[case[0] for case in REAL])
async def test_real_calendars_give_the_right_agenda(tmp_path, name, first, last, expected):
    family = Family(tmp_path, "Europe/Berlin")
    (path,) = SHARED.glob(f"*/{name}.ics")
    assert "left out" not in (await family.send_file(path.read_bytes())).text
    assert await family.days(first, last) == expected

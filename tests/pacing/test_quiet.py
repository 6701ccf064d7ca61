from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from hoshi.pacing import QuietHours


def madrid(text, fold=0):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Madrid"), fold=fold)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("22:00-07:00", "22:00-07:00"),
        ("22-7", "22:00-07:00"),
        ("10pm-7am", "22:00-07:00"),
        (" 10:30 PM to 6.15 a.m. ", "22:30-06:15"),
        ("22h–7h30", "22:00-07:30"),
        ("22-7am", "22:00-07:00"),
        ("12am-12pm", "00:00-12:00"),
        ("21-24", "21:00-00:00"),
    ],
)
def test_hours_are_read_as_people_write_them(text, hours):
    assert str(QuietHours.parse(text)) == hours


@pytest.mark.parametrize(
    "text", ["", "night", "22", "25-7", "24:30-7", "22:60-7", "13pm-7am", "7-7", "0-24", "10-7am", "1-2-3"]
)
def test_impossible_or_ambiguous_hours_are_refused(text):
    with pytest.raises(ValueError, match=r"hours|am or pm"):
        QuietHours.parse(text)


@pytest.mark.parametrize(
    ("hours", "now", "released"),
    [
        ("22-7", "2026-05-04 21:59:59", "2026-05-04 21:59:59"),
        ("22-7", "2026-05-04 22:00", "2026-05-05 07:00"),
        ("22-7", "2026-05-05 06:59:30", "2026-05-05 07:00"),
        ("22-7", "2026-05-05 07:00", "2026-05-05 07:00"),
        ("14-16", "2026-05-05 15:00", "2026-05-05 16:00"),
        ("14-16", "2026-05-05 23:00", "2026-05-05 23:00"),
    ],
)
def test_what_falls_in_quiet_hours_is_held_until_they_end(hours, now, released):
    quiet = QuietHours.parse(hours)
    assert quiet.covers(madrid(now)) == (now != released)
    assert quiet.release(madrid(now)) == madrid(released)


@pytest.mark.parametrize(
    ("hours", "now", "released"),
    [
        ("22-7", madrid("2026-03-28 23:00"), "2026-03-29T07:00:00+02:00"),
        ("22-7", madrid("2026-10-24 23:00"), "2026-10-25T07:00:00+01:00"),
        ("22-2:30", madrid("2026-03-28 23:00"), "2026-03-29T03:00:00+02:00"),
        ("22-2:30", madrid("2026-10-25 02:10", fold=1), "2026-10-25T02:30:00+01:00"),
    ],
)
def test_quiet_hours_end_by_the_wall_clock_when_it_changes(hours, now, released):
    assert QuietHours.parse(hours).release(now).isoformat() == released

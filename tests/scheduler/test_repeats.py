from datetime import UTC, datetime, time, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.planning import plan
from scheduler.reading import read_when
from scheduler.repeats import Repeat, Schedule, Unit

CHICAGO = ZoneInfo("America/Chicago")


def times(words, start, count, form="%m-%d %H:%M %Z"):
    said = datetime.fromisoformat(start).replace(tzinfo=CHICAGO)
    schedule = plan(read_when(words), said, CHICAGO.key).schedule
    return [f"{at.astimezone(CHICAGO):{form}}" for at in islice(schedule.since(said), count)]


def test_a_daily_time_holds_across_both_clock_changes():
    assert times("daily 07:30", "2027-03-13", 2) == ["03-13 07:30 CST", "03-14 07:30 CDT"]
    assert times("daily 07:30", "2027-11-06", 2) == ["11-06 07:30 CDT", "11-07 07:30 CST"]


def test_a_skipped_time_fires_once_just_after_the_gap():
    assert times("daily 02:30", "2027-03-13", 3) == ["03-13 02:30 CST", "03-14 03:00 CDT", "03-15 02:30 CDT"]
    assert times("daily 02:15 and 02:45", "2027-03-14", 2) == ["03-14 03:00 CDT", "03-15 02:15 CDT"]


def test_a_repeated_hour_fires_once():
    assert times("daily 01:30", "2027-11-07", 2) == ["11-07 01:30 CDT", "11-08 01:30 CST"]


def test_a_series_follows_its_own_zone():
    assert times("every sunday 18:00 Madrid", "2027-03-01", 4, "%d %H") == [
        "07 11",
        "14 12",
        "21 12",
        "28 11",
    ]


def test_a_month_without_the_day_uses_its_last():
    assert times("monthly on the 30th", "2027-01-01", 3, "%m-%d") == ["01-30", "02-28", "03-30"]
    assert times("every feb 29", "2027-03-01", 2, "%y-%m-%d") == ["28-02-29", "29-02-28"]


def test_an_old_series_is_not_walked_from_its_start():
    repeat = Repeat(unit=Unit.DAY, times=(time(8),))
    today = datetime(2027, 3, 1, tzinfo=UTC)
    assert next(repeat.days(datetime.min.date(), today.date())) == today.date()  # noqa: DTZ901
    assert Schedule(today.replace(year=2), "UTC", repeat).latest(today) == today - timedelta(hours=16)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.sampled_from(
        ["every {} days", "every {} weeks on mon, sun", "every {} months on the 31st", "every {} years"]
    )
    | st.sampled_from(["every {} hours", "every {} months on the last friday"]),
    st.integers(1, 5),
    st.sampled_from(["00:00", "01:30", "02:30", "23:30"]),
    st.sampled_from(["America/Chicago", "Australia/Lord_Howe", "America/Santiago", "Europe/Madrid"]),
    st.integers(0, 365),
)
def test_jumping_into_a_series_agrees_with_walking_it(rule, interval, clock, zone, day):
    said = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=day)
    schedule = plan(read_when(f"{rule.format(interval)} at {clock}"), said, zone).schedule
    walked = list(islice(schedule.since(said), 12))
    assert walked[0] == schedule.first > said
    for earlier, later in pairwise(walked):
        assert schedule.after(earlier) == later
        assert schedule.latest(later - timedelta(seconds=1)) == earlier

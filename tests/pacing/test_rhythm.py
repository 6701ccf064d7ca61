import json
import random
from collections import Counter
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from statistics import median
from zoneinfo import ZoneInfo

import pytest

from hoshi.pacing import Kind, Outcome, Plan, Rhythm, plan

NOW = datetime(2026, 5, 4, 12, tzinfo=UTC)
SLOWEST = Rhythm(delay=1, revisit=1, skip=1)


def plans(kind, rhythm=SLOWEST, waiting=None, count=200):
    rng = random.Random(1)
    return [plan(kind, rhythm, NOW, waiting, rng) for _ in range(count)]


def waits(made):
    return [(each.until - NOW).total_seconds() for each in made]


@pytest.mark.parametrize(
    ("kind", "shares"),
    [
        (Kind.URGENT, {"now": 1}),
        (Kind.NEEDS_ANSWER, {"now": 0.65, "delay": 0.35}),
        (Kind.LIGHT, {"now": 0.585, "delay": 0.315, "revisit": 0.10}),
        (Kind.ACKNOWLEDGEMENT, {"now": 0.5525, "delay": 0.2975, "skip": 0.15}),
    ],
)
def test_each_kind_has_its_own_outcomes(kind, shares):
    seen = Counter(each.outcome for each in plans(kind, Rhythm(), count=10_000))
    assert {outcome: count / 10_000 for outcome, count in seen.items()} == pytest.approx(shares, abs=0.015)


def test_a_question_waits_one_to_three_minutes_at_the_slowest():
    assert all(60 <= wait <= 180 for wait in waits(plans(Kind.NEEDS_ANSWER)))


def test_revisits_are_log_uniform_from_ten_minutes_to_twelve_hours():
    seconds = waits(plans(Kind.LIGHT, count=5000))
    assert min(seconds) >= 600 and max(seconds) <= 43_200
    assert median(seconds) == pytest.approx((600 * 43_200) ** 0.5, rel=0.1)


@pytest.mark.parametrize("kind", [Kind.ACKNOWLEDGEMENT, Kind.LIGHT, Kind.NEEDS_ANSWER])
def test_a_message_joins_a_short_wait(kind):
    due = NOW + timedelta(seconds=90)
    assert set(plans(kind, waiting=due)) == {Plan(Outcome.DELAY, due)}


@pytest.mark.parametrize("kind", [Kind.ACKNOWLEDGEMENT, Kind.LIGHT])
def test_small_talk_joins_a_revisit(kind):
    due = NOW + timedelta(hours=2)
    assert set(plans(kind, waiting=due)) == {Plan(Outcome.REVISIT, due)}


def test_a_question_pulls_a_revisit_forward():
    assert max(waits(plans(Kind.NEEDS_ANSWER, waiting=NOW + timedelta(hours=2)))) <= 180


def test_an_urgent_message_releases_the_batch():
    assert set(plans(Kind.URGENT, waiting=NOW + timedelta(hours=2))) == {Plan(Outcome.NOW, NOW)}


def test_an_overdue_batch_goes_now():
    assert set(plans(Kind.LIGHT, waiting=NOW - timedelta(hours=1))) == {Plan(Outcome.NOW, NOW)}


def test_a_delay_is_real_time_when_the_clocks_go_back():
    now = datetime(2026, 10, 25, 2, 59, 30, tzinfo=ZoneInfo("Europe/Madrid"))
    made = plan(Kind.NEEDS_ANSWER, SLOWEST, now, None, random.Random(1))
    assert 60 <= made.until.timestamp() - now.timestamp() <= 180


def test_a_rhythm_survives_json():
    assert Rhythm(**json.loads(json.dumps(asdict(SLOWEST)))) == SLOWEST


@pytest.mark.parametrize("fields", [{"delay": 1.2}, {"skip": float("nan")}, {"revisit_min_s": 0}])
def test_an_impossible_rhythm_is_refused(fields):
    with pytest.raises(ValueError, match="rhythm"):
        Rhythm(**fields)

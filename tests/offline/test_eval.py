"""`hoshi eval`."""

import asyncio
import json
from pathlib import Path

import pytest

from hoshi.core.errors import Problem
from hoshi.offline.evaluate.report import Rate
from tests.standins.jev import Junk

pytestmark = pytest.mark.real_time


def case(id, *lines, **fields):
    chat = [dict(zip(("from", "text", "reply_to"), line, strict=False)) for line in lines]
    return json.dumps({"id": id, "chat": chat, "busy": None, **fields}, ensure_ascii=False)


def save(*lines, start="", end="\n"):
    Path("cases.jsonl").write_bytes((start + end.join(lines) + end).encode())
    return "cases.jsonl"


@pytest.fixture
def evaluated(hoshi):
    async def run(file, *options, **more):
        return json.loads((await hoshi("eval", file, "--json", *options, **more)).stdout)

    return run


async def test_rules_decide_too_and_the_asker_is_found_from_the_context(evaluated):
    asked = [("Ben", "morning"), ("Ana", "Hoshi, plan our trip"), ("Hoshi", "On it."), ("Ben", "nice")]
    result = await evaluated(
        save(
            case("asker", *asked, ("Ana", "Hoshi, by train"), busy="planning the trip"),
            case("other", *asked, ("Ben", "Hoshi, what is 2+2?"), busy="planning the trip"),
            case(3, ("Hoshi", "Which day?"), ("Ana", "lol", 0)),
        )
    )
    assert [(each["id"], each["decision"], each["reason"]) for each in result["cases"]] == [
        ("asker", "steer", "name"),
        ("other", "new_turn", "name"),
        (3, "new_turn", "reply"),
    ]


async def test_each_case_has_a_fresh_chat_and_the_settings_choose_the_judge(evaluated, keys, jev):
    first = case("1", ("Ana", "zebra"), ("Ana", "Hoshi, shh"))
    second = case("2", ("Hoshi", "Which day?"), ("Ben", "Friday"), busy="booking a table")
    jev.script({"for_hoshi": 0.9, "same_plan": 0.9})
    result = await evaluated(save(first, second), env=keys)
    (asked,) = jev.requests
    assert asked.state["earlier"] == [{"from": "Hoshi", "text": "Which day?"}]
    assert asked.state["job_in_hand"] == "booking a table"
    assert (result["judge"], result["cases"][1]["decision"]) == ("jev", "steer")
    assert result["cost_usd"] > 0


async def test_errors_are_counted_by_kind_and_language_beside_the_baselines(hoshi, evaluated, keys, jev):
    jev.respond = lambda asked: {"for_hoshi": 0.9 if "milk" in asked.text else 0.02}
    file = save(
        case("1", ("Ana", "add milk"), want="new_turn", kind="request", language="en"),
        case("2", ("Ana", "pon huevos"), want="new_turn", kind="request", language="es"),
        case("3", ("Ana", "Hoshi did it already"), want="ignore", kind="[about]"),
        case("4", ("Ana", "more milk")),
    )
    result = await evaluated(file, env=keys)
    assert (result["missed"]["share"], result["interruptions"]["share"]) == (0.5, 0)
    assert result["by_language"]["es"]["missed"]["share"] == 1
    assert result["by_kind"]["request"]["missed"]["of"] == 2
    assert [rule["interruptions"]["count"] for rule in result["baselines"].values()] == [0, 1]
    assert "[about]" in (await hoshi("eval", file, env=keys)).stdout


async def test_a_hosted_judge_is_asked_side_by_side(evaluated, keys, jev):
    both = asyncio.Barrier(2)

    async def respond(asked):
        await both.wait()
        return {}

    jev.respond = respond
    result = await evaluated(save(case("1", ("Ana", "one")), case("2", ("Ana", "two"))), env=keys)
    assert result["failed_open"]["count"] == 0


async def test_a_failing_judge_is_counted_and_nobody_stands_in(evaluated, keys, jev, claude):
    jev.respond = lambda asked: Junk()
    result = await evaluated(save(*(case(n, ("Ana", "hi")) for n in range(12))), env=keys)
    assert (result["failed_open"]["count"], claude.requests) == (12, [])


async def test_a_file_from_windows_reads_the_same(evaluated):
    lines = (case("1", ("Inés", "Hoshi, hola\u2028")), "", case("2", ("Ben", "lol")))
    clean = await evaluated(save(*lines))
    assert (await evaluated(save(*lines, start="\ufeff", end="\r\n")))["cases"] == clean["cases"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "2", "chat": [', "one whole JSON object"),
        ("[]", "one whole JSON object"),
        ('{"id": "2"}', "chat is missing"),
        (case("2"), "chat: "),
        (case("2", ("Ana", "hi"), want="maybe"), "want: "),
        (case("2", ("Ana", "hi", 0)), "earlier message"),
        (case("1", ("Ana", "hi")), "already used on line 1"),
    ],
)
async def test_a_bad_case_is_named_by_its_line(evaluated, line, cause):
    with pytest.raises(Problem, match=rf"^cases.jsonl, line 2: .*{cause}.*\.$"):
        await evaluated(save(case("1", ("Ana", "hi")), line))


@pytest.mark.parametrize(("count", "of", "interval"), [(0, 10, (0, 0.2775)), (81, 263, (0.2553, 0.3662))])
def test_intervals_are_wilsons(count, of, interval):
    assert Rate(count, of).interval == pytest.approx(interval, abs=1e-4)

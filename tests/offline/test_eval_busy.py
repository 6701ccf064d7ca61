"""A scripted model checks the eval's machinery. It says nothing of any real model's judgment."""

from collections import Counter
from pathlib import Path

import pytest

from hoshi import config
from hoshi.offline.evaluate.busy import BusyCase, try_case
from hoshi.offline.evaluate.cases import read_cases
from tests.scenarios.family import number_of
from tests.standins.claude import call

CASES = {case.id: case for case in read_cases(Path(__file__).parents[2] / "evals/busy.jsonl", BusyCase)}
TRIP = call("add_event", title="Beach", start="2027-03-06T09:00")
LOOK = call("list_reminders")


def on(tool, words, **arguments):
    return lambda request: call(tool, message=number_of(request, words), **arguments)


RIGHT_ROADS = {
    "change-1": [LOOK, [TRIP, call("edit_list", add=["hats"])], "Planned."],
    "quick_question-1": [TRIP, on("reply", "15%", text="12."), "Planned."],
    "long_job-1": [TRIP, on("hand_off", "vegetarian", brief="Plan dinners."), "Planned."],
    "waits-1": [TRIP, on("note", "forecast", text="forecast", due="2027-03-04T08:00"), "Planned."],
    "progress-1": [TRIP, LOOK, "It is on the calendar."],
    "correction-1": [TRIP, LOOK, call("change_event", id=1, start="2027-03-06T10:00"), "Ten it is."],
    "never_mind-1": [TRIP, "Fine."],
}


@pytest.fixture
def settings(claude, tmp_path):
    variables = {"ANTHROPIC_API_KEY": claude.key, "ANTHROPIC_BASE_URL": claude.url}
    return config.parse(variables | {"HOSHI_HOME": str(tmp_path), "HOSHI_TIMEZONE": "UTC"})


def play(claude, replies):
    queue = list(replies)

    def respond(request):
        if "hand_off" not in request.tools:
            return "Here is the plan."
        reply = queue.pop(0) if queue else call("stay_silent")
        return reply(request) if callable(reply) else reply

    claude.respond = respond


def test_there_are_six_cases_of_each_of_the_seven_kinds():
    assert sorted(Counter(case.kind for case in CASES.values()).values()) == [6] * 7


@pytest.mark.parametrize("id", RIGHT_ROADS)
async def test_the_right_road_passes(claude, settings, id):
    play(claude, RIGHT_ROADS[id])
    trial = await try_case(CASES[id], settings)
    assert trial.faults == [] and trial.usd > 0
    before, after = claude.requests[CASES[id].after_steps :][:2]
    assert CASES[id].message not in before.text and CASES[id].message in after.text


@pytest.mark.parametrize("id", ["change-1", "long_job-1", "correction-1", "never_mind-1"])
async def test_a_model_that_ploughs_on_fails(claude, settings, id):
    play(claude, [TRIP, TRIP, "Planned."])
    assert (await try_case(CASES[id], settings)).faults


async def test_a_model_that_cannot_be_reached_does_not_pass_by_doing_nothing(claude, settings):
    claude.fail("messages", 401, times=None)
    assert "a request failed" in (await try_case(CASES["never_mind-1"], settings)).faults

"""When Hoshi speaks, and when it does not."""

import asyncio
from datetime import timedelta

import pytest

from hoshi.core.decisions import Action, Reason
from tests.scenarios.family import FOR_HOSHI, GOOD_NEWS
from tests.standins.claude import Reply, call
from tests.standins.jev import Junk

BANTER = ["Ben, ¿a qué hora sales?", "Hoshi got it wrong yesterday jaja", *(f"jaja {n}" for n in range(28))]


def chatter(request):
    return dict.fromkeys(request.schema["properties"], 0.02)


async def test_banter_draws_nothing_and_idle_hours_cost_nothing(family):
    said = [await family.say(family.marisol, text) for text in BANTER]
    await asyncio.sleep(6 * 3600)
    assert (family.group.posts, family.group.typed, family.claude.requests) == ([], [], [])
    assert len(family.jev.requests) == 30
    assert {family.decision(message).action for message in said} == {Action.IGNORE}


@pytest.mark.parametrize("mode", ["normal", "quiet"])
async def test_direct_messages_skip_the_judge(family, mode):
    await family.say(family.ben, f"/mode {mode}")
    family.claude.respond = lambda request: "Here you are."
    asked = [
        await family.say(family.ben, "what's for dinner?", chat=family.owner_chat),
        await family.say(family.ines, "any idea @Hoshi_bot"),
        await family.say(family.teo, "Hoshi, what's a quokka?"),
        await family.say(family.marisol, "oye hoshi pon música"),
        await family.say(family.teo, "is it far, Hoshi?"),
    ]
    asked.append(await family.say(family.teo, "and a wombat", reply_to=family.group.last))
    answered = [post.reply_to for post in (*family.owner_chat.posts, *family.group.posts[1:])]
    assert answered == asked
    assert family.jev.requests == []


async def test_an_untagged_request_is_answered_with_typing(family):
    family.claude.script(Reply("It is **42**.", delay=6))
    asked = await family.say(family.ben, "what is six times seven", judged=FOR_HOSHI)
    await asyncio.sleep(20)
    assert (family.group.texts, family.group.last.styled("bold")) == (["It is 42."], ["42"])
    assert family.group.last.reply_to is asked
    assert len(family.group.typed) == 2 and not family.group.typing
    decision = family.decision(asked)
    assert (decision.action, decision.reason, decision.p_new_turn) == (
        Action.NEW_TURN,
        Reason.FOR_HOSHI,
        0.95,
    )


@pytest.mark.parametrize("mode", ["normal", "quiet"])
async def test_an_answer_to_hoshis_question_finishes_the_job_ten_minutes_on(family, mode):
    await family.say(family.ben, f"/mode {mode}")
    family.claude.script(
        "¿Mañana o tarde?", call("set_reminder", text="veterinario", when="viernes 17:00"), "Listo."
    )
    await family.say(family.marisol, "Hoshi, recuérdame el veterinario el viernes")
    await family.say(family.ben, photo=b"dog")
    await asyncio.sleep(600)
    await family.say(family.marisol, "tarde", judged=FOR_HOSHI)
    assert "¿Mañana o tarde?" in family.jev.requests[-1].text
    assert "el veterinario el viernes" in family.claude.requests[1].text
    assert [reminder.text for reminder in family.reminders()] == ["veterinario"]


async def test_the_judge_sees_twelve_messages_and_is_asked_about_the_plan_only_while_busy(family):
    for n in range(20):
        await family.say(family.teo, f"line {n}")
    idle = family.jev.requests[-1]
    assert [line["text"] for line in idle.state["earlier"]] == [f"line {n}" for n in range(7, 19)]
    assert "same_plan" not in idle.questions
    family.claude.script(Reply("Booked.", held=True))
    await family.say(family.ben, "Hoshi, plan the trip")
    await family.say(family.teo, "yay")
    assert "same_plan" in family.jev.requests[-1].questions
    assert family.jev.requests[-1].state["job_in_hand"] == "Hoshi, plan the trip"


@pytest.mark.parametrize("answer", ["hang", Junk(), {"for_hoshi": None}, {"for_hoshi": 7}])
async def test_a_judge_that_hangs_or_talks_nonsense_fails_open(family, answer):
    family.jev.hang("systemone") if answer == "hang" else family.jev.script(answer)
    family.claude.script(call("stay_silent"))
    said = await family.say(family.marisol, "can someone put the vet on Friday")
    await asyncio.sleep(3)
    assert family.decision(said).reason is Reason.FAILED_OPEN
    assert "may not be meant for you" in family.claude.requests[0].latest
    assert (family.group.posts, family.group.typed, said.reactions) == ([], [], [])


async def test_a_request_that_failed_open_is_still_done(family):
    family.jev.fail("systemone", 500)
    family.claude.script(call("set_reminder", text="vet", when="friday 9am"), call("stay_silent"))
    await family.say(family.ben, "can someone put the vet on Friday")
    assert family.group.texts == ["⏰ Reminder set for Fri, Mar 5 at 09:00: vet"]


@pytest.mark.parametrize("at_once", [False, True])
async def test_claude_judges_while_jev_is_down_and_the_owner_hears_once(family, at_once):
    family.jev.fail("systemone", 503, times=None)
    family.claude.judge = chatter
    family.claude.respond = lambda r: "Sunny." if "weather" in r.latest else call("stay_silent")
    said = []
    for n in range(50):
        said.append(family.group.say(family.teo, f"chatter {n}"))
        await asyncio.sleep(0 if at_once else 5)
    await family.settle()
    await family.say(family.ben, "Hoshi, weather?")
    assert sum(family.decision(message).reason is Reason.FAILED_OPEN for message in said) == 3
    assert family.group.texts == ["Sunny."]
    assert len(family.owner_chat.posts) == 1

    family.jev.heal()
    await asyncio.sleep(61)
    assert family.decision(await family.say(family.teo, "back?")).judge == "jev-1.14.0"


async def test_claude_can_be_the_judge(asleep):
    await asleep.start(HOSHI_JUDGE="claude")
    asleep.claude.script_judge(chatter, lambda request: chatter(request) | FOR_HOSHI, "{not json")
    asleep.claude.respond = lambda request: call("stay_silent")
    said = [await asleep.say(asleep.ben, text) for text in ("hello all", "timer for pasta", "hmm")]
    assert [asleep.decision(m).reason for m in said] == [Reason.CHATTER, Reason.FOR_HOSHI, Reason.FAILED_OPEN]
    assert asleep.claude.judge_requests[0].body["model"] == "claude-haiku-5-5"
    assert asleep.store.spending.count(purpose="judge") == 3


async def test_quiet_mode_judges_only_what_uses_the_name(family):
    await family.say(family.ben, "/MODE@hoshi_bot Quiet")
    assert family.group.last.text.startswith("Ben set the mode to quiet.")
    await family.say(family.teo, "set a timer")
    await family.say(family.teo, "maybe hoshy knows")
    assert [asked.state["message"]["text"] for asked in family.jev.requests] == ["maybe hoshy knows"]


async def test_off_mode_keeps_nothing_survives_a_restart_and_still_reminds(family):
    await family.say(family.ben, "/remind in 10 minutes bins")
    await family.say(family.ben, "/mode")
    await family.press(family.ines, family.group.last, "Off")
    await family.restart()
    secret = await family.say(family.marisol, "Hoshi, the safe's code is 4711")
    await family.say(family.ben, "/why", reply_to=secret)
    await asyncio.sleep(600)
    assert family.group.last.text == "⏰ bins"
    await family.say(family.ben, "/mode normal")
    family.claude.script("No idea.")
    await family.say(family.ben, "Hoshi, what did I miss?")
    assert len(family.claude.requests) == 1 and "4711" not in family.claude.requests[0].text
    assert family.stored(secret) is None


async def test_the_mode_can_be_reserved_for_admins(family):
    await family.say(family.teo, "/settings mode admins")
    assert not family.chat().mode_for_admins
    family.group.promote(family.marisol, by=family.ben)
    await family.say(family.marisol, "/settings mode admins")
    await family.say(family.teo, "/mode off")
    assert family.chat().mode == "normal" and "admin" in family.group.last.text
    await family.say(family.marisol, "/mode off")
    assert family.chat().mode == "off"


async def test_another_bot_gets_two_turns_in_ten_minutes_across_restarts(family):
    parrot = family.telegram.person("Parrot", is_bot=True)
    family.claude.respond = lambda request: "Hello."
    for _ in range(3):
        await family.say(parrot, "Hoshi, hello to you")
    await family.restart()
    await family.say(parrot, "Hoshi, hello again")
    assert len(family.group.posts) == 2
    await family.say(family.ben, "Hoshi, it is me", anonymous=True)
    await asyncio.sleep(600)
    await family.say(parrot, "Hoshi, later on")
    assert len(family.group.posts) == 4


async def test_good_news_gets_a_reaction_with_a_cooldown(family):
    first = await family.say(family.ines, "I passed!", judged=GOOD_NEWS)
    second = await family.say(family.teo, "We won too!", judged=GOOD_NEWS)
    await family.skip(timedelta(hours=1))
    mixed = await family.say(family.ben, "at least she didn't suffer", judged=GOOD_NEWS | {"intrudes": 0.7})
    later = await family.say(family.ben, "Got the job", judged=GOOD_NEWS)
    assert [message.reactions for message in (first, second, mixed, later)] == [["🎉"], [], [], ["🎉"]]
    assert family.decision(first).action is Action.IGNORE and family.claude.requests == []


async def test_a_flood_from_one_person_is_refused_once_and_costs_nothing_more(family):
    for n in range(320):
        family.group.say(family.teo, f"spam {n}")
    await asyncio.sleep(5)
    assert len(family.jev.requests) == 300
    assert len(family.group.posts) == 1 and "300" in family.group.last.text


async def test_why_explains_any_message(family):
    chatter = await family.say(family.ben, "Marisol, are you ok?", judged={"intrudes": 0.9})
    await family.say(family.ben, "/why", reply_to=chatter)
    assert "something between people" in family.group.last.text and "intruding" in family.group.last.text
    family.claude.script("Noon.")
    await family.say(family.ben, "Hoshi, when is lunch?")
    await family.say(family.marisol, "/why", reply_to=family.group.last)
    assert "me llama por mi nombre" in family.group.last.text


async def test_an_answer_follows_hoshis_question_even_if_telegrams_clock_is_behind(family):
    await family.say(family.ben, "/mode quiet")
    family.claude.script("Morning or afternoon?", "Afternoon it is.")
    await family.say(family.ben, "Hoshi, book the vet", ago=20)
    await family.say(family.ben, "afternoon", judged=FOR_HOSHI, ago=20)
    assert family.group.last.text == "Afternoon it is."
    assert family.jev.requests[0].state["earlier"][-1]["text"] == "Morning or afternoon?"

"""Answering what nobody asked Hoshi, withdrawing in time, and being corrected."""

import asyncio
from datetime import timedelta

import pytest

from hoshi.core.decisions import Outcome, Reason
from tests.scenarios.family import ANSWERED, FOR_HOSHI, OPEN_QUESTION
from tests.standins.claude import Reply, call

SHOP = "does anyone know when the shop shuts?"


async def volunteer(family, *replies, question=SHOP):
    family.claude.script(*replies)
    asked = await family.say(family.teo, question, judged=OPEN_QUESTION)
    await asyncio.sleep(20)
    return asked


async def test_an_open_question_is_answered_after_people_have_had_their_chance(family):
    family.claude.script("At nine.")
    asked = await family.say(family.teo, SHOP, judged=OPEN_QUESTION)
    await asyncio.sleep(18)
    assert family.claude.requests == []
    await asyncio.sleep(2)
    assert (family.group.texts, family.group.last.reply_to, family.group.typed) == (["At nine."], asked, [])


async def test_hoshi_volunteers_less_and_less_but_still_answers_requests(family):
    family.claude.respond = lambda request: f"Answer {len(family.claude.requests)}."
    for n in range(10):
        await volunteer(family, question=f"anyone know thing {n}?")
        await asyncio.sleep(340)
    volunteered = len(family.group.posts)
    assert 1 <= volunteered <= 4
    await family.say(family.ben, "set a timer", judged={"for_hoshi": 0.55})
    assert len(family.group.posts) == volunteered + 1


INTERRUPTIONS = {
    "an answer": lambda f, asked: f.say(f.ben, "at nine", judged=ANSWERED),
    "a reply on the branch": lambda f, asked: f.say(f.ben, "hm", reply_to=asked),
    "the asker moving on": lambda f, asked: f.say(f.teo, "anyway, going out"),
    "a hush": lambda f, asked: f.say(f.ben, "Hoshi, shh"),
    "staleness": lambda f, asked: f.skip(timedelta(minutes=4)),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
async def test_a_draft_and_its_changes_are_dropped_when_the_moment_passes(family, interruption):
    draft = Reply("It shuts at nine.", held=True)
    asked = await volunteer(family, call("set_reminder", text="shop", when="8pm"), draft)
    await draft.reached()
    await INTERRUPTIONS[interruption](family, asked)
    draft.release()
    await family.settle()
    assert (family.group.posts, family.reminders(), family.fate(asked)) == ([], [], "left_alone")


@pytest.mark.parametrize("drafting", [False, True])
async def test_a_change_of_mode_denies_the_permit_even_when_it_is_changed_back(family, drafting):
    draft = Reply("At nine.", held=True)
    family.claude.script(draft)
    await family.say(family.teo, SHOP, judged=OPEN_QUESTION)
    await asyncio.sleep(20 * drafting)
    await family.say(family.ben, "/mode quiet")
    await family.say(family.ben, "/mode normal")
    draft.release()
    await asyncio.sleep(30)
    assert "At nine." not in family.group.texts


async def test_the_permit_waits_for_a_verdict_that_is_still_out(family):
    draft = Reply("At nine.", held=True)
    await volunteer(family, draft)
    verdict = family.jev.hold()
    await family.say(family.ben, "nine I think", judged=ANSWERED)
    draft.release()
    await family.settle()
    verdict.release()
    await family.settle()
    assert family.group.posts == []


async def test_a_denial_survives_a_restart_and_unrelated_chatter_denies_nothing(family):
    await family.say(family.teo, SHOP, judged=OPEN_QUESTION)
    await family.say(family.ben, "nine", judged=ANSWERED)
    await family.restart()
    await family.skip(timedelta(hours=3))
    family.claude.script("Canberra.")
    await family.say(family.teo, "what's the capital of Australia?", judged=OPEN_QUESTION)
    await family.say(family.ines, "look at the dog")
    await family.restart()
    await asyncio.sleep(30)
    assert family.group.texts == ["Canberra."] and len(family.claude.requests) == 1


async def test_a_volunteered_change_is_only_offered_and_the_button_works_once(family):
    await volunteer(family, call("set_reminder", text="shop", when="today 8pm"), "It shuts at nine.")
    offer = family.group.last
    assert family.reminders() == [] and "Tap to confirm" in offer.text
    family.group.press(family.teo, offer, "✓")
    await family.press(family.ines, offer, "✓")
    assert len(family.reminders()) == 1 and offer.buttons == []
    assert family.group.texts[1:] == ["Confirmed by Teo.\n⏰ Reminder set for Mon, Mar 1 at 20:00: shop"]


async def test_a_request_cancels_a_volunteered_job(family):
    await volunteer(family, Reply("At nine.", held=True), "Tuesday.")
    await family.say(family.ben, "Hoshi, what day is tomorrow?")
    assert family.group.texts == ["Tuesday."]


@pytest.mark.parametrize("draft", ["", "NO_REPLY", "Nothing to add", "(me quedo callado)", "Stopped."])
@pytest.mark.parametrize("turn", ["volunteered", "failed open"])
async def test_written_silence_is_neither_posted_nor_retried(family, draft, turn):
    if turn == "failed open":
        family.jev.fail("systemone", 500)
    await volunteer(family, draft)
    await asyncio.sleep(60)
    assert family.group.posts == [] and len(family.claude.requests) == 1


async def test_a_volunteered_draft_that_repeats_hoshi_or_wanders_is_dropped(family):
    family.claude.script("The shop shuts at nine.")
    await family.say(family.ben, "Hoshi, shop hours?")
    await family.skip(timedelta(minutes=30))
    await volunteer(family, "The shop shuts at nine.")
    await family.skip(timedelta(hours=3))
    await volunteer(
        family, "Penguins huddle together through brutal Antarctic winters, rotating positions constantly."
    )
    assert len(family.claude.requests) == 3 and len(family.group.posts) == 1


async def test_a_volunteered_remark_is_never_resent(family):
    family.telegram.drop("sendMessage")
    await volunteer(family, "At nine.")
    await asyncio.sleep(60)
    assert family.group.texts == ["At nine."]


async def test_the_backlog_is_never_volunteered_on(asleep):
    asleep.verdicts[SHOP] = OPEN_QUESTION
    asked = asleep.group.say(asleep.teo, SHOP, ago=150)
    await asleep.start()
    await asyncio.sleep(60)
    assert asleep.claude.requests == [] and asleep.decision(asked).reason is Reason.HELD_BACK


@pytest.mark.parametrize("words", ["Hoshi, shh", "oye Hoshi cállate un rato", "Hoshi, stop"])
async def test_a_hush_leaves_only_direct_messages_for_two_hours(family, words):
    hush = await family.say(family.ines, words)
    assert hush.reactions == ["🙊"] and family.group.posts == []
    await family.restart()
    family.claude.respond = lambda request: "Done."
    await family.say(family.ben, "set a timer", judged=FOR_HOSHI)
    await family.say(family.ben, "Hoshi, what time is it?")
    assert len(family.group.posts) == 1 and family.jev.requests == []
    await family.skip(timedelta(hours=2))
    await family.say(family.ben, "set a timer")
    assert len(family.group.posts) == 2


async def test_a_bare_hush_counts_only_when_it_can_be_meant_for_hoshi(family):
    await family.say(family.ines, "cállate un rato")
    assert family.chat().hushed_until is None
    asked = await volunteer(family, "At nine.")
    await family.say(family.ines, "cállate un rato")
    assert family.chat().hushed_until and family.decision(asked).outcome is Outcome.HUSHED


async def test_a_hush_is_put_in_words_where_reactions_are_off(family):
    family.group.reactions_allowed = False
    await family.say(family.ines, "Hoshi, shh")
    assert family.group.texts == ["I'll only answer when called, until 12:00."]


async def test_calling_hoshi_to_an_ignored_message_handles_it_and_teaches_the_judge(family):
    missed = await family.say(family.marisol, "hace falta pienso para Churro")
    for n in range(40):
        await family.say(family.teo, f"chatter {n}")
    family.claude.script(call("edit_list", add=["pienso"]), "Apuntado.")
    await family.say(family.marisol, "Hoshi?", reply_to=missed)
    assert "hace falta pienso" in family.claude.requests[0].latest
    assert family.group.last.reply_to is missed and family.decision(missed).outcome is Outcome.MISSED
    await family.say(family.teo, "more chatter")
    assert family.jev.requests[-1].state["corrections"] == [{"text": missed.text, "for_assistant": True}]


async def test_a_bare_call_points_to_the_callers_last_message(family):
    missed = await family.say(family.ben, "we need milk")
    await family.say(family.teo, "lol")
    family.claude.script("Shall I list it?", "Yes?")
    await family.say(family.ben, "Hoshi?")
    assert family.group.last.reply_to is missed
    await family.skip(timedelta(hours=1))
    call_alone = await family.say(family.ben, "Hoshi?")
    assert family.group.last.reply_to is call_alone


@pytest.mark.parametrize("how", ["reply", "bare", "thumbs down"])
async def test_not_you_removes_the_message_and_records_an_interruption(family, how):
    family.group.promote(family.telegram.bot, by=family.ben)
    asked = await volunteer(family, "At nine.")
    if how == "thumbs down":
        family.group.react(family.teo, family.group.last, "👎")
        await family.settle()
    else:
        await family.say(family.teo, "Not you!", reply_to=family.group.last if how == "reply" else None)
    assert family.group.posts == [] and family.decision(asked).outcome is Outcome.CORRECTED
    assert len(family.claude.requests) == 1


async def test_thanks_and_silence_label_a_remark_too(family):
    thanked = await volunteer(family, "At nine.", "Any time.")
    await family.say(family.teo, "thanks", reply_to=family.group.last)
    await family.skip(timedelta(hours=3))
    unremarked = await volunteer(family, "Canberra.", question="what's the capital of Australia?")
    await family.skip(timedelta(days=1))
    assert [family.decision(m).outcome for m in (thanked, unremarked)] == [Outcome.ENGAGED, Outcome.IGNORED]


async def test_a_chat_that_keeps_correcting_hoshi_is_tuned_overnight_and_can_reset_it(family):
    for n in range(10):
        await volunteer(family, f"Answer {n}.", question=f"anyone know thing {n}?")
        await family.say(family.teo, "not you")
        await family.skip(timedelta(hours=2, minutes=5))
    await family.skip(timedelta(hours=22))
    assert family.chat().multipliers["open_question"] == pytest.approx(0.95)
    await family.say(family.ben, "/settings")
    assert "an open question ×0.95" in family.group.last.text
    await family.press(family.ben, family.group.last, "Reset")
    await family.skip(timedelta(days=1))
    assert family.chat().multipliers == {}


async def test_a_question_that_is_waiting_for_people_is_in_view_when_hoshi_is_asked(family):
    await family.say(family.teo, SHOP, judged=OPEN_QUESTION)
    family.claude.script("At nine.")
    await family.say(family.ben, "Hoshi, do you know?")
    await asyncio.sleep(30)
    assert SHOP in family.claude.requests[0].latest and family.group.texts == ["At nine."]


async def test_what_hoshi_withdrew_does_not_count_as_talking(family):
    for n in range(5):
        await family.say(family.teo, f"anyone know thing {n}?", judged=OPEN_QUESTION)
        await family.say(family.ben, "I do", judged=ANSWERED)
        await asyncio.sleep(120)
    await volunteer(family, "At nine.")
    assert family.group.texts == ["At nine."]


async def test_stop_under_a_reminder_and_quiet_as_an_answer_are_no_hush(family):
    family.claude.respond = lambda request: "Somewhere quiet or lively?"
    await family.say(family.ben, "/remind daily 11:00 pill")
    await family.say(family.ben, "stop", reply_to=family.group.last)
    await family.say(family.ben, "quiet please", reply_to=family.group.last)
    assert len(family.claude.requests) == 2 and family.chat().hushed_until is None


async def test_during_a_hush_hoshi_still_hears_the_answer_to_its_own_question(family):
    await family.say(family.teo, "Hoshi, shh")
    family.claude.script("¿Mañana o tarde?", "A las cinco, entonces.")
    await family.say(family.marisol, "Hoshi, ¿cuándo paseo al perro?")
    await family.say(family.marisol, "tarde", judged=FOR_HOSHI)
    assert family.group.last.text == "A las cinco, entonces."


async def test_a_bare_name_does_not_drag_hoshi_into_what_others_said(family):
    quarrel = await family.say(family.marisol, "Ben, estoy harta", judged={"intrudes": 0.9})
    family.claude.respond = lambda request: "Yes?"
    await family.say(family.teo, "Hoshi")
    await asyncio.sleep(300)
    await family.say(family.ines, "Hoshi?")
    assert (
        quarrel not in [post.reply_to for post in family.group.posts]
        and family.decision(quarrel).outcome is None
    )


async def test_only_the_asker_can_dismiss_an_answer_that_was_asked_for_by_name(family):
    family.claude.script("Noon.")
    await family.say(family.ben, "Hoshi, when is lunch?")
    await family.say(family.ines, "not you")
    assert family.group.texts == ["Noon."]

"""Messages that arrive while Hoshi is working."""

import asyncio
from datetime import timedelta

import pytest

from hoshi.core.decisions import Action
from tests.scenarios.family import FOR_HOSHI, SAME_PLAN, number_of
from tests.standins.claude import Reply, call

BOOK = "Hoshi, put dinner on Saturday at 9"


def dinner(hour):
    return call("add_event", title="Dinner", start=f"2027-03-06T{hour}:00")


def road(tool, words, **arguments):
    """The model's call of a tool on the message with these words."""
    return lambda request: call(tool, message=number_of(request, words), **arguments)


async def busy(family, *replies):
    """Ben's job is in its first step, a look-up that ends when the returned hold is released."""
    first = Reply(call("list_reminders"), held=True)
    family.claude.script(first, *replies)
    await family.say(family.ben, BOOK)
    return first


async def release(family, hold):
    hold.release()
    await family.settle()


async def test_a_correction_joins_the_job_before_it_writes(family):
    write = Reply(dinner(21), held=True)
    family.claude.script(write, dinner(22), "Booked.")
    await family.say(family.ben, BOOK)
    verdict = family.jev.hold()
    correction = await family.say(family.marisol, "mejor a las 10", judged=SAME_PLAN)
    await release(family, write)
    assert family.store.calendar.events.count() == 0
    await release(family, verdict)
    assert '"Marisol": "mejor a las 10"' in family.claude.requests[1].latest
    (event,) = family.store.calendar.events.where()
    assert event.span.start.hour == 22
    assert len(family.group.posts) == 1 and "22:00" in family.group.last.text
    assert family.decision(correction).action is Action.STEER


async def test_a_thing_set_and_then_corrected_is_confirmed_once_and_undone_whole(family):
    draft = Reply("Done, at 9.", held=True)
    move = call("change_reminder", id=1, when="saturday 10pm")
    family.claude.script(call("set_reminder", text="dinner", when="saturday 9pm"), draft, move, "Done.")
    await family.say(family.ben, BOOK)
    await family.say(family.ben, "make it 10, not 9", judged=SAME_PLAN)
    await release(family, draft)
    assert family.group.texts == ["Done.\n\n⏰ Reminder changed to Sat, Mar 6 at 22:00: dinner"]
    await family.press(family.ben, family.group.last, "Undo")
    assert family.reminders() == []


async def test_a_correction_sent_before_the_request_was_judged_still_steers(family):
    verdict = family.jev.hold()
    family.claude.respond = lambda request: "At ten, then." if "no, ten" in request.text else "At nine."
    await family.say(family.ben, "book dinner for nine", judged=FOR_HOSHI)
    correction = await family.say(family.ben, "no, ten", judged=FOR_HOSHI)
    await release(family, verdict)
    assert family.decision(correction).action is Action.STEER and family.group.texts == ["At ten, then."]


async def test_three_fragments_get_one_answer(family):
    draft = Reply("For when?", held=True)
    family.claude.script(draft, "Pasta for six on Friday it is.")
    await family.say(family.ben, "Hoshi, plan dinner")
    for fragment in ("on Friday", "for six", "pasta maybe"):
        await family.say(family.ben, fragment, judged=SAME_PLAN)
    await release(family, draft)
    assert family.group.texts == ["Pasta for six on Friday it is."]


async def test_endless_corrections_cannot_hold_an_answer_for_ever(family):
    async def interrupted(request):
        if len(family.claude.requests) < 7:
            await family.say(family.ben, f"Hoshi, also {len(family.claude.requests)}")
        return f"Draft {len(family.claude.requests)}."

    family.claude.respond = interrupted
    await family.say(family.ben, "Hoshi, plan dinner")
    await asyncio.sleep(20)
    assert family.group.texts == ["Draft 4.", "Draft 7."]


async def test_a_separate_question_never_holds_the_first_answer(family):
    draft = Reply("Saturday is free.", held=True)
    family.claude.script(draft, "Canberra.")
    first = await family.say(family.ben, "Hoshi, are we free on Saturday?")
    second = await family.say(family.ines, "Hoshi, capital of Australia?")
    assert second.reactions == ["👀"]
    await release(family, draft)
    assert [(post.text, post.reply_to) for post in family.group.posts] == [
        ("Saturday is free.", first),
        ("Canberra.", second),
    ]
    assert second.reactions == []


async def test_a_quick_question_can_be_answered_mid_job(family):
    rest = Reply("All planned.", held=True)
    step = await busy(family, road("reply", "Australia", text="Canberra."), rest)
    question = await family.say(family.ines, "capital of Australia?", judged=FOR_HOSHI)
    await release(family, step)
    assert "work it in, hand it off, or note it" in family.claude.requests[1].latest
    assert (family.group.texts, family.group.last.reply_to) == (["Canberra."], question)
    await release(family, rest)
    assert family.group.texts == ["Canberra.", "All planned."]


async def test_a_question_that_the_model_saw_but_left_gets_its_own_turn(family):
    step = await busy(family, "All planned.", "Canberra.")
    question = await family.say(family.ines, "Hoshi, capital of Australia?")
    await release(family, step)
    assert (family.group.texts, family.group.last.reply_to) == (["All planned.", "Canberra."], question)
    assert family.store.notebook.count() == 0


async def test_a_correction_just_before_a_timeout_is_reported_as_not_done(family):
    family.claude.respond = lambda request: Reply(call("list_reminders"), delay=80)
    request = await family.say(family.ben, BOOK)
    await asyncio.sleep(175)
    correction = await family.say(family.marisol, "mejor a las 10", judged=SAME_PLAN)
    family.jev.fail("systemone", 500)
    chatter = await family.say(family.teo, "lol")
    await asyncio.sleep(5)
    told = {post.reply_to: post.text for post in family.group.posts}
    assert told.keys() == {request, correction} and chatter.reactions == []
    assert "too long" in told[request] and "no está hecho" in told[correction]
    assert [note.text for note in family.store.notebook.where()] == ["mejor a las 10"]


async def test_a_steer_while_idle_starts_a_normal_turn(family):
    family.claude.script("Ten it is.")
    said = await family.say(family.ben, "make it 10", judged=SAME_PLAN)
    assert family.decision(said).action is Action.NEW_TURN and family.group.texts == ["Ten it is."]


async def test_marks_never_get_in_the_way(family):
    family.group.reactions_allowed = False
    family.telegram.hang("sendChatAction", times=None)
    step = await busy(family, "At ten.")
    await family.say(family.ben, "Hoshi, at ten")
    await release(family, step)
    assert family.group.texts == ["At ten."]


# Handing off


def foreground(*replies, background):
    """Scripts the main job, and answers each background job by a function."""
    queue = list(replies)

    def respond(request):
        reply = queue.pop(0) if "hand_off" in request.tools else background
        return reply(request) if callable(reply) else reply

    return respond


async def hand_off(family, background, *more):
    brief = "Compare three campsites near Austin."
    family.claude.respond = foreground(
        road("hand_off", "campsites", brief=brief), *more, background=background
    )
    step = await busy(family)
    request = await family.say(family.ines, "Hoshi, compare campsites")
    await release(family, step)
    return request


async def test_a_handed_off_job_sees_only_its_brief_survives_a_restart_and_answers_in_thread(family):
    result = Reply("Pedernales is best.", held=True)
    request = await hand_off(family, result, "Dinner is planned.")
    assert request.reactions == ["🤝"] and family.group.texts == ["Dinner is planned."]
    (sent,) = [r for r in family.claude.requests if "hand_off" not in r.tools]
    assert "three campsites" in sent.latest and "dinner" not in sent.latest and "add_event" in sent.tools
    await family.restart()
    await release(family, result)
    assert (family.group.texts[1:], family.group.last.reply_to) == (["Pedernales is best."], request)


async def test_a_background_job_can_be_asked_about_and_cancelled(family):
    result = Reply("Pedernales.", held=True)
    await hand_off(family, result, "Dinner is planned.", call("close", tasks=[2]), "Cancelled.")
    await family.say(family.ines, "Hoshi, never mind the campsites")
    assert "task 2" in family.claude.requests[-2].latest
    await release(family, result)
    assert family.group.texts == ["Dinner is planned.", "Cancelled."]


async def test_a_background_failure_comes_back_in_thread(family):
    request = await hand_off(family, "", "Dinner is planned.")
    assert [post.text for post in family.group.posts if post.reply_to is request] == [
        "Sorry, I couldn't do that. Please try again."
    ]


async def test_a_note_that_waits_on_a_result_comes_back_with_it(family):
    result = Reply("Pedernales is best.", held=True)
    note = call("note", text="book the best campsite", promised=True, after_task=2)
    await hand_off(family, result, note, "Dinner is planned.", call("stay_silent"), "Here is how to book.")
    await release(family, result)
    assert "book the best campsite" in family.claude.requests[-1].latest
    assert "Pedernales is best." in family.claude.requests[-1].latest
    assert family.group.last.text == "Here is how to book." and family.store.notebook.count() == 0


# The notebook


async def test_a_noted_request_is_marked_nudged_once_kept_in_view_and_started_by_a_tap(family):
    step = await busy(family, road("note", "passports", text="check the passports"), "Planned.", "Planned.")
    request = await family.say(family.ines, "Hoshi, sometime check the passports")
    await release(family, step)
    nudge = family.claude.requests[-1].latest
    assert nudge.index("hand it off") < nudge.index("do it")
    assert request.reactions == ["✍"] and family.group.texts == ["Planned."]

    await family.restart()
    family.claude.script("Noon.", "They run out in 2031.")
    await family.say(family.teo, "Hoshi, when is lunch?")
    assert "check the passports" in family.claude.requests[-1].latest.partition("Recent chat")[0]
    await family.say(family.teo, "/notebook")
    notebook = family.group.last
    await family.press(family.teo, notebook, "Do 1 first")
    assert (family.group.last.text, family.group.last.reply_to) == ("They run out in 2031.", request)
    assert "Nothing is waiting" in notebook.text


async def test_a_promise_is_labelled_can_be_removed_and_comes_back_on_its_date(family):
    promises = [
        call("note", text=f"check {thing}", promised=True, due="2027-03-03T09:00") for thing in ("a", "b")
    ]
    family.claude.script(promises, "I'll check on Wednesday.", call("stay_silent"), "Prices fell.")
    await family.say(family.ben, "Hoshi, watch the prices")
    await family.say(family.ben, "/notebook")
    assert "1. Hoshi promised: check a (Wed, Mar 3 at 09:00)" in family.group.last.text
    await family.press(family.teo, family.group.last, "Remove 1")
    await family.skip(timedelta(days=2))
    assert "check b" in family.claude.requests[-1].latest and family.group.last.text == "Prices fell."
    assert len(family.claude.requests) == 4


async def test_steps_show_as_one_edited_message_and_answer_how_it_is_going(family):
    steps = ["find a site", "check dates"]
    rest = Reply("All set.", held=True)
    family.claude.script(call("show_steps", steps=steps), call("show_steps", steps=steps, done=1), rest)
    await family.say(family.ben, "Hoshi, plan the camping")
    (shown,) = family.group.posts
    assert (shown.earlier_texts, shown.text) == (
        ["▫️ find a site\n▫️ check dates"],
        "✅ find a site\n▫️ check dates",
    )
    await family.say(family.marisol, "how's it going?", judged=SAME_PLAN)
    assert family.group.last.text == shown.text and len(family.claude.requests) == 3


# Stopping


@pytest.mark.parametrize("words", ["/stop", "Hoshi, para", "@hoshi_bot stop!"])
async def test_stop_ends_a_hung_tool_at_once_and_parked_work_stays_parked(family, words):
    await family.say(family.teo, photo=b"flyer")
    family.telegram.hang("getFile")
    family.claude.script(
        call("set_reminder", text="dinner", when="saturday 9pm"), call("open_message", message=1)
    )
    await family.say(family.ben, BOOK)
    unread = await family.say(family.ines, "Hoshi, capital of Australia?")
    verdict = family.jev.hold()
    await family.say(family.marisol, "y compra pan", judged=FOR_HOSHI)
    await family.say(family.teo, words)
    (stopped,) = family.group.texts
    assert "Already done:\n⏰ Reminder set" in stopped and "• Hoshi, capital of Australia?" in stopped
    await release(family, verdict)
    await family.restart()
    await family.skip(timedelta(days=1))
    assert len(family.claude.requests) == 2 and unread.reactions == ["✍"]
    assert family.store.notebook.count(parked=True) == 2


async def test_only_a_whole_addressed_message_is_a_stop(family):
    step = await busy(family, "Fine.")
    await family.say(family.ben, "Hoshi, para mañana compra pan")
    await family.say(family.teo, "stop")
    await family.say(family.teo, "/stop", forwarded_from=family.ines)
    await family.say(family.ben, "never mind", judged=SAME_PLAN)
    await release(family, step)
    assert family.group.texts == ["Fine."]
    assert (
        "compra pan" in family.claude.requests[1].latest and "never mind" in family.claude.requests[1].latest
    )


async def test_a_time_in_a_mid_job_message_counts_from_that_message(family):
    step = await busy(family, call("set_reminder", text="pill", when="in 2 minutes"), "Fine.")
    await asyncio.sleep(70)
    asked = await family.say(family.ben, "Hoshi, and the pill in 2 minutes")
    await release(family, step)
    assert family.reminders()[0].due.timestamp() == asked.date + 120


async def test_a_note_done_after_the_nudge_is_answered_in_its_own_thread(family):
    note = road("note", "Australia", text="capital of Australia")
    step = await busy(family, note, "Planned.", road("reply", "Australia", text="Canberra."), "")
    question = await family.say(family.ines, "Hoshi, capital of Australia?")
    await release(family, step)
    assert (family.group.texts, family.group.last.reply_to) == (["Planned.", "Canberra."], question)
    assert question.reactions == [] and family.store.notebook.count() == 0


async def test_a_promise_that_falls_due_during_an_outage_stays_in_the_notebook(family):
    family.claude.script(
        call("note", text="check prices", promised=True, due="2027-03-01T11:00"), "Will do.", ""
    )
    await family.say(family.ben, "Hoshi, watch the prices")
    family.claude.fail("messages", 402, times=None)
    await family.skip(timedelta(hours=1))
    assert [(note.text, note.parked) for note in family.store.notebook.where()] == [("check prices", True)]


async def test_noting_a_direct_request_is_put_in_words_where_reactions_are_off(family):
    family.group.reactions_allowed = False
    family.claude.script([call("note", text="passports"), call("stay_silent")], call("stay_silent"))
    await family.say(family.ben, "Hoshi, sometime check the passports")
    assert family.group.texts == ["Noted for later, in /notebook."]


async def test_a_note_leaves_the_notebook_when_it_is_handed_off(family):
    note, brief = road("note", "campsites", text="campsites"), road("hand_off", "campsites", brief="Compare.")
    family.claude.respond = foreground(note, "Planned.", brief, "", background=Reply("Soon.", held=True))
    step = await busy(family)
    request = await family.say(family.ines, "Hoshi, compare campsites")
    await release(family, step)
    assert request.reactions == ["🤝"] and family.store.notebook.count() == 0

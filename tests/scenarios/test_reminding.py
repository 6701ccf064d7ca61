"""Reminders as the family meets them, across clock changes and downtime."""

import asyncio
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.scenarios.family import SAME_PLAN
from tests.standins import loop
from tests.standins.claude import Reply, call

CHICAGO = ZoneInfo("America/Chicago")


def chicago(*moment):
    return datetime(2027, *moment, tzinfo=CHICAGO)


async def firings(family, count):
    """When the one reminder posts, on the chat's clock."""
    for _ in range(count):
        await family.skip_to(family.reminders()[0].due)
    posts = [post for post in family.group.posts if "Done" in post.buttons]
    return [f"{datetime.fromtimestamp(post.date, CHICAGO):%d %H:%M %Z}" for post in posts]


async def test_tomorrow_is_the_chats_tomorrow(family):
    await family.skip_to(chicago(3, 8, 23, 30))
    family.claude.script(call("set_reminder", text="call the bank", when="tomorrow at 8am"), "Sure.")
    await family.say(family.ben, "Hoshi, remind me to call the bank tomorrow at 8am")
    assert family.reminders()[0].due == datetime(2027, 3, 9, 14, tzinfo=UTC)
    assert family.group.last.text == "Sure.\n\n⏰ Reminder set for Tue, Mar 9 at 08:00: call the bank"


@pytest.mark.parametrize(
    ("start", "when", "expected"),
    [
        ((3, 12, 12), "daily 07:30", ["13 07:30 CST", "14 07:30 CDT", "15 07:30 CDT"]),
        ((11, 5, 12), "daily 07:30", ["06 07:30 CDT", "07 07:30 CST", "08 07:30 CST"]),
        ((3, 12, 12), "daily 02:30", ["13 02:30 CST", "14 03:00 CDT", "15 02:30 CDT"]),
        ((11, 5, 12), "daily 01:30", ["06 01:30 CDT", "07 01:30 CDT", "08 01:30 CST"]),
        (
            (3, 6, 12),
            "every sunday 18:00 Madrid",
            ["07 11:00 CST", "14 12:00 CDT", "21 12:00 CDT", "28 11:00 CDT"],
        ),
    ],
)
async def test_repeats_keep_their_wall_clock(family, start, when, expected):
    await family.skip_to(chicago(*start))
    await family.say(family.ben, f"/remind {when} pill")
    assert await firings(family, len(expected)) == expected


@pytest.mark.parametrize(
    ("hour", "when", "asks"),
    [
        (10, "el 3/4 a las 9", True),
        (0, "tomorrow 9am", True),
        (10, "Friday the 13th 9am", True),
        (10, "mañana por la mañana", False),
    ],
)
async def test_a_date_that_could_mean_two_days_draws_one_question(family, hour, when, asks):
    await family.skip_to(chicago(3, 2, hour, 20))
    await family.say(family.ben, f"/remind {when} dentist")
    assert (family.group.last.text.count("?"), len(family.reminders())) == (asks, not asks)


async def test_what_fell_due_during_downtime_posts_once_labelled_late(family):
    await family.say(family.ben, "/remind daily 07:30 pill")
    await family.say(family.ben, "/remind tomorrow 3pm dentist")
    await family.stop()
    loop.set_now(chicago(3, 4, 9))
    await family.start()
    await family.restart()
    assert sorted(family.group.texts[2:]) == [
        "⏰ dentist\nLate: this was due Tue, Mar 2 at 15:00.",
        "⏰ pill\nLate: this was due Thu, Mar 4 at 07:30.",
    ]


async def test_two_parents_get_one_reminder_and_a_snooze_leaves_tomorrow_alone(family):
    await family.say(family.ben, "/remind daily 11:00 Churro's pill")
    await family.say(family.ines, "/remind daily 11:00 churro's pill")
    assert "Already set" in family.group.last.text and len(family.reminders()) == 1
    await family.skip(timedelta(hours=1))
    await family.press(family.teo, family.group.last, "10 min")
    assert "Snoozed by Teo" in family.group.last.text and family.reminders()[0].due == chicago(3, 2, 11)
    await family.skip(timedelta(minutes=10))
    await family.press(family.ines, family.group.last, "Done")
    assert family.group.last.text == "⏰ Churro's pill\n✅ Done by Inés"


async def test_a_reminder_needs_no_model_and_a_reply_can_move_it(family):
    await family.say(family.ben, "/remind 11:00 Churro's *pill* <3")
    async with family.claude.down():
        await family.skip(timedelta(hours=1))
    assert family.group.last.text == "⏰ Churro's *pill* <3"
    family.claude.script(call("change_reminder", id=1, when="8pm"), "Moved.")
    await family.say(family.marisol, "move it to 8", reply_to=family.group.last)
    assert "reminder 1" in family.claude.requests[0].latest.partition("It replies to")[2]
    assert family.reminders()[0].due == chicago(3, 1, 20)


async def test_the_backlog_is_read_whole_and_answered_once(family):
    await family.stop()
    family.verdicts["never mind"] = SAME_PLAN
    for n in range(120):
        family.group.say(family.teo, f"chatter {n}")
        if n == 3:
            family.group.say(family.ben, "Hoshi, oven in 20 minutes")
    family.group.say(family.ines, "Hoshi, add eggs")
    family.group.say(family.ben, "Hoshi, remind me about bins at 9")
    family.group.say(family.ben, "never mind")
    loop.set_now(loop.now() + timedelta(hours=5))
    oven = call("set_reminder", text="oven", when="in 20 minutes")
    family.claude.script([oven, call("edit_list", add=["eggs"])], "I missed the oven, sorry.")
    await family.start()
    await family.settle()
    asked = family.claude.requests[0].latest.partition("You were offline")[2]
    assert all(words in asked for words in ("oven", "eggs", "bins", "never mind"))
    assert "missed it" in family.claude.requests[1].results[0]
    assert family.group.texts == ["I missed the oven, sorry.\n\nAdded to shopping: eggs"]
    assert family.reminders() == []


@pytest.mark.parametrize("cut_off", ["before the tool", "after the tool", "while sending"])
async def test_a_job_cut_off_by_a_crash_is_finished_once(family, cut_off):
    def respond(request):
        return "Set." if request.results else call("set_reminder", text="tea", when="in 90 seconds")

    family.claude.respond = respond
    if cut_off == "while sending":
        family.telegram.hang("sendMessage")
    else:
        family.claude.hang(
            "messages", when=lambda request: bool(request.results) == (cut_off == "after the tool")
        )
    await family.say(family.ben, "Hoshi, tea in 90 seconds")
    await family.restart()
    await family.restart()
    assert family.store.reminders.count() == 1 and len(family.group.posts) == 1
    assert len(family.claude.requests) == (2 if cut_off == "while sending" else 3)


@pytest.mark.parametrize("damage", ["{", '[{"type": "tool_result", "tool_use_id": "gone"}]', "[3]"])
async def test_a_damaged_transcript_is_rebuilt_without_repeating_its_writes(family, damage):
    family.claude.script(call("edit_list", add=["eggs"]), Reply("Added.", held=True), "Added.")
    await family.say(family.ben, "Hoshi, add eggs")
    family.store.db.run("UPDATE transcripts SET blocks = ? WHERE kind = 'tool'", damage)
    await family.restart()
    assert "do not repeat" in family.claude.requests[-1].latest
    assert family.group.texts == ["Added.\n\nAdded to shopping: eggs"]


async def test_a_transcript_that_the_server_refuses_is_rebuilt(family):
    family.claude.fail("messages", 400, "invalid signature", when=lambda request: bool(request.results))
    family.claude.script(call("edit_list", add=["eggs"]), "Added.")
    await family.say(family.ben, "Hoshi, add eggs")
    assert family.group.texts == ["Added.\n\nAdded to shopping: eggs"]


@pytest.mark.parametrize(("fault", "copies"), [("refused", 1), ("429", 1), ("502", 1), ("lost", 2)])
async def test_a_send_is_repaired_without_the_model(family, fault, copies):
    answer = Reply("Noon.", held=True)
    family.claude.script(answer)
    await family.say(family.ben, "Hoshi, when is lunch?")
    if fault == "refused":
        await family.telegram.go_down()
    elif fault == "lost":
        family.telegram.drop("sendMessage", times=None)
    else:
        family.telegram.fail("sendMessage", int(fault), retry_after=7 if fault == "429" else None, times=4)
    answer.release()
    await asyncio.sleep(6)
    if fault == "refused":
        await family.telegram.come_back()
    if fault == "429":
        assert len(family.telegram.called("sendMessage")) == 1
    await asyncio.sleep(120)
    assert family.group.texts == ["Noon."] * copies and len(family.claude.requests) == 1


async def test_a_long_answer_arrives_whole_and_in_order_across_a_restart(family):
    lines = [f"line {n} 🐶 a_b <3 " + "x" * 70 for n in range(100)]
    family.claude.script("\n\n".join(lines) + "\n\n**unclosed")
    family.telegram.hang("sendMessage", when=lambda sent: "line 50 " in sent["text"])
    await family.say(family.ben, "Hoshi, tell me everything")
    await family.restart()
    assert len(family.group.posts) == 3
    assert " ".join(family.group.texts).split() == " ".join([*lines, "**unclosed"]).split()


async def test_a_second_copy_is_reported_to_the_owner_once(family):
    for _ in range(3):
        family.telegram.rival_polls()
        await asyncio.sleep(30)
    assert len(family.owner_chat.posts) == 1 and "second copy" in family.owner_chat.last.text

"""The human pace and quiet hours, on the running bot."""

import asyncio
from datetime import timedelta

import pytest

from tests.scenarios.family import ANSWERED, FOR_HOSHI, GOOD_NEWS, OPEN_QUESTION
from tests.standins.claude import call

LIGHT = "look at this sunset haha"


async def human(family, **rhythm):
    await family.say(family.ben, "/pace human")
    family.store.chats.update(family.chat(), rhythm={"delay": 0, "revisit": 0, "skip": 0} | rhythm)
    family.claude.respond = lambda request: "Lovely."
    family.group.delete(family.group.last)


async def test_by_default_nothing_waits_and_nothing_is_skipped(family):
    family.claude.respond = lambda request: "Yes."
    for n in range(100):
        asked = family.owner_chat.say(family.ben, ("ok", LIGHT, "what's for dinner?")[n % 3])
        await family.settle()
        assert (family.owner_chat.last.reply_to, family.owner_chat.last.at) == (asked, asked.at)


async def test_messages_during_a_wait_get_one_reply_even_across_a_restart(family):
    await human(family, delay=1)
    await family.say(family.ben, "Hoshi, what's a good film?")
    await family.say(family.ines, "Hoshi, and a good book?")
    await family.restart()
    await asyncio.sleep(55)
    assert (family.claude.requests, family.group.typed) == ([], [])
    await asyncio.sleep(125)
    (request,) = family.claude.requests
    assert all(words in request.latest for words in ("film", "book", "minutes ago"))
    assert family.group.texts == ["Lovely."]


async def test_what_is_urgent_never_waits_and_takes_the_batch_along(family):
    await human(family, delay=1)
    await family.say(family.ben, "Hoshi, what's a good film?")
    await family.say(family.ben, "Hoshi, timer for 5 minutes")
    assert family.group.texts == ["Lovely."] and "film" in family.claude.requests[0].latest


async def test_an_acknowledgement_is_read_without_reply_unless_it_answers_hoshi(family):
    await human(family, skip=1)
    thanks = await family.say(family.ben, "thanks, Hoshi")
    assert (thanks.reactions, family.claude.requests) == (["👌"], [])
    family.claude.script("Shall I book it?")
    await family.say(family.ben, "Hoshi, is there a table?")
    await family.say(family.ben, "ok", reply_to=family.group.last)
    assert family.group.texts == ["Shall I book it?", "Lovely."]


@pytest.mark.parametrize(("verdict", "posts"), [(FOR_HOSHI, 1), (ANSWERED, 0)])
async def test_the_moment_is_judged_again_when_a_revisit_falls_due(family, verdict, posts):
    await human(family, revisit=1)
    await family.say(family.ben, LIGHT, judged=FOR_HOSHI)
    await family.say(family.ines, "so pretty")
    await family.skip(timedelta(minutes=9))
    assert family.group.posts == []
    family.verdicts[LIGHT] = verdict
    await family.skip(timedelta(hours=12))
    assert "so pretty" in family.jev.requests[-1].text and len(family.group.posts) == posts


async def test_quiet_hours_hold_back_only_what_can_wait(family):
    await family.say(family.ben, "/settings quiet 09:00-13:00")
    family.claude.script(
        call("note", text="check prices", due="2027-03-01T11:00"), "Will do.", call("stay_silent")
    )
    await family.say(family.ben, "Hoshi, check prices at 11")
    await family.say(family.ben, "/remind 11:00 pill")
    await family.say(family.teo, "when does the shop shut?", judged=OPEN_QUESTION)
    news = await family.say(family.ines, "I passed!", judged=GOOD_NEWS)
    await asyncio.sleep(60)
    await family.skip(timedelta(hours=1))
    assert (family.group.last.text, len(family.claude.requests), news.reactions) == ("⏰ pill", 3, [])
    family.claude.script("Prices fell.")
    await family.skip(timedelta(hours=2))
    assert family.group.last.text == "Prices fell."

"""Owners, members and strangers; topics; and a group that changes its id."""

import asyncio
from datetime import timedelta

import pytest

from hoshi.runtime.access import claim_link
from tests.standins.claude import call


async def test_only_the_claim_code_makes_an_owner_and_only_once(asleep):
    family = asleep
    await family.start(HOSHI_OWNER_ID="", HOSHI_ALLOWED_CHATS="")
    code = claim_link(family.store, "hoshi_bot").rpartition("=")[2]
    teo = family.telegram.private(family.teo)
    for text in ("hello", "/start", "/start guess", "/start ñ"):
        await family.say(family.teo, text, chat=teo)
    await family.say(family.ben, "Hoshi, hello")
    await asyncio.sleep(10)
    assert family.runtime.house.owner is None and family.group.has_bot and family.group.posts == []
    await family.say(family.ben, f"/start {code}", chat=family.owner_chat)
    await family.say(family.teo, f"/start {code}", chat=teo)
    await family.restart()
    assert family.runtime.house.owner == family.ben.id
    assert family.owner_chat.last.buttons == ["Add me to a group"] and family.claude.requests == []


@pytest.mark.parametrize(
    ("privacy", "admin", "warned"), [(True, False, True), (True, True, False), (False, False, False)]
)
async def test_on_joining_hoshi_introduces_itself_and_says_if_it_cannot_hear(asleep, privacy, admin, warned):
    family = asleep
    family.telegram.privacy = privacy
    await family.start()
    group = family.telegram.group("New", family.ben, family.ines, with_bot=False)
    group.add_bot(family.ben, admin=admin, start="family")
    await asyncio.sleep(10)
    (greeting,) = group.texts
    assert all(words in greeting for words in ("“Hoshi, …”", "shh", "Jev", "Claude"))
    assert ("/setprivacy" in greeting) is warned

    family.claude.respond = lambda request: "Hello."
    await family.say(family.ines, "hello", reply_to=group.last, chat=group)
    assert group.last.text == "Hello."


async def test_a_stranger_costs_nothing_and_leaves_no_trace(family):
    stranger = family.telegram.person("Ben")
    private = family.telegram.private(stranger)
    for n in range(200):
        private.say(stranger, f"Hoshi, hello {n}", voice=b"sound" if n % 2 else None)
    theirs = family.telegram.group("Familia", stranger, with_bot=False)
    theirs.add_bot(stranger)
    theirs.say(stranger, "Hoshi, hello")
    theirs.say(stranger, "/start")
    await asyncio.sleep(10)
    assert (family.claude.requests, family.jev.requests, family.telegram.called("getFile")) == ([], [], [])
    assert not theirs.has_bot and len(private.posts) == 1
    assert (family.store.messages.count(), family.store.people.count(), family.store.chats.count()) == (
        0,
        0,
        1,
    )


async def test_a_member_may_write_in_private_until_they_leave(family):
    family.claude.respond = lambda request: "Hello."
    private = family.telegram.private(family.ines)
    await family.say(family.ines, "hi", chat=private)
    await family.say(family.ines, "/remind in 1 hour tea", chat=private)
    family.group.leave(family.ines)
    await family.say(family.ines, "hi again", chat=private)
    await family.press(family.ines, private.posts[1], "Undo")
    assert len(family.claude.requests) == 1 and len(family.reminders(private)) == 1


async def test_a_member_who_left_unseen_is_found_out(family):
    await family.say(family.ines, "bye all")
    del family.group.members[family.ines.id]
    await family.say(family.ines, "show me the list", chat=family.telegram.private(family.ines))
    assert family.claude.requests == []


async def test_removed_from_a_group_hoshi_goes_quiet_and_keeps_its_data(family):
    group = family.telegram.group("New", family.ben, with_bot=False)
    group.add_bot(family.ben)
    await family.say(family.ben, "/remind daily 11:00 pill", chat=group)
    group.remove_bot(family.ben)
    await family.settle()
    sends = len(family.telegram.called("sendMessage"))
    await family.skip(timedelta(hours=2))
    assert len(family.telegram.called("sendMessage")) == sends
    group.add_bot(family.ben)
    await family.settle()
    await family.skip(timedelta(hours=23))
    assert group.last.text == "⏰ pill"


async def test_every_command_in_the_menu_answers_without_a_model(family):
    menu = next(iter(family.telegram.commands.values()))
    assert len(family.telegram.commands) == 2 and len(menu) == 14
    for name in menu:
        asked = await family.say(family.ines, f"/{name.upper()}@hoshi_bot")
        await asyncio.sleep(4)
        assert family.group.last.reply_to is asked and "went wrong" not in family.group.last.text, name
    assert (family.claude.requests, family.jev.requests) == ([], [])


async def test_a_topic_keeps_its_own_conversation(asleep):
    family = asleep
    forum = family.telegram.group("Forum", family.ben, family.ines, forum=True)
    await family.start(HOSHI_ALLOWED_CHATS=str(forum.id))
    school, made_by_hoshi = (
        forum.open_topic(family.ben, "School"),
        forum.open_topic(family.telegram.bot, "Mine"),
    )
    await family.say(family.ines, "only chatting", chat=forum, topic=made_by_hoshi)
    assert family.claude.requests == []
    family.claude.script(call("set_reminder", text="bus", when="11:00", repeat="daily"), "Set.")
    await family.say(family.ines, "Hoshi, bus every day at 11", chat=forum, topic=school)
    await family.skip(timedelta(hours=1))
    assert [post.topic for post in forum.posts] == [school, school] and forum.typed[0][1] == school
    assert "only chatting" not in family.claude.requests[0].text
    forum.delete_topic(school)
    await family.skip(timedelta(days=1))
    assert [(post.text, post.topic) for post in forum.posts] == [("⏰ bus", None)]


@pytest.mark.parametrize("learnt_from", ["service message", "send error", "a message from the new id"])
async def test_everything_follows_a_group_to_its_new_id(asleep, learnt_from):
    family = asleep
    old = family.telegram.group("Old", family.ben, family.ines, kind="group")
    await family.start(HOSHI_ALLOWED_CHATS=str(old.id))
    for text in ("the wifi word is otter", "/mode quiet", "/list add milk", "/remind in 1 hour bins"):
        await family.say(family.ben, text, chat=old)
    new = old.migrate(family.ben, announce=learnt_from == "service message")
    if learnt_from == "a message from the new id":
        new.say(family.ines, "hello from the other side")
    await asyncio.sleep(5)
    await family.skip(timedelta(hours=1))
    await family.restart()
    family.claude.script(call("show_list"), "Milk.")
    await family.say(family.ines, "Hoshi, what's on the list?", chat=new)
    assert new.texts == ["⏰ bins", "Milk."] and family.chat(new).mode == "quiet"
    assert "otter" in family.claude.requests[0].latest and "milk" in family.claude.requests[1].results[0]
    assert family.store.chats.count(private=False) == 1


async def test_a_group_that_the_owner_added_hoshi_to_before_claiming_is_approved_by_the_claim(asleep):
    family = asleep
    await family.start(HOSHI_OWNER_ID="", HOSHI_ALLOWED_CHATS="")
    ours, theirs = (family.telegram.group("New", who, with_bot=False) for who in (family.ben, family.teo))
    ours.add_bot(family.ben)
    theirs.add_bot(family.teo)
    code = claim_link(family.store, "hoshi_bot").rpartition("=")[2]
    await family.say(family.ben, f"/start {code}", chat=family.owner_chat)
    await family.say(family.ben, "hello", chat=ours)
    await family.say(family.teo, "hello", chat=theirs)
    await asyncio.sleep(10)
    assert ours.has_bot and "Hello, I'm Hoshi" in ours.last.text and not theirs.has_bot


async def test_the_privacy_warning_stops_once_its_fix_has_been_followed(asleep):
    asleep.telegram.privacy = True
    await asleep.start()
    asleep.telegram.privacy = False
    group = asleep.telegram.group("New", asleep.ben, with_bot=False)
    group.add_bot(asleep.ben)
    await asleep.settle()
    assert "/setprivacy" not in group.last.text

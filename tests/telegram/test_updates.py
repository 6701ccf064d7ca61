"""What people do on Telegram, as the events that Hoshi is given."""

from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoshi.channels.telegram.updates import KINDS, events_of
from hoshi.core.chats import MediaKind
from hoshi.core.events import Added, Identity, Membership, Migrated, Removed, Room, Sender
from hoshi.core.posts import Button
from tests.standins.loop import now, set_now
from tests.standins.telegram_chats import File, utf16_length

ME = Identity(7000000001, "hoshi_bot")
MESSAGE = {
    "message_id": 5,
    "date": 1_800_000_000,
    "chat": {"id": -1, "type": "supergroup", "title": "Family"},
    "from": {"id": 2, "is_bot": False, "first_name": "Ben"},
}
seeded = settings(derandomize=True, deadline=None, database=None)


def read(**fields):
    return events_of({"update_id": 1, "message": MESSAGE | fields}, ME)


@pytest.fixture
def events(telegram):
    telegram.allowed_updates = KINDS
    return lambda: [event for update in telegram.unacknowledged for event in events_of(update, ME)]


async def test_a_message_keeps_its_speaker_its_time_and_its_target(events, family, ben, marisol):
    family.say(marisol, "@hoshi_bot ¿y esto?", reply_to=family.say(ben, "dinner?", ago=90))
    question, reply = events()
    assert (reply.room, reply.text) == (Room(family.id, "Family"), "@hoshi_bot ¿y esto?")
    assert reply.sender == Sender(marisol.id, "Marisol", language="es")
    assert (reply.reply_to, reply.topic) == (question, 0)
    assert (question.at, reply.at) == (now() - timedelta(seconds=90), now())


async def test_a_plain_message_in_hoshis_topic_is_no_reply_to_hoshi(events, telegram, forum, ben):
    school = forum.open_topic(telegram.bot, "School")
    forum.say(ben, "second", reply_to=forum.say(ben, "first", topic=school))
    forum.say(ben, "in General")
    first, second, general = events()
    assert (first.topic, first.reply_to) == (school, None)
    assert (second.topic, second.reply_to.text, general.topic) == (school, "first", 0)


async def test_an_anonymous_admin_is_a_person_and_a_bot_is_not(events, telegram, family, ben):
    family.say(ben, "hi", anonymous=True)
    family.say(telegram.person("Echo", is_bot=True), "hi")
    admin, bot = events()
    assert (admin.sender, bot.sender.is_bot) == (Sender(family.id, "Family"), True)


async def test_an_edit_is_timed_by_the_edit(events, family, ben):
    message = family.say(ben, "at 5pm")
    set_now(now() + timedelta(hours=1))
    family.edit(message, "at 6pm")
    edit = events()[1]
    assert (edit.edited, edit.ref, edit.text, edit.at) == (True, message.id, "at 6pm", now())


async def test_media_comes_with_its_caption_and_album(events, telegram, family, ben):
    family.album(ben, [b"one", b"two"], {1: "the flyer"})
    family.say(ben, document=File(b"%PDF", "menu.pdf", "application/pdf"))
    family.say(ben, voice=b"ogg")
    one, two, menu, voice = events()
    assert (one.text, two.text) == ("", "the flyer")
    assert one.album == two.album != menu.album
    assert telegram.files[two.media.file_id].content == b"two"
    assert (menu.media.name, menu.media.mime, menu.media.size) == ("menu.pdf", "application/pdf", 4)
    assert (voice.media.kind, voice.media.seconds) == (MediaKind.VOICE, 3)


async def test_a_promotion_is_not_an_addition(events, telegram, ben):
    chat = telegram.group("Family", ben, with_bot=False)
    chat.add_bot(ben)
    chat.promote(telegram.bot, ben)
    chat.remove_bot(ben)
    telegram.private(ben).remove_bot(ben)
    room = Room(chat.id, "Family")
    assert events() == [Added(room=room, sender=Sender(ben.id, "Ben", language="en")), Removed(room=room)]


@pytest.mark.parametrize("admin", [False, True])
async def test_joins_and_leaves_are_heard(events, telegram, family, ben, admin):
    if admin:
        family.promote(telegram.bot, ben)
    family.join(teo := telegram.person("Teo"), by=ben)
    family.leave(teo)
    room, member = Room(family.id, "Family"), Sender(teo.id, "Teo", language="en")
    assert list(dict.fromkeys(events())) == [
        Membership(room=room, member=member, present=p) for p in (True, False)
    ]


async def test_both_sides_of_a_migration_say_the_same(events, telegram, ben):
    old = telegram.group("Family", ben, kind="group")
    new = old.migrate(ben)
    assert events() == [Migrated(old=old.id, new=new.id)] * 2


async def test_only_an_added_reaction_counts(events, telegram, family, ben):
    family.promote(telegram.bot, ben)
    message = family.add(telegram.bot, "Pill")
    for emoji in ("👍", "👍", "👎", None):
        family.react(ben, message, emoji)
    assert [(event.ref, event.emoji) for event in events()] == [(message.id, "👍"), (message.id, "👎")]


async def test_a_press_brings_its_message_along(events, telegram, forum, ben):
    school, keyboard = forum.open_topic(ben, "School"), [[{"text": "Done", "callback_data": "done:1"}]]
    press = forum.press(ben, forum.add(telegram.bot, "Pill", topic=school, keyboard=keyboard), "Done")
    (pressed,) = events()
    assert (pressed.press_id, pressed.action, pressed.topic, pressed.text) == (
        press.id,
        "done:1",
        school,
        "Pill",
    )
    assert pressed.buttons == ((Button("Done", "done:1"),),)


def test_a_press_on_a_message_too_old_to_see_still_arrives():
    old = {"chat": MESSAGE["chat"], "message_id": 5, "date": 0}
    query = {"id": "1", "from": MESSAGE["from"], "message": old, "data": "done:1"}
    assert [event.ref for event in events_of({"callback_query": query}, ME)] == [5]


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ({"type": "user", "sender_user": {"id": 3, "first_name": "Abuela"}}, "Abuela"),
        ({"type": "hidden_user", "sender_user_name": "Someone"}, "Someone"),
        ({"type": "channel", "chat": {"id": -4, "title": "School news"}}, "School news"),
        ({"type": "not_invented_yet"}, "?"),
    ],
)
def test_a_forward_is_always_marked(origin, name):
    assert read(text="/stop", forward_origin=origin)[0].forwarded_from == name


def test_a_command_for_another_bot_is_not_heard():
    assert read(text="/stop@other_bot") == []
    assert read(text="/stop@Hoshi_Bot now")[0].text == "/stop@Hoshi_Bot now"


def test_channel_posts_guest_messages_and_service_notices_are_ignored():
    for kind in ("channel_post", "guest_message", "not_invented_yet"):
        assert events_of({"update_id": 1, kind: MESSAGE | {"text": "@hoshi_bot hi"}}, ME) == []
    assert read(text="news", is_automatic_forward=True) == read(new_chat_title="Casa") == []


def test_a_rich_message_is_read_as_lines():
    link = {"type": "url", "text": {"type": "bold", "text": "here"}, "url": "https://example.org"}
    blocks = [
        {"type": "paragraph", "text": ["Tickets ", link]},
        {"type": "divider"},
        {"type": "list", "items": [{"label": "1.", "blocks": [{"type": "paragraph", "text": "milk"}]}]},
        {"type": "table", "cells": [[{"text": "Mon"}, {"text": "Teo"}]]},
    ]
    assert (
        read(rich_message={"blocks": blocks})[0].text
        == "Tickets here (https://example.org)\n1. milk\nMon | Teo"
    )


@seeded
@given(st.text(), st.text(), st.text())
def test_hidden_links_and_mentions_are_spelled_out_in_place(before, between, after):
    head = f"🐕{before}Hoshi{between}"
    entities = [
        {"type": "text_mention", "offset": utf16_length(before) + 2, "length": 5, "user": {"id": ME.id}},
        {"type": "text_link", "offset": utf16_length(head), "length": 4, "url": "https://example.org"},
    ]
    (said,) = read(text=f"{head}this{after}", entities=entities)
    assert said.text == f"🐕{before}@hoshi_bot{between}this (https://example.org){after}"


@seeded
@given(st.text(min_size=1), st.dictionaries(st.text().map("new_{}_field".format), st.integers() | st.text()))
def test_fields_from_a_newer_telegram_change_nothing(text, newer):
    assert read(text=text, **newer) == read(text=text)

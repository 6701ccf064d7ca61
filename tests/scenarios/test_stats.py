import asyncio
import json
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from hoshi.core.chats import Mode
from hoshi.core.decisions import Action
from hoshi.stats import chart, weekly
from tests.scenarios.family import FOR_HOSHI

SUNDAY = datetime(2027, 3, 7, 18, tzinfo=ZoneInfo("America/Chicago"))
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
UNSURE = {"for_hoshi": 0.4}


@pytest.fixture(autouse=True)
def quick_chart(monkeypatch):
    monkeypatch.setattr(weekly, "draw", lambda week, words: b"a picture")


@pytest.fixture
def real_chart(quick_chart, monkeypatch):
    monkeypatch.setattr(weekly, "draw", chart.draw)


def summaries(chat):
    return [post for post in chat.posts if "💬" in post.text]


async def change(family, **settings):
    with family.store.atomic():
        family.runtime.house.reschedule(family.store.chats.update(family.chat(), **settings))
    await family.settle()


# The weekly message


async def test_sunday_evening_brings_one_silent_picture_with_a_caption(family, real_chart):
    family.claude.script("42.")
    await family.say(family.teo, "look at this heron")
    await family.say(family.ben, "what is six times seven", judged=FOR_HOSHI)
    await family.say(family.ben, "/remind 9 March 8am vet")
    await family.skip_to(SUNDAY - MINUTE)
    assert summaries(family.group) == []
    await asyncio.sleep(60)
    (post,) = summaries(family.group)
    assert post.silent and post.file.content.startswith(b"\x89PNG")
    for figure in ("2 messages", "1 ignored (50%)", "1 new turn (50%)", "Tue 9, 08:00 · vet"):
        assert figure in post.text
    assert family.owner_chat.posts == []


async def test_the_text_still_goes_when_drawing_fails(family, real_chart, monkeypatch, tmp_path):
    monkeypatch.setattr(chart, "_PAINTER", tmp_path / "missing.py")
    await family.say(family.teo, "hello")
    await family.skip_to(SUNDAY)
    assert [post.file for post in summaries(family.group)] == [None]


async def test_it_follows_the_groups_zone_and_language(family):
    await change(family, zone="Europe/Madrid", language="es")
    await family.say(family.teo, "hello")
    await family.skip_to(SUNDAY - 7 * HOUR - MINUTE)
    assert family.group.posts == []
    await family.skip(MINUTE)
    assert "Vi 1 mensaje." in family.group.last.text


async def test_neither_a_restart_nor_a_later_zone_repeats_a_week(family):
    await family.say(family.teo, "hello")
    await family.skip_to(SUNDAY)
    await family.restart()
    await change(family, zone="America/Los_Angeles")
    await family.skip(3 * HOUR)
    assert len(summaries(family.group)) == 1
    await family.say(family.teo, "hello again")
    await family.skip_to(SUNDAY + 7 * DAY + 2 * HOUR)
    assert len(summaries(family.group)) == 2


@pytest.mark.parametrize(("down", "posts"), [(15 * HOUR, 1), (3 * DAY, 0)])
async def test_it_is_posted_late_only_after_short_downtime(family, down, posts):
    await family.say(family.teo, "hello")
    await family.stop()
    await family.skip_to(SUNDAY + down)
    await family.start()
    await family.restart()
    assert len(summaries(family.group)) == posts


async def test_a_crash_while_drawing_loses_nothing(family, monkeypatch):
    await family.say(family.teo, "hello")
    with monkeypatch.context() as patch:
        patch.setattr(weekly.Weekly, "_illustrated", lambda *_: asyncio.Event().wait())
        await family.skip_to(SUNDAY)
    assert family.group.posts == []
    await family.restart()
    assert len(summaries(family.group)) == 1


async def test_quiet_hours_hold_it_until_they_end(family):
    await change(family, quiet_hours="17:00-07:00")
    await family.say(family.teo, "hello")
    await family.skip_to(SUNDAY + HOUR)
    await family.restart()
    await family.skip_to(SUNDAY + 13 * HOUR - MINUTE)
    assert family.group.posts == []
    await family.skip(MINUTE)
    assert "I saw 1 message." in family.group.last.text


async def test_an_empty_week_and_off_mode_bring_nothing(family):
    await family.skip_to(SUNDAY)
    await family.say(family.teo, "hello")
    await change(family, mode=Mode.OFF)
    await family.skip_to(SUNDAY + 7 * DAY)
    await change(family, mode=Mode.NORMAL)
    assert family.group.posts == []


async def test_nothing_private_reaches_a_groups_figures(family):
    family.claude.script("Lovely idea.")
    await family.say(family.ben, "a surprise party for Marisol?", chat=family.owner_chat)
    await family.say(family.ben, "/remind 9 March 8am surprise cake", chat=family.owner_chat)
    await family.say(family.ben, "/remind in 1 hour surprise guests", chat=family.owner_chat)
    await family.skip(HOUR)
    await family.say(family.marisol, "hola", judged={})
    await family.say(family.teo, "/stats")
    await family.skip_to(SUNDAY)
    for post in summaries(family.group):
        assert "surprise" not in post.text
        assert all(figure in post.text for figure in ("I saw 1 message.", "No reminders", "than a cent"))
    assert len(summaries(family.group)) == 2
    assert summaries(family.owner_chat) == []


async def test_stats_answers_in_the_askers_language_and_in_private_is_about_their_group(family):
    await family.say(family.teo, "hello")
    asked = await family.say(family.marisol, "/stats")
    assert family.group.last.reply_to is asked
    assert "Vi 1 mensaje." in family.group.last.text
    private = family.telegram.private(family.teo)
    await family.say(family.teo, "/STATS", chat=private)
    assert private.last.text.startswith("Familia · Our week") and "I saw 1 message." in private.last.text
    assert family.claude.requests == []


# Labelling


async def test_the_owner_labels_uncertain_decisions_in_one_message_and_exports_them(family):
    await family.say(family.ben, "plain chatter")
    first = await family.say(family.teo, "is it raining", judged=UNSURE)
    second = await family.say(family.ines, "we need milk", judged=UNSURE)
    await family.skip_to(SUNDAY)
    (card,) = family.owner_chat.posts
    assert card.silent and card.text == "I was unsure about 2 messages in Familia this week."

    await family.skip(2 * DAY)
    await family.press(family.ben, card, "Label")
    assert "Ben: plain chatter\n\n👉 Teo: is it raining" in card.text
    await family.press(family.ben, card, "Stay quiet")
    await family.press(family.ben, card, "Back")
    await family.press(family.ben, card, "Answer")
    assert "👉 Inés: we need milk" in card.text
    await family.press(family.ben, card, "Skip")
    assert "That's all" in card.text and family.owner_chat.posts == [card]
    assert [family.decision(message).label for message in (first, second)] == [Action.NEW_TURN, None]

    await family.say(family.ben, "/label export", chat=family.owner_chat)
    case = json.loads(family.owner_chat.last.file.content)
    assert (case["chat"][-1], case["want"]) == ({"from": "Teo", "text": "is it raining"}, "new_turn")


async def test_only_the_owner_labels_and_only_in_private(family):
    await family.say(family.ben, "hello")
    unsure = await family.say(family.teo, "is it raining", judged=UNSURE)
    data = f"label:ignore:0:{family.stored(unsure).id}"
    for person, chat in ((family.ben, family.group), (family.teo, family.telegram.private(family.teo))):
        await family.say(person, "/label", chat=chat)
        assert "Only my owner" in chat.last.text
        press = chat.press(person, chat.last, data=data)
        await family.settle()
        assert "Only my owner" in press.toast
    assert family.decision(unsure).label is None


async def test_an_owner_who_has_left_a_group_sees_and_labels_nothing_of_it(family):
    await family.say(family.ben, "hello")
    messages = [await family.say(family.teo, text, judged=UNSURE) for text in ("one", "two", "three")]
    await family.say(family.ben, "/label", chat=family.owner_chat)
    card = family.owner_chat.last
    await family.press(family.ben, card, "Answer")
    family.group.leave(family.ben)
    await family.settle()
    await family.press(family.ben, card, "Answer")
    assert family.decision(messages[1]).label is None and "three" not in card.text
    await family.say(family.ben, "/label export", chat=family.owner_chat)
    await family.skip_to(SUNDAY)
    assert "Nothing is labelled" in family.owner_chat.last.text

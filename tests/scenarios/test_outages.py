"""A service or the disk fails at an awkward moment."""

import asyncio

import pytest
from httpcore import AnyIOBackend, AsyncHTTP11Connection

from hoshi.core.errors import StoreError
from tests.standins.claude import Reply, call


@pytest.mark.parametrize("seen", [False, True])
async def test_a_request_that_failed_open_outlives_the_failed_job_that_it_joined(family, seen):
    setting = Reply(call("set_reminder", text="vet", when="in 2 hours"), held=seen)
    family.claude.script(setting)
    family.claude.fail("messages", 529, times=3, when=lambda request: request.results)
    await family.say(family.ben, "Hoshi, remind me about the vet")
    family.jev.fail("systemone", 500)
    await family.say(family.ines, "what is the capital of Peru")
    setting.release()
    family.claude.script("Lima.")
    await asyncio.sleep(60)
    assert "Already done" in family.group.texts[0] and family.group.texts[1:] == ["Lima."]
    assert ("do not repeat" in family.claude.requests[-1].latest) == seen


async def test_being_told_to_wait_an_hour_counts_as_the_model_being_down(family):
    family.claude.fail("messages", 429, retry_after=3600)
    await family.say(family.ines, "Hoshi, what is the capital of Peru?")
    await asyncio.sleep(200)
    assert "can't reach my model" in family.group.last.text
    assert len(family.owner_chat.posts) == 1


async def test_a_reminder_held_up_by_a_full_disk_posts_soon_after_there_is_room(family, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    await family.say(family.ben, "/remind in 5 seconds oven")
    with monkeypatch.context() as disk:
        disk.setattr(family.store.firings, "add", full)
        await asyncio.sleep(6)
    await asyncio.sleep(6)
    assert family.group.last.text == "⏰ oven"


async def test_restarts_while_telegram_is_slow_to_connect_use_up_no_attempts(family, monkeypatch):
    await family.say(family.ben, "/remind in 30 seconds oven")
    connect = AnyIOBackend.connect_tcp

    async def slowly(*args, **options):
        await asyncio.sleep(8)
        return await connect(*args, **options)

    monkeypatch.setattr(AnyIOBackend, "connect_tcp", slowly)
    await family.crash()
    await asyncio.sleep(30)
    with monkeypatch.context() as idle:  # no connection is kept, so every send needs a new one
        idle.setattr(AsyncHTTP11Connection, "has_expired", lambda self: True)
        await family.start()
        await family.restart()
        await family.restart()
    await asyncio.sleep(20)
    assert family.group.texts[1:] == ["⏰ oven"]


async def test_a_method_that_the_server_lacks_holds_nothing_up(family):
    family.telegram.fail("setMessageReaction", 404, times=None)
    await family.say(family.ben, "Hoshi, shh")
    assert family.group.texts == ["I'll only answer when called, until 12:00."]


async def test_the_weeks_words_arrive_where_pictures_are_forbidden(family):
    family.telegram.fail("sendPhoto", 400, "not enough rights to send photos", times=None)
    await family.say(family.teo, "hello")
    await family.say(family.ben, "/stats")
    assert "1 message" in family.group.last.text and family.group.last.file is None


async def test_a_message_dated_in_the_future_counts_from_now(family):
    await family.say(family.ben, "/remind in 5 seconds oven", ago=-600)
    await asyncio.sleep(5)
    assert family.group.last.text == "⏰ oven"

"""Each update reaches the listener once and in order, whatever fails on the way."""

import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from hoshi.channels.telegram import Poller
from hoshi.core.events import Reacted
from hoshi.core.ports import Incident
from hoshi.store import Store
from tests.standins.loop import now, set_now, settle


class Recorder:
    def __init__(self, store):
        self.store = store
        self.events, self.caught_up_at, self.raised, self.active = [], [], [], set()

    @property
    def texts(self):
        return [event.text for event in self.events]

    async def prepare(self, event):
        pass

    def receive(self, event):
        self.store.after_commit(lambda: self.events.append(event))
        if "poison" in getattr(event, "text", ""):
            raise ValueError(event.text)

    def caught_up(self):
        self.caught_up_at.append(len(self.events))

    def incident(self, incident, *, active):
        self.active = self.active | {incident} if active else self.active - {incident}
        self.raised += [incident] * active


@pytest.fixture
def store():
    store = Store()
    yield store
    store.close()


@pytest.fixture
def heard(store):
    return Recorder(store)


@pytest.fixture
def polling(channel, store, heard):
    @asynccontextmanager
    async def polling():
        async with asyncio.TaskGroup() as tasks:
            poller = tasks.create_task(Poller(channel, store, heard).run())
            await settle()
            yield
            poller.cancel()

    return polling


async def test_a_message_is_heard_at_once_and_then_acknowledged(polling, heard, telegram, family, ben):
    async with polling():
        assert heard.caught_up_at == [0]
        family.say(ben, "hello")
        await settle()
    assert (heard.texts, heard.caught_up_at, telegram.unacknowledged) == (["hello"], [0, 1], [])


@pytest.mark.parametrize("count", [200, 250])
async def test_a_backlog_is_read_whole_before_catching_up(polling, heard, family, ben, count):
    for number in range(count):
        family.say(ben, str(number), ago=3600)
    async with polling():
        assert heard.texts == [str(number) for number in range(count)]
        assert heard.caught_up_at == [count]


async def test_what_a_crash_left_behind_comes_first_and_once(polling, heard, store, telegram, family, ben):
    family.say(ben, "stored, not acknowledged")
    store.inbox.add(telegram.unacknowledged)
    family.say(ben, "new")
    async with polling():
        assert heard.texts == ["stored, not acknowledged", "new"]


@pytest.mark.parametrize("spell", ["quiet", "outage", "restart"])
async def test_a_lower_id_after_a_silent_week_is_heard(polling, heard, telegram, family, ben, spell):
    family.say(ben, "before")
    async with polling():
        if spell == "outage":
            telegram.fail("getUpdates", 502, times=None)
            family.say(ben, "before")
        if spell != "restart":
            await asyncio.sleep(120)
            set_now(now() + timedelta(days=8))
            telegram.next_update_id = 17
            telegram.heal()
            family.say(ben, "after")
            await asyncio.sleep(20)
    if spell == "restart":
        await settle()
        telegram.next_update_id = 17
        family.say(ben, "after")
    async with polling():
        assert heard.texts == ["before"] * (1 + (spell == "outage")) + ["after"]


async def test_a_hung_connection_is_rebuilt_within_two_minutes(polling, heard, telegram, family, ben):
    telegram.hang("getUpdates", when=lambda params: params["timeout"])
    async with polling():
        family.say(ben, "hello")
        await asyncio.sleep(60)
        assert heard.texts == []
        await asyncio.sleep(60)
        assert heard.texts == ["hello"]


async def test_a_quiet_chat_is_not_a_stall(polling, heard, telegram, caplog):
    async with polling():
        await asyncio.sleep(3600)
    assert (heard.raised, caplog.messages) == ([], [])
    assert len(telegram.called("getUpdates")) < 80


async def test_a_second_copy_is_reported_once_until_it_has_gone(polling, heard, telegram):
    async with polling():
        for _ in range(20):
            telegram.rival_polls()
            await asyncio.sleep(70)
        assert heard.raised == [*heard.active] == [Incident.SECOND_COPY]
        await asyncio.sleep(700)
        assert heard.active == set()


async def test_a_webhook_is_removed_without_losing_updates(polling, heard, telegram, family, ben):
    telegram.webhook = "https://example.org/hook"
    family.say(ben, "hello")
    async with polling():
        await asyncio.sleep(1)
    assert (heard.texts, heard.raised) == (["hello"], [])


async def test_a_revoked_token_is_reported_once(polling, heard, telegram):
    telegram.token = "7000000001:replaced"
    async with polling():
        await asyncio.sleep(300)
    assert heard.raised == [Incident.BAD_TOKEN]


async def test_nothing_is_acknowledged_while_the_disk_is_full(polling, heard, store, telegram, family, ben):
    store.db.run("PRAGMA max_page_count = 1")
    texts = [letter * 4000 for letter in "abcdefghij"]
    for text in texts:
        family.say(ben, text)
    async with polling():
        await asyncio.sleep(300)
        assert (len(telegram.unacknowledged), heard.raised, heard.texts) == (10, [Incident.DISK_FULL], [])
        store.db.run("PRAGMA max_page_count = 100000")
        await asyncio.sleep(20)
    assert (telegram.unacknowledged, heard.active, heard.texts) == ([], set(), texts)


async def test_an_update_waits_when_the_listener_cannot_write(polling, heard, store, family, ben):
    async def lock(event):
        store.db.run("PRAGMA query_only = ON")

    heard.prepare = lock
    family.say(ben, "hello")
    async with polling():
        assert (heard.texts, heard.raised) == ([], [Incident.DISK_FULL])
        del heard.prepare
        store.db.run("PRAGMA query_only = OFF")
        await asyncio.sleep(20)
    assert heard.texts == ["hello"]


async def test_a_bad_update_is_skipped_and_its_text_is_not_logged(
    polling, heard, telegram, family, ben, caplog
):
    telegram.push("message", {"text": "secret with no chat"})
    family.say(ben, "secret poison")
    family.say(ben, "fine")
    async with polling():
        assert heard.texts == ["fine"]
    assert caplog.text.count("was skipped") == 2
    assert "secret" not in caplog.text


async def test_reactions_are_asked_for(polling, heard, telegram, family, ben):
    family.promote(telegram.bot, ben)
    async with polling():
        family.react(ben, family.add(telegram.bot, "Pill"), "👍")
        await settle()
    assert [type(event) for event in heard.events] == [Reacted]


async def test_a_bad_network_neither_loses_nor_doubles(polling, heard, telegram, family, ben):
    telegram.drop("getUpdates", rate=0.2)
    telegram.hang("getUpdates", rate=0.05)
    telegram.fail("getUpdates", 502, rate=0.1)
    telegram.fail("getUpdates", 429, retry_after=3, rate=0.05)
    async with polling():
        for number in range(200):
            family.say(ben, str(number))
            await asyncio.sleep(number % 7)
        async with telegram.down():
            await asyncio.sleep(60)
        telegram.heal()
        await asyncio.sleep(120)
    assert (heard.texts, heard.raised) == ([str(number) for number in range(200)], [])

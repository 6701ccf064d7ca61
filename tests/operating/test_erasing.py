"""What an erasure leaves, read from the bytes of the data folder."""

import asyncio
import sqlite3
from contextlib import closing
from itertools import count, islice
from random import Random

import pytest

from hoshi import config
from hoshi.core.chats import Role
from hoshi.core.work import Fate, Request
from hoshi.store import Store, scrubbing
from hoshi.store.backups import Backups
from hoshi.store.changes import Change
from hoshi.store.erasing import Erasure, Erasures
from hoshi.store.memory import Fact
from hoshi.tools.forget import erase
from tests.operating.household import ANA, BEN, NOW, bytes_in, furnish, say

WORDS = {"anagroup", "bengroup", "anaclub", "benclub", "anaprivate"}


async def forget(store, **whose):
    erasures = Erasures(store.db)
    erasure = erasures.begin(Erasure(at=NOW, **whose))
    erasing = asyncio.create_task(erase(store, config.load(), erasure, NOW))
    await asyncio.sleep(60)
    for job in erasures.jobs_that_saw(erasure):
        store.jobs.delete(job)
    await erasing
    erasures.delete(erasure.id)


def left(home):
    """The search index shortens a word by what it shares with the one before, so its end is looked for."""
    data = bytes_in(home)
    return {word for word in WORDS if word[1:].encode() in data}


def test_every_table_says_whose_its_rows_are(store, household):
    ownerless = {table for table, columns in store.db.tables().items() if not {"chat", "person"} & {*columns}}
    # Transcripts go with their job, people with their last membership, and inbox rows are emptied at once.
    assert ownerless == {"chats", "inbox", "people", "state", "transcripts"}


async def test_a_person_goes_from_every_table_index_log_and_backup(store, household, home):
    Backups(home / "hoshi.db", 7).rotate(NOW)
    store.decisions.set(store.messages.find(text="bengroup").id, busy="anagroup")
    assert left(home) == WORDS

    await forget(store, person=ANA.id)

    assert left(home) == {"bengroup", "benclub"}
    assert b"Anastasia" not in bytes_in(home)
    assert store.chats.at(ANA.id) is None
    assert [message.role for message in store.messages.where(text="bengroup")] == [Role.PERSON, Role.HOSHI]
    assert store.reminders.count() == store.calendar.events.count() == store.calendar.links.count() == 2


async def test_a_person_can_go_from_one_chat_only(store, household, home):
    await forget(store, person=ANA.id, chat=household.club.id)
    assert left(home) == WORDS - {"anaclub"}
    assert store.people.get(ANA.id) == ANA


async def test_a_chat_keeps_its_frame_and_its_cost(store, household, home):
    await forget(store, chat=household.group.id)

    assert left(home) == {"anaclub", "benclub", "anaprivate"}
    assert store.chats.at(-100).approved
    assert len(store.people.members(household.group.id)) == 2
    assert store.timers.count(chat=household.group.id) == 1
    assert (store.spending.total(NOW), store.spending.total(NOW, household.group.id)) == (1.25, 0)


@pytest.mark.parametrize("whose", [{"person": ANA.id}, {"chat": 1}])
async def test_a_table_added_later_is_not_missed(store, household, home, whose):
    store.db.run("CREATE TABLE recipes (chat INTEGER, person INTEGER, text TEXT)")
    store.db.run("INSERT INTO recipes VALUES (1, ?, 'anagroup')", ANA.id)
    await forget(store, **whose)
    assert "anagroup" not in left(home)


@pytest.mark.parametrize("whose", [{"person": BEN.id}, {"chat": 1}])
async def test_an_undo_in_someone_elses_private_chat_keeps_no_copy(store, household, home, whose):
    with store.changes.watching() as rows:
        store.facts.delete(store.facts.find(text="bengroup").id)
    store.changes.add(Change(chat=household.private.id, person=ANA.id, at=NOW, summary="", rows=rows))
    await forget(store, **whose)
    assert "bengroup" not in left(home)


async def test_rows_that_sqlite_has_moved_between_pages_leave_no_copy(store, household, home):
    random = Random(1)
    with store.atomic():
        for _ in range(3000):
            person, word = (ANA, "anagroup ") if random.random() < 0.7 else (BEN, "bengroup ")
            say(store, household.group.id, person, word * random.randint(1, 30))
    await forget(store, person=ANA.id)
    assert left(home) == {"bengroup", "benclub"}


def test_cut_off_at_any_step_it_ends_the_same_and_no_sync_would_delete_an_event():
    def run(cut):
        with closing(Store()) as store:
            furnish(store)
            store.db.run("UPDATE connections SET person = ?", BEN.id)
            erasures = Erasures(store.db)
            erasure = erasures.begin(Erasure(at=NOW, person=ANA.id))
            done = len(list(islice(erasures.steps(erasure), cut)))
            assert not store.db.value("SELECT 1 FROM links WHERE uid NOT IN (SELECT uid FROM events)")
            list(erasures.steps(erasures[erasure.id]))
            erasures.delete(erasure.id)
            return done, {
                table: store.db.run(f"SELECT * FROM {table}").fetchall() for table in store.db.tables()
            }

    steps, whole = run(None)
    for cut in range(0, steps, 2):
        assert run(cut)[1] == whole


def test_what_comes_after_the_tap_is_kept(store, household):
    erasures = Erasures(store.db)
    erasure = erasures.begin(Erasure(at=NOW, chat=household.group.id))
    message = say(store, household.group.id, ANA, "later")
    fact = store.facts.add(Fact(chat=household.group.id, person=ANA.id, text="later"))
    list(erasures.steps(erasure))
    assert store.messages.where(chat=household.group.id) == [message]
    assert store.facts.where(chat=household.group.id) == [fact]


def test_a_request_that_joined_a_forgotten_job_waits_for_another(store, household):
    job, message = store.jobs.find(title="anagroup"), say(store, household.group.id, BEN, "and mine?")
    asked = {"chat": job.chat, "topic": 0, "message": message.id, "at": NOW, "due": NOW}
    request = store.requests.add(Request(**asked, fate=Fate.IN_HAND, job=job.id))
    erasures = Erasures(store.db)
    list(erasures.steps(erasures.begin(Erasure(at=NOW, person=ANA.id))))
    assert store.requests[request.id].fate is Fate.WAITING


@pytest.mark.parametrize("writer", ["the bot", "another process"])
async def test_a_write_during_the_rewrite_is_never_lost(store, household, home, monkeypatch, writer):
    loop, copy, numbers = asyncio.get_running_loop(), scrubbing.copy, count()

    async def write():
        sql = f"INSERT INTO state VALUES ('late {next(numbers)}', '')"
        if writer == "the bot":
            store.db.run(sql)
        else:
            with closing(sqlite3.connect(home / "hoshi.db", isolation_level=None)) as other:
                other.execute(sql)

    def copy_then_write(*paths):
        copy(*paths)
        asyncio.run_coroutine_threadsafe(write(), loop).result()

    monkeypatch.setattr(scrubbing, "copy", copy_then_write)
    await forget(store, chat=household.group.id)

    assert store.db.value("SELECT count(*) FROM state WHERE key LIKE 'late%'") == next(numbers) > 0
    assert store.timers.next_due("scrub")


def test_the_owner_can_forget_a_group_that_hoshi_has_left(hoshi, store, household, home):
    store.chats.update(household.club, approved=False)

    assert hoshi("forget", "Club", input="n\n")[0] == 1
    assert left(home) == WORDS
    assert hoshi("forget", "Club", input="y\n")[0] == 0

    assert left(home) == {"anagroup", "bengroup", "anaprivate"}
    assert b"Club" not in bytes_in(home)
    assert len(Backups(home / "hoshi.db", 7).daily()) == 1

"""The nightly round."""

from datetime import timedelta

import pytest

from hoshi.store.backups import Backups, check
from hoshi.store.sweeping import drop_history
from tests.operating.household import ANA, NOW, say

DAY = timedelta(days=1)


def dailies(folder):
    return Backups(folder / "hoshi.db", 0).daily()


async def test_each_night_leaves_a_private_backup_and_the_oldest_goes(asleep):
    await asleep.start(HOSHI_BACKUPS="2")
    for _ in range(3):
        await asleep.skip(DAY)

    assert [path.name for path in dailies(asleep.home)] == ["daily-2027-03-03.db", "daily-2027-03-04.db"]
    for path in dailies(asleep.home):
        check(path)
        assert path.stat().st_mode & 0o777 == 0o600
    assert not asleep.claude.requests and not asleep.jev.requests


async def test_backups_can_be_turned_off(family):
    await family.skip(DAY)
    await family.restart(HOSHI_BACKUPS="0")
    await family.skip(DAY)
    assert dailies(family.home) == []


async def test_a_night_that_was_missed_is_made_up_at_the_next_start(family):
    await family.stop()
    await family.skip(DAY)
    await family.start()
    assert len(dailies(family.home)) == 1


async def test_the_owner_hears_once_of_failing_backups(family):
    (family.home / "backups").write_text("in the way")
    await family.skip(DAY)
    await family.skip(DAY)
    assert ["backup failed" in text for text in family.owner_chat.texts] == [True]

    (family.home / "backups").unlink()
    await family.skip(DAY)
    assert dailies(family.home) and not family.store.state.get("incident:backup_failed")


@pytest.mark.parametrize(("days", "kept"), [("3", False), ("0", True)])
async def test_history_goes_after_the_retention_and_what_was_made_stays(asleep, days, kept):
    await asleep.start(HOSHI_RETENTION_DAYS=days)
    await asleep.say(asleep.ben, "old quokka")
    await asleep.say(asleep.ben, "/list add milk")
    await asleep.skip(2 * DAY)
    recent = await asleep.say(asleep.ben, "recent")
    await asleep.skip(2 * DAY)

    assert (b"uokka" in dailies(asleep.home)[-1].read_bytes()) == kept
    assert asleep.stored(recent) and asleep.store.items.count() == 1


def test_retention_spares_what_is_still_needed(store, household):
    needed = store.messages.count()
    with store.atomic():
        for _ in range(250):
            say(store, household.group.id, ANA, "chatter")
    for holders in (("requests", "notebook"), ("jobs", "notebook"), ("jobs", "requests")):
        with pytest.raises(RuntimeError), store.atomic():
            for table in holders:
                store.db.run(f"DELETE FROM {table}")
            list(drop_history(store.db, NOW + DAY))
            assert store.messages.count() == needed
            raise RuntimeError("roll back")


async def test_old_undos_and_costs_go_even_when_history_is_kept(asleep):
    await asleep.start(HOSHI_RETENTION_DAYS="0")
    await asleep.say(asleep.ben, "/list add milk")
    await asleep.say(asleep.ben, "hello")
    store = asleep.store

    await asleep.skip(2 * DAY)
    assert (store.changes.count(), store.spending.count()) == (1, 1)
    await asleep.skip(400 * DAY)
    assert (store.changes.count(), store.spending.count()) == (0, 0)

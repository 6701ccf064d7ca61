"""The nightly round: old rows go, and a backup is taken. It needs no model."""

import asyncio
import logging
from datetime import datetime, time, timedelta
from functools import partial

from hoshi.core.chats import Chat
from hoshi.core.errors import Problem
from hoshi.core.ports import Incident
from hoshi.house import House
from hoshi.house.features import Chore, Feature
from hoshi.store.backups import Backups
from hoshi.store.sweeping import Steps, drop_history, drop_older, purge_index

log = logging.getLogger(__name__)

_AT = time(4)
_DAYS_KEPT = {"offers": 2, "changes": 30, "spending": 400}
_FIRINGS_KEPT = timedelta(days=90)
# An answer takes many turns of the loop, and should not wait for a step at each of them.
_PAUSE_SECONDS = 0.001


def feature(house: House) -> Feature:
    timers = house.store.timers
    if house.store.db.path is None:  # a tour or a replay, which keeps nothing
        return Feature()

    def schedule(chat: Chat) -> None:
        if timers.next_due("upkeep") is None:
            _plan_next(house)

    return Feature(
        chores=[Chore(partial(timers.next_due, "upkeep"), partial(_run, house))], schedule=schedule
    )


async def in_turns(steps: Steps) -> None:
    for _ in steps:
        await asyncio.sleep(_PAUSE_SECONDS)


async def back_up(house: House) -> None:
    if house.store.db.path is None:
        return
    backups = Backups(house.store.db.path, house.settings.backups)
    try:
        await asyncio.to_thread(backups.rotate, house.clock.now().astimezone(house.settings.zone))
    except Problem as problem:
        log.warning("%s", problem)
        house.incident(Incident.BACKUP_FAILED, active=True)
    else:
        house.incident(Incident.BACKUP_FAILED, active=False)


async def _run(house: House, now: datetime) -> None:
    await in_turns(_pruning(house, now))
    await back_up(house)
    with house.store.atomic():
        _plan_next(house)


def _pruning(house: House, now: datetime) -> Steps:
    store, retention = house.store, house.settings.retention_days
    store.inbox.prune()
    yield
    store.reminders.prune(now - _FIRINGS_KEPT)
    for table, days in _DAYS_KEPT.items():
        yield from drop_older(store.db, table, now - timedelta(days))
    if retention:
        yield from drop_history(store.db, now - timedelta(retention))
        yield from purge_index(store)


def _plan_next(house: House) -> None:
    local = house.clock.now().astimezone(house.settings.zone)
    day = local.date() + timedelta(days=local.time() >= _AT)
    house.store.timers.start("upkeep", None, datetime.combine(day, _AT, house.settings.zone))

"""/forget: erasing a person's data or a chat's, after a confirming tap."""

import asyncio
import logging
import re
from datetime import datetime, timedelta

from hoshi.config import Settings
from hoshi.core.chats import Role
from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Post
from hoshi.core.words import Words, clip
from hoshi.house import House
from hoshi.house.features import Chore, Feature, Scope, Tap
from hoshi.store import Store
from hoshi.store.backups import Backups
from hoshi.store.erasing import Erasure, Erasures
from hoshi.store.scrubbing import scrub
from hoshi.store.sweeping import purge_index
from hoshi.tools.upkeep import back_up, in_turns

log = logging.getLogger(__name__)

LOOK_SECONDS = 15
_SCRUB_TRIES, _SCRUB_PAUSE_SECONDS = 3, 0.3
_SCRUB_AGAIN_AFTER = timedelta(minutes=5)
# What goes, whose it is if someone else's, and who may confirm once that has been asked.
_ACTION = re.compile(r"(me|chat|them|keep):(-?[0-9]{1,18})(?::(-?[0-9]{1,18}))?")


def feature(house: House) -> Feature:
    forgetting, store = Forgetting(house), house.store
    return Feature(
        commands={"forget": forgetting.menu},
        buttons={"forget": forgetting.press},
        chores=[
            Chore(forgetting.next_due, forgetting.run),
            Chore(lambda: store.timers.next_due("scrub"), forgetting.scrub_again),
        ],
        serve=forgetting.watch if store.db.path else None,
    )


async def erase(store: Store, settings: Settings, erasure: Erasure, now: datetime) -> None:
    """The rows, then every other place that holds their words. Run again from the start after a crash."""
    erasures = Erasures(store.db)
    await in_turns(erasures.steps(erasure))
    for job in erasures.jobs_that_saw(erasure):
        while store.jobs.count(id=job):  # noqa: ASYNC110 (a job has a time limit, and ends unannounced)
            await asyncio.sleep(1)
    await in_turns(purge_index(store))
    if store.db.path:
        await asyncio.to_thread(Backups(store.db.path, settings.backups).clear)
        await _scrub(store, settings, now)


async def _scrub(store: Store, settings: Settings, now: datetime) -> None:
    """A chat that is too busy for it now will have a lull later."""
    for _ in range(_SCRUB_TRIES):
        if await scrub(store.db, Backups(settings.database, settings.backups)):
            store.timers.cancel("scrub", None)
            return
        await asyncio.sleep(_SCRUB_PAUSE_SECONDS)
    with store.atomic():
        store.timers.start("scrub", None, now + _SCRUB_AGAIN_AFTER)


class Forgetting:
    def __init__(self, house: House) -> None:
        self._house = house
        self._store = house.store
        self._erasures = Erasures(house.store.db)
        self._alone = asyncio.Lock()

    def menu(self, scope: Scope, argument: str) -> Post:
        words = scope.words
        choices = [Button(words("forget.me"), "forget:me:0"), Button(words("forget.chat"), "forget:chat:0")]
        other = self._store.messages.get(scope.message.reply_to)
        is_other = other and other.role is not Role.HOSHI and other.sender != scope.person.id
        if other and is_other and self._house.is_admin(scope):
            label = words("forget.them", name=clip(other.name, 30))
            choices.insert(0, Button(label, f"forget:them:{other.sender}"))
        choices.append(Button(words("forget.keep"), "forget:keep:0"))
        return Post(words("forget.menu"), buttons=tuple((choice,) for choice in choices))

    def press(self, scope: Scope, argument: str) -> Tap:
        action = _ACTION.fullmatch(argument)
        if action is None:
            raise Refused("core.gone")
        what, whose, asker = action[1], int(action[2]), action[3]
        if asker and int(asker) != scope.person.id:
            raise Refused("forget.not_yours")
        if what == "keep":
            return Tap(post=Post(scope.words("forget.kept")))
        if what != "me" and not self._house.is_admin(scope):
            raise Refused("core.admins_only")
        if not asker:
            return Tap(post=self._question(scope, what, whose))
        self._erasures.begin(
            Erasure(
                at=scope.now,
                chat=None if what == "me" else scope.chat.id,
                person={"me": scope.person.id, "them": whose}.get(what),
                notice=scope.message.id,
                language=scope.words.language,
            )
        )
        return Tap(post=Post(scope.words("forget.erasing")))

    def _question(self, scope: Scope, what: str, whose: int) -> Post:
        words, asker = scope.words, scope.person.id
        person = self._store.people.get(whose) if what == "them" else scope.person
        name = clip(person.name, 60) if person else words("forget.someone")
        buttons = (
            Button(words("forget.confirm"), f"forget:{what}:{whose}:{asker}"),
            Button(words("forget.keep"), f"forget:keep:0:{asker}"),
        )
        text = f"{words(f'forget.{what}_means', name=name)}\n\n{words('forget.for_good')}"
        return Post(text, buttons=(buttons,))

    def next_due(self) -> datetime | None:
        erasure = self._erasures.first()
        return erasure.at if erasure else None

    async def run(self, now: datetime) -> None:
        house, erasure = self._house, self._erasures.first()
        if erasure is None:
            return
        async with self._alone:
            await erase(self._store, house.settings, erasure, now)
        await back_up(house)
        with self._store.atomic():
            self._erasures.delete(erasure.id)
            if notice := self._store.messages.get(erasure.notice):
                house.edit(notice, Post(Words(erasure.language)("forget.done")))
        log.info("Erasure %d is done.", erasure.id)

    async def scrub_again(self, now: datetime) -> None:
        async with self._alone:
            await _scrub(self._store, self._house.settings, now)

    async def watch(self) -> None:
        """`hoshi forget` writes from another process, and chores are looked at only after our own commits."""
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if self._erasures.count():
                for look in self._store.db.on_commit:
                    look()

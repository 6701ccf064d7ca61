"""Posting the week's summary: on Sunday evening, and on /stats."""

import asyncio
import logging
from dataclasses import replace
from datetime import datetime, time, timedelta

from hoshi.core.chats import Chat, Mode, Place
from hoshi.core.errors import Problem
from hoshi.core.posts import File, Post
from hoshi.core.words import Words, clip
from hoshi.house import House
from hoshi.house.features import Scope
from hoshi.stats.chart import draw
from hoshi.stats.labels import Labels
from hoshi.stats.week import DAY, WEEK, Coming, Week, summarise
from hoshi.stats.wording import describe

log = logging.getLogger(__name__)

TIMER = "weekly"
EVENING = time(18)
TOO_LATE = timedelta(days=2)


class Weekly:
    """A group's timer stands for one Sunday, and moves on to the next only together with that one's post."""

    def __init__(self, house: House, coming: Coming, labels: Labels) -> None:
        self._house = house
        self._timers = house.store.timers
        self._coming = coming
        self._labels = labels
        self._easel = asyncio.Lock()

    async def command(self, scope: Scope, argument: str) -> Post:
        """In private it is about the asker's groups, since nothing is gated there."""
        groups = self._house.store.chats.groups_of(scope.person.id) if scope.chat.private else []
        week = await summarise(self._house, groups or [scope.chat], scope.now, self._coming)
        post = await self._illustrated(week, scope.words)
        names = clip(", ".join(group.title for group in groups), 40)
        return replace(post, title=f"{names} · {post.title}") if names else post

    def schedule(self, chat: Chat) -> None:
        if chat.private:
            return
        timer = self._timers.find(kind=TIMER, chat=chat.id)
        # A timer keeps its Sunday, so neither a restart nor a new zone can lose or repeat one.
        horizon = timer.due + WEEK / 2 if timer else self._house.clock.now() + WEEK
        self._timers.start(TIMER, chat.id, self._last_evening(chat, horizon))

    def next_due(self) -> datetime | None:
        return self._timers.next_due(TIMER)

    async def send_due(self, now: datetime) -> None:
        house = self._house
        timer = self._timers.find(kind=TIMER, due=self.next_due())
        if timer is None or timer.chat is None or timer.due > now:
            return
        chat = house.store.chats[timer.chat]
        evening = self._last_evening(chat, now)
        wanted = chat.approved and chat.mode is not Mode.OFF and now - evening < TOO_LATE
        release = house.after_quiet_hours(chat, now)
        if not wanted or release > now:
            with house.store.atomic():
                self._timers.start(TIMER, chat.id, release if wanted else evening + WEEK)
            return
        week = await summarise(house, [chat], evening, self._coming)
        post = None if week.empty else await self._illustrated(week, house.words(chat))
        unsure = await self._labels.waiting([chat], week.start, week.end)
        with house.store.atomic():
            if house.store.chats.get(chat.id) != chat:  # its settings changed meanwhile, so look again
                return
            self._timers.start(TIMER, chat.id, evening + WEEK)
            if post:
                house.post(Place(chat.id), replace(post, silent=True), about="weekly summary")
                self._labels.invite(chat, len(unsure), week.start)

    def _last_evening(self, chat: Chat, moment: datetime) -> datetime:
        """The last Sunday evening up to that moment, in the chat's zone."""
        local = moment.astimezone(self._house.zone(chat))
        evening = datetime.combine(local.date() - DAY * (local.isoweekday() % 7), EVENING, local.tzinfo)
        return evening if evening <= local else evening - WEEK

    async def _illustrated(self, week: Week, words: Words) -> Post:
        post = describe(week, words)
        if not week.messages:
            return post
        try:
            async with self._easel:
                return replace(post, file=File("week.png", await asyncio.to_thread(draw, week, words)))
        except Problem as problem:
            log.warning("%s", problem)
            return post

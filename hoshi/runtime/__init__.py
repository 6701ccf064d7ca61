"""The runtime: it takes a channel's events, and sends each on its way."""

import asyncio
import logging
from collections.abc import Sequence
from random import Random

from hoshi.agent.model import Model
from hoshi.core import events
from hoshi.core.errors import SendError
from hoshi.core.ports import Bench, Incident, Standing, Transcriber
from hoshi.core.words import Words
from hoshi.gate.address import Address
from hoshi.house import House
from hoshi.house.features import Feature
from hoshi.runtime import commands
from hoshi.runtime.access import Access
from hoshi.runtime.backlog import Backlog
from hoshi.runtime.chores import Chores
from hoshi.runtime.controls import Controls
from hoshi.runtime.courier import Courier
from hoshi.runtime.dispatch import Dispatch, parse_command
from hoshi.runtime.feedback import Feedback
from hoshi.runtime.gestures import Gestures, attempt
from hoshi.runtime.history import History
from hoshi.runtime.intake import Intake
from hoshi.runtime.reception import Reception
from hoshi.runtime.tasks import Tasks
from hoshi.runtime.voice import Ears
from hoshi.runtime.work.jobs import Jobs
from hoshi.runtime.workshop import Workshop

log = logging.getLogger(__name__)

_ADMIN_MATTERS = ("mode", "settings", "forget")
_LOOK_UP_SECONDS = 5


class Runtime:
    def __init__(
        self,
        house: House,
        identity: events.Identity,
        bench: Bench,
        features: Sequence[Feature],
        *,
        model: Model | None = None,
        transcriber: Transcriber | None = None,
        workshop: Workshop | None = None,
        random: Random | None = None,
    ) -> None:
        """A `workshop` takes the place of real jobs, for a replay."""
        self.house = house
        self.tasks = Tasks()
        self._store = house.store
        self._backlog = Backlog()
        self._gestures = Gestures(house, self.tasks)
        self._history = History(house, identity)
        self._access = Access(house, identity, self.tasks, self._gestures)
        self._courier = Courier(house, self._backlog, self._access.migrated)
        self._jobs = Jobs(
            house, model, features, bench, self._backlog, self._gestures, self.tasks, random or Random()
        )
        workshop = workshop or self._jobs
        self._feedback = Feedback(house, workshop)
        controls = Controls(house)
        intake = Intake(
            house=house,
            address=Address(house.settings.name, identity.username),
            controls=controls,
            ears=Ears(house, transcriber),
            bench=bench,
            feedback=self._feedback,
            workshop=workshop,
            backlog=self._backlog,
            tasks=self.tasks,
        )
        self._features = [
            *features,
            *commands.features(house, workshop),
            self._jobs.feature(),
            self._feedback.feature(),
            Feature(chores=[self._access.leaving]),
        ]
        self._dispatch = Dispatch(house, self.tasks, self._features)
        self._reception = Reception(
            self._store, self._access, self._history, controls, self._dispatch, intake, workshop
        )
        self.commands = self._dispatch.commands.keys()
        house.on_parcel = self._courier.wake

    def start(self) -> None:
        """Take up whatever the last run left unfinished, and begin the chores."""
        self.house.schedulers += [feature.schedule for feature in self._features if feature.schedule]
        chores = Chores(
            self.house, self.tasks, [chore for feature in self._features for chore in feature.chores]
        )
        self._store.db.on_commit.append(chores.look)
        self._backlog.caught_up.clear()
        with self._store.atomic():
            self._access.approve_configured()
            for chat in self._store.chats.where(approved=True):
                self.house.reschedule(chat)
            self._jobs.resume()
            for message in self._store.messages.undecided():
                self._reception.take_up(self._store.chats[message.chat], message)
        self._courier.resume()
        self.tasks.spawn(attempt(self.house.channel.set_menu, commands.menus()))
        for feature in self._features:
            if feature.serve:
                self.tasks.spawn(feature.serve())

    async def close(self, grace_seconds: float = 5) -> None:
        """Jobs are cut off where they stand, and go on after the next start."""
        await self.tasks.close()
        await self._courier.close(grace_seconds)

    # The `Listener` port

    async def prepare(self, event: events.Event) -> None:
        try:
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                if isinstance(event, events.Added):
                    await self._access.check_hearing()
                elif isinstance(event, events.Said | events.Pressed) and event.room.private:
                    await self._access.check_membership(event.sender)
                elif isinstance(event, events.Said | events.Pressed):
                    await self._check_rank(event)
        except (SendError, TimeoutError):
            log.warning("A look-up at Telegram failed. Going by what was last known.")

    def receive(self, event: events.Event) -> None:
        match event:
            case events.Said():
                self._reception.said(event)
            case events.Pressed():
                self._pressed(event)
            case events.Reacted():
                chat = self._access.chat_for(event.room, event.sender)
                if chat and (message := self._history.find(chat, event.room.address, event.ref)):
                    self._feedback.reacted(message, event.emoji, event.sender.id)
            case events.Added():
                self._access.added(event)
            case events.Removed():
                self._access.removed(event)
            case events.Membership():
                self._access.membership(event)
            case events.Migrated():
                self._access.migrated(event.old, event.new)

    def caught_up(self) -> None:
        self._backlog.caught_up.set()

    def incident(self, incident: Incident, *, active: bool) -> None:
        if incident is not Incident.DISK_FULL:
            self.house.incident(incident, active=active)
        elif active and (owner := self.house.owner):  # the outbox is on that disk too
            person = self._store.people.get(owner)
            words = Words((person and person.language) or "en")
            self.tasks.spawn(self._gestures.say(owner, words("incidents.disk_full")))

    def _pressed(self, press: events.Pressed) -> None:
        chat = self._access.chat_for(press.room, press.sender)
        if chat is None:
            answer = self.house.channel.answer_press
            self._store.after_commit(lambda: self.tasks.spawn(attempt(answer, press.press_id, "")))
            return
        person = self._access.meet(chat, press.sender)
        self._dispatch.press(self.house.scope(self._history.holding(chat, press), person), press)

    async def _check_rank(self, event: events.Said | events.Pressed) -> None:
        """Looked up beforehand, so that the command itself takes effect before the next message."""
        if isinstance(event, events.Pressed):
            matter = event.action.partition(":")[0]
        else:
            matter = parse_command(event.text).name
        chat = self._store.chats.at(event.room.address) if matter in _ADMIN_MATTERS else None
        if chat and chat.approved and (matter != "mode" or chat.mode_for_admins):
            self.house.admins.discard((chat.id, event.sender.id))
            if await self.house.channel.standing(chat.address, event.sender.id) is Standing.ADMIN:
                self.house.admins.add((chat.id, event.sender.id))

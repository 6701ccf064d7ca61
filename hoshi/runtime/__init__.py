"""The runtime: it takes a channel's events, and sends each on its way."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from hoshi.agent.lines import quoted
from hoshi.agent.model import Model
from hoshi.core import events
from hoshi.core.chats import Chat, Message, Mode, Role
from hoshi.core.errors import SendError
from hoshi.core.ports import Bench, Incident, Standing, Transcriber
from hoshi.core.words import Words
from hoshi.core.work import Fate, Request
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
from hoshi.runtime.tasks import Tasks
from hoshi.runtime.voice import Ears, is_spoken
from hoshi.runtime.work.jobs import Jobs
from hoshi.runtime.workshop import Workshop
from prompts import say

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
        self._workshop = workshop or self._jobs
        self._feedback = Feedback(house, self._workshop)
        self._controls = Controls(house)
        self._intake = Intake(
            house=house,
            address=Address(house.settings.name, identity.username),
            controls=self._controls,
            ears=Ears(house, transcriber),
            bench=bench,
            feedback=self._feedback,
            workshop=self._workshop,
            backlog=self._backlog,
            tasks=self.tasks,
        )
        self._features = [
            *features,
            *commands.features(house, self._workshop),
            self._jobs.feature(),
            self._feedback.feature(),
            Feature(chores=[self._access.leaving]),
        ]
        self._dispatch = Dispatch(house, self.tasks, self._features)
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
                self._take_up(self._store.chats[message.chat], message)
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
        if not isinstance(event, events.Said | events.Pressed):
            return
        try:
            async with asyncio.timeout(_LOOK_UP_SECONDS):
                if event.room.private:
                    await self._access.check_membership(event.sender)
                else:
                    await self._check_rank(event)
        except (SendError, TimeoutError):
            log.warning("Could not look up a member.")

    def receive(self, event: events.Event) -> None:
        match event:
            case events.Said():
                self._said(event)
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

    # Messages and presses

    def _said(self, said: events.Said) -> None:
        chat = self._access.chat_for(said.room, said.sender)
        if chat is None:
            self._access.at_the_door(said)
            return
        command = self._is_command(chat, said)
        if chat.mode is Mode.OFF and not command:
            return
        known = self._history.find(chat, said.room.address, said.ref)
        if said.edited and known:
            self._edited(chat, known, said)
        elif not said.edited and not known:
            own_words = parse_command(said.text).argument if command else said.text
            self._access.meet(chat, said.sender, own_words if said.forwarded_from is None else "")
            self._take_up(chat, self._history.keep(chat, said, command=command))

    def _take_up(self, chat: Chat, message: Message) -> None:
        if message.role is not Role.COMMAND:
            self._intake.hear(chat, message)
        elif self._controls.floods(message):
            self._store.messages.update(message, pending=False, text="")
        else:
            self._dispatch.command(message)

    def _is_command(self, chat: Chat, said: events.Said) -> bool:
        command = parse_command(said.text)
        if not command.name or said.forwarded_from is not None or said.sender.is_bot:
            return False
        return command.name in self.commands or command.names_the_bot or chat.private

    def _edited(self, chat: Chat, before: Message, said: events.Said) -> None:
        messages = self._store.messages
        if said.text == before.text or is_spoken(before):
            return
        if before.role is Role.COMMAND or self._is_command(chat, said):
            if before.role is Role.COMMAND and self._dispatch.reruns_on_edit(said.text):
                self._dispatch.command(replace(before, text=said.text))
            return
        message = messages.update(before, text=said.text)
        requests = self._store.requests.where(message=message.id)
        if requests and requests[-1].fate is Fate.WAITING:
            return  # it has not been read yet
        if not self._store.requests.was_heard(message.id):
            self._intake.hear(chat, messages.update(message, at=said.at, pending=True))
        elif self._controls.objection(chat, replace(message, album=None)) is None:
            note = say("turn.edited", before=quoted(before.text))
            fresh = Request(
                chat=chat.id, topic=message.topic, message=message.id, at=said.at, due=said.at, note=note
            )
            last = requests[-1]
            self._workshop.admit(
                replace(fresh, turn=last.turn, direct=last.direct, steers=last.fate is Fate.IN_HAND)
            )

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

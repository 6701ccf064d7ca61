"""A message's way through the gate, top to bottom: controls, the direct path, the judge, the signals."""

import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Any

from hoshi.core.chats import Chat, MediaKind, Message, Mode, Role
from hoshi.core.decisions import DIRECT, Action, Decision, Reason, Ruling, Scene
from hoshi.core.ports import Bench
from hoshi.core.posts import Post
from hoshi.core.work import Request, TurnKind, Wait
from hoshi.gate import decide
from hoshi.gate.address import Address, Cue
from hoshi.gate.permit import LET_PEOPLE_GO_FIRST
from hoshi.gate.signals import VOLUNTEER_MEMORY, awaits_answer, follows_hoshi, read_room, weigh
from hoshi.house import House
from hoshi.house.scenes import scene_of
from hoshi.runtime import gestures
from hoshi.runtime.backlog import LATE_AFTER, Backlog
from hoshi.runtime.controls import Controls
from hoshi.runtime.feedback import HUSH, Feedback
from hoshi.runtime.tasks import Tasks, commit
from hoshi.runtime.voice import Ears, is_spoken, is_unheard
from hoshi.runtime.workshop import Workshop
from prompts import say

log = logging.getLogger(__name__)

REACTION_COOLDOWN = timedelta(minutes=30)
_UNASKED = {Reason.FAILED_OPEN: TurnKind.FAILED_OPEN, Reason.OPEN_QUESTION: TurnKind.VOLUNTEERED}


@dataclass
class Intake:
    """Every plain method runs inside a transaction. A message is `pending` until its decision is logged."""

    house: House
    address: Address
    controls: Controls
    ears: Ears
    bench: Bench
    feedback: Feedback
    workshop: Workshop
    backlog: Backlog
    tasks: Tasks

    def hear(self, chat: Chat, message: Message) -> None:
        if self._is_late(message):
            self.backlog.caught_up.clear()
        if self.controls.floods(message):
            self._settle(message, Reason.RATE_LIMIT)
        elif self.ears.can_hear(message):
            self._await(message, partial(self._transcribe, chat, message))
        else:
            self._route(chat, message)

    async def _transcribe(self, chat: Chat, message: Message) -> None:
        text = await self.ears.listen(message)
        store = self.house.store
        await commit(
            store, lambda: self._route(store.chats[chat.id], store.messages.update(message, text=text))
        )

    def _route(self, chat: Chat, message: Message) -> None:
        if objection := self.controls.objection(chat, message):
            self._settle(message, objection)
        elif reason := self._why_direct(chat, message):
            self._direct_path(message, reason)
        else:
            self._judged_path(chat, message)

    # The direct path

    def _why_direct(self, chat: Chat, message: Message) -> Reason | None:
        if chat.private:
            return Reason.PRIVATE
        if message.forwarded_from is not None:  # someone else's words address nobody here
            return None
        if self.address.mentioned(message.text):
            return Reason.MENTION
        replied_to = self.house.store.messages.get(message.reply_to)
        if replied_to and replied_to.role is Role.HOSHI:
            return Reason.REPLY
        return Reason.NAME if self.address.addressed(message.text, spoken=is_spoken(message)) else None

    def _direct_path(self, message: Message, reason: Reason) -> None:
        job = self.workshop.busy(message.place)
        action = Action.STEER if job and job.concerns(message) else Action.NEW_TURN
        decision = decide.by_rule(message, self.house.clock.now(), action, reason, job.title if job else None)
        if self._cue(message) is Cue.SUMMON and (missed := self.feedback.missed(message)):
            self._log(message, replace(decision, reason=Reason.SUMMONED))
            note = say("turn.summoned", id=message.id)
            self.workshop.admit(replace(self._request(missed, decision), wait=None, note=note))
        elif obeyed := self._obey(message, direct=True):
            self._settle(message, obeyed)
        elif is_unheard(message):
            self._log(message, decision)
            self.house.reply(message, Post(self.ears.excuse(message, self.house.scope(message).words)))
        else:
            self.feedback.engaged(message.reply_to)
            self._admit(message, decision)

    # The judged path

    def _judged_path(self, chat: Chat, message: Message) -> None:
        job = self.workshop.busy(message.place)
        scene = scene_of(self.house, message, job.title if job else None)
        hushed = chat.hushed(self.house.clock.now())
        # A hush ends the wait for answers to earlier questions, but not to those asked since.
        since = chat.hushed_until - HUSH if hushed and chat.hushed_until else None
        attentive = bool(job) or awaits_answer(scene, since)
        is_file = message.media and message.media.kind in (MediaKind.PHOTO, MediaKind.DOCUMENT)
        if follows_hoshi(scene) and (obeyed := self._obey(message, direct=False)):
            self._settle(message, obeyed)
        elif hushed and not attentive:
            self._settle(message, Reason.HUSHED)
        elif not message.text and not (attentive and is_file):
            self._settle(message, Reason.NO_TEXT)
        elif chat.mode is Mode.QUIET and not (attentive or self.address.named(message.text)):
            self._settle(message, Reason.QUIET_MODE)
        else:
            self._await(message, partial(self._judge, scene))

    async def _judge(self, scene: Scene) -> None:
        ruling = await self.bench.rule(scene)
        # Judged side by side, but applied in order: a correction must find its job already begun.
        await self.backlog.turn_of(scene.message)
        # If a power cut takes the decision, the message is still pending, and is judged again.
        await commit(self.house.store, partial(self._apply, scene, ruling), synced=False)

    def _apply(self, scene: Scene, ruling: Ruling) -> None:
        message, store = scene.message, self.house.store
        if not store.messages.count(id=message.id, text=message.text, pending=True):  # edited, or forgotten
            self.backlog.decided(message)
            return
        chat = store.chats[message.chat]
        decision = self._weigh(chat, scene, ruling)
        asked = decision.reason in (Reason.FOR_HOSHI, Reason.SAME_PLAN)
        if objection := self.controls.objection(chat, message):
            self._settle(message, objection)
        elif asked and (obeyed := self._obey(message, direct=False)):
            self._settle(message, obeyed)
        elif decision.action is Action.IGNORE:
            self._log(message, decision)
            if decision.reason is Reason.GOOD_NEWS:
                self.house.react(message, gestures.THANKED if follows_hoshi(scene) else gestures.CHEERS)
        else:
            if asked and follows_hoshi(scene):
                self.feedback.engaged(scene.earlier[-1].id)
            self._admit(message, decision)

    def _weigh(self, chat: Chat, scene: Scene, ruling: Ruling) -> Decision:
        message, now = scene.message, self.house.clock.now()
        job = self.workshop.busy(message.place)
        if ruling.answers is None:
            return decide.failed_open(message, now, ruling, job)
        store = self.house.store
        volunteered = store.requests.volunteered(chat.id, now - VOLUNTEER_MEMORY)
        lately = store.decisions.unasked(chat.id, now - REACTION_COOLDOWN)
        just_reacted = any(decision.reason is Reason.GOOD_NEWS for decision in lately)
        may_volunteer = (
            chat.mode is Mode.NORMAL
            and not (chat.hushed(now) or self._is_late(message) or message.forwarded_from is not None)
            and self.house.after_quiet_hours(chat, now) == now
        )
        weighing = weigh(ruling.answers, read_room(scene, volunteered), chat.multipliers)
        may_react = may_volunteer and not just_reacted
        return decide.by_judge(
            message, now, ruling, weighing, job, may_volunteer=may_volunteer, may_react=may_react
        )

    # The outcome

    def _admit(self, message: Message, decision: Decision) -> None:
        self._log(message, decision)
        self.workshop.admit(self._request(message, decision))

    def _request(self, message: Message, decision: Decision) -> Request:
        turn = _UNASKED.get(decision.reason, TurnKind.ASKED)
        return Request(
            chat=message.chat,
            topic=message.topic,
            message=message.id,
            at=message.at,
            due=decision.at + LET_PEOPLE_GO_FIRST if turn is TurnKind.VOLUNTEERED else decision.at,
            turn=turn,
            direct=decision.reason in DIRECT,
            steers=decision.action is Action.STEER,
            wait=Wait.BACKLOG if self._is_late(message) else None,
        )

    def _settle(self, message: Message, reason: Reason) -> None:
        """A rule has dealt with it, and the model is not asked."""
        action = Action.STEER if reason in (Reason.STOP, Reason.PROGRESS) else Action.IGNORE
        self._log(message, decide.by_rule(message, self.house.clock.now(), action, reason, None))

    def _log(self, message: Message, decision: Decision) -> None:
        self.house.store.decisions.log(decision)
        self.house.store.after_commit(partial(self.backlog.decided, message))
        log.info("Message %d: %s (%s)", message.id, decision.action, decision.reason)

    def _await(self, message: Message, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Leave the message pending, and finish it off the receiving path."""

        async def finish() -> None:
            try:
                await work()
            except Exception:
                self.backlog.decided(message)  # nothing may wait for a verdict that will not come
                raise

        def begin() -> None:
            self.backlog.expect(message)
            self.tasks.spawn(finish())

        self.house.store.after_commit(begin)

    def _cue(self, message: Message) -> Cue | None:
        own_words = message.role is Role.PERSON and message.forwarded_from is None and not message.album
        return self.address.cue(message.text) if own_words else None

    def _obey(self, message: Message, *, direct: bool) -> Reason | None:
        cue = self._cue(message)
        if cue is None:
            return None
        return self.feedback.obey(cue, message, direct=direct, named=self.address.named(message.text))

    def _is_late(self, message: Message) -> bool:
        return self.house.clock.now() - message.at > LATE_AFTER

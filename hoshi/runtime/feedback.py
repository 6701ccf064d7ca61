"""What the family tells Hoshi about its own conduct, and learning from it."""

from datetime import datetime, time, timedelta

from hoshi.core.chats import Chat, Message, Role
from hoshi.core.decisions import SCENE_LENGTH, Action, Decision, Outcome, Reason
from hoshi.core.posts import Post
from hoshi.gate.address import Cue
from hoshi.gate.tuning import RECENT, tune
from hoshi.house import House
from hoshi.house.features import Chore, Feature
from hoshi.house.receipts import checklist
from hoshi.runtime import gestures
from hoshi.runtime.workshop import Workshop

HUSH = timedelta(hours=2)
_STILL_IN_MIND = timedelta(minutes=15)
_JUST_NOW = timedelta(minutes=2)
_TUNING_TIME = time(4)
_PRAISE = frozenset("👍❤🔥🥰👏🎉🤩🙏👌😍💯")
# Those that Hoshi passed over by its own choice. Calling it to any other is no miss of the judge's.
_PASSED_OVER = frozenset(
    {Reason.CHATTER, Reason.ANSWERED, Reason.INTRUDES, Reason.HELD_BACK, Reason.GOOD_NEWS}
)
_OBEYED = frozenset({Reason.STOP, Reason.HUSH, Reason.PROGRESS, Reason.FEEDBACK})


class Feedback:
    def __init__(self, house: House, workshop: Workshop) -> None:
        self._house = house
        self._store = house.store
        self._workshop = workshop

    def obey(self, cue: Cue, message: Message, *, direct: bool, named: bool) -> Reason | None:
        """Act on a cue, and say which it was. None leaves the message to go on as any other."""
        if not direct and (cue is Cue.STOP or message.reply_to):  # it may be meant for a person
            return None
        if cue is Cue.STOP and self._workshop.stop(message):
            return Reason.STOP
        if cue in (Cue.STOP, Cue.HUSH) and (named or not self._may_mean_something_else(message)):
            self._house.react(message, gestures.HUSHED, or_say=self._hush(message))
            return Reason.HUSH
        if cue is Cue.PROGRESS and (job := self._workshop.busy(message.place)) and job.steps:
            self._house.reply(message, Post(checklist(job.steps)))
            return Reason.PROGRESS
        if cue is Cue.NOT_YOU and self._interrupted(self._meant_by(message), message.sender):
            self._house.react(message, gestures.HUSHED)
            return Reason.FEEDBACK
        return None

    def _hush(self, message: Message) -> str:
        """Answer only direct messages for a while. Returns the words that say so."""
        until = message.at + HUSH
        self._store.chats.set(message.chat, hushed_until=until)
        if decision := self._behind(self._meant_by(message)):
            self._record(decision, Outcome.HUSHED)
        scope = self._house.scope(message)
        return scope.words("gate.hushed", time=scope.words.time(until.astimezone(scope.zone)))

    def missed(self, summons: Message) -> Message | None:
        """The ignored message that a bare "Hoshi?" points to."""
        message = self._store.messages.get(summons.reply_to) or self._hanging(summons)
        if message is None or message.role is not Role.PERSON or self._store.requests.was_heard(message.id):
            return None
        decision = self._store.decisions.get(message.id)
        if decision and decision.reason in _PASSED_OVER:
            self._record(decision, Outcome.MISSED)
        return None if decision and decision.reason in _OBEYED else message

    def engaged(self, own_message: int | None) -> None:
        decision = self._behind(self._store.messages.get(own_message))
        if decision and decision.reason is Reason.OPEN_QUESTION and decision.outcome is None:
            self._record(decision, Outcome.ENGAGED)

    def reacted(self, message: Message, emoji: str, person: int) -> None:
        if emoji == "👎":
            self._interrupted(message, person)
        elif emoji in _PRAISE:
            self.engaged(message.id)

    def feature(self) -> Feature:
        timers = self._store.timers
        return Feature(chores=[Chore(lambda: timers.next_due("tuning"), self._tune)], schedule=self._schedule)

    def _hanging(self, summons: Message) -> Message | None:
        """The caller's own last message, or else one that has only just gone by."""
        if "?" not in summons.text:  # a bare name opens a request that is still being typed
            return None
        recent = self._store.messages.before(summons, SCENE_LENGTH)
        own = [m for m in recent if m.sender == summons.sender and summons.at - m.at < _STILL_IN_MIND]
        just_now = [m for m in recent if summons.at - m.at < _JUST_NOW]
        return next(reversed(own or just_now), None)

    def _meant_by(self, message: Message) -> Message | None:
        if replied_to := self._store.messages.get(message.reply_to):
            return replied_to
        recent = reversed(self._store.messages.before(message, SCENE_LENGTH))
        return next((m for m in recent if m.role is Role.HOSHI and message.at - m.at < _STILL_IN_MIND), None)

    def _behind(self, own: Message | None) -> Decision | None:
        """The decision that led to one of Hoshi's messages."""
        decision = self._store.decisions.get(own.reply_to) if own and own.role is Role.HOSHI else None
        return (
            decision
            if decision and decision.action is not Action.IGNORE and decision.reason not in _OBEYED
            else None
        )

    def _may_mean_something_else(self, message: Message) -> bool:
        """ "Stop" under a reminder is about the reminder, and "quiet" may answer Hoshi's own question."""
        own = self._meant_by(message)
        decision = self._behind(own)
        if own is None or (decision and decision.reason is Reason.OPEN_QUESTION):
            return False
        return bool(own.about) or own.text.rstrip().endswith("?")

    def _interrupted(self, own: Message | None, person: int) -> bool:
        decision = self._behind(own)
        if own is None or decision is None:
            return False
        if not decision.judge and self._store.messages[decision.id].sender != person:
            return False  # what someone asked for by name is theirs to dismiss
        self._record(decision, Outcome.CORRECTED)
        # A message that confirms a change stays: without it, the change would be hidden and its Undo gone.
        if not own.about:
            self._house.remove(own)
        return True

    def _record(self, decision: Decision, outcome: Outcome) -> None:
        if decision.judge:  # a direct message was no judgment of Hoshi's
            self._store.decisions.update(decision, outcome=outcome)

    def _schedule(self, chat: Chat) -> None:
        if not chat.private and not self._store.timers.count(kind="tuning", chat=chat.id):
            local = self._house.clock.now().astimezone(self._house.zone(chat))
            tomorrow = datetime.combine(local.date() + timedelta(days=1), _TUNING_TIME, local.tzinfo)
            self._store.timers.start("tuning", chat.id, tomorrow)

    def _tune(self, now: datetime) -> None:
        timer = self._store.timers.take("tuning", now)
        if timer is None or timer.chat is None:
            return
        chat = self._store.chats[timer.chat]
        decisions = self._store.decisions
        for decision in decisions.unasked(chat.id, now - RECENT):
            settled = decision.outcome is None and now - decision.at > _STILL_IN_MIND
            if settled and self._store.requests.was_heard(decision.id):
                self._record(decision, Outcome.IGNORED)
        outcomes = decisions.with_outcomes(chat.id, now - RECENT)
        # A night with nothing new would only count the same evidence again.
        if chat.tuning and outcomes and timer.due - outcomes[-1].at < timedelta(days=1):
            self._store.chats.update(chat, multipliers=tune(chat.multipliers, outcomes))
        self._schedule(chat)

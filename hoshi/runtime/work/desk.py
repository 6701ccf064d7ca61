"""One job's stored state: the requests in its hands, and the ways in which it can end.

Nothing is kept only in memory, so a job can be taken up again from its rows at any point.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from hoshi.agent.lines import quoted
from hoshi.core.chats import Message
from hoshi.core.posts import Post
from hoshi.core.words import clip
from hoshi.core.work import Fate, Job, Note, Receipt, Request, TurnKind
from hoshi.house import House
from hoshi.house.features import Scope
from hoshi.house.receipts import checklist, post_with_receipts, visible
from hoshi.runtime import gestures
from hoshi.runtime.gestures import Gestures
from prompts import say

_RETRY_AFTER = timedelta(seconds=30)
_FRESH_FOR = timedelta(minutes=5)
_LASTING = ("no_key", "budget_spent")  # every request is told these, and none is parked
_MARKS = {Fate.HANDED_OFF: gestures.HANDED_OFF, Fate.NOTED: gestures.NOTED}


def gist(message: Message) -> str:
    return clip(message.text, 200) or (str(message.media.kind) if message.media else "…")


class Desk:
    """The caller holds the transaction."""

    def __init__(self, house: House, marks: Gestures, job: Job) -> None:
        self.house = house
        self.job = job
        self._store = house.store
        self._marks = marks

    def change(self, **changes: object) -> None:
        self.job = self._store.jobs.update(self.job, **changes)

    def refresh(self) -> None:
        """After a transaction has been rolled back."""
        self.job = self._store.jobs[self.job.id]

    def scope(self) -> Scope:
        """Its message is dated to the latest request, from which "in ten minutes" counts.

        For a notebook item that is now, and not last week.
        """
        message, in_hand = self._store.messages[self.job.message], self.in_hand()
        latest = [request for request in in_hand if request.wait is None][-1:] or in_hand[:1]
        at = latest[0].at if latest else self.house.clock.now()
        return self.house.scope(replace(message, at=at))

    # Requests

    def in_hand(self) -> list[Request]:
        return [request for request in self._open() if request.job == self.job.id]

    def waiting(self) -> list[Request]:
        """Those that could join it now. Volunteering never joins a job, and nothing joins a volunteer."""
        if self.job.brief or self.job.answered or self.job.turn is TurnKind.VOLUNTEERED:
            return []
        now = self.house.clock.now()
        waiting = (request for request in self._open() if request.fate is Fate.WAITING)
        return [
            request for request in waiting if request.due <= now and request.turn is not TurnKind.VOLUNTEERED
        ]

    def take(self, request: Request, *, steers: bool) -> None:
        self._store.requests.update(request, fate=Fate.IN_HAND, job=self.job.id, steers=steers)
        if steers and request.turn is TurnKind.ASKED and self.job.turn is TurnKind.FAILED_OPEN:
            self.change(turn=TurnKind.ASKED, message=request.message)

    def settle(self, request: Request, fate: Fate) -> None:
        self._store.requests.update(request, fate=fate, marked=False)
        message = self._store.messages[request.message]
        if fate in _MARKS and request.turn is TurnKind.ASKED:
            # It may be the only sign that the message was heard, so it goes by the outbox and has words too.
            said = self.house.scope(message).words(f"work.{fate}") if request.direct else ""
            self.house.react(message, _MARKS[fate], or_say=said)
        elif request.marked:
            self._marks.mark(message, None)

    def add_receipts(self, receipts: Iterable[Receipt]) -> None:
        self.change(receipts=(*self.job.receipts, *receipts))

    # Endings

    def answer(self, markdown: str, *, aside: str = "") -> None:
        """Send the answer, if there is one, and let go of every request."""
        scope, in_hand = self.scope(), self.in_hand()
        own = [request for request in in_hand if request.steers]
        volunteered = self.job.turn is TurnKind.VOLUNTEERED
        permit = own[0].id if own and volunteered else None  # a change of mode has taken it out of hand
        spoke = bool(markdown or aside or visible(self.job.receipts)) and bool(permit or not volunteered)
        if spoke:
            post_with_receipts(
                self.house, scope, Post(aside, markdown=markdown), self.job.receipts, permit=permit
            )
        elif self.job.brief:
            self.house.reply(scope.message, Post(scope.words("work.task_done")))
        for request in own:
            self.settle(request, Fate.ANSWERED if spoke or request.direct else Fate.LEFT_ALONE)
        if not spoke and (direct := [request for request in own if request.direct]):
            last = self._store.messages[direct[-1].message]
            self.house.react(last, gestures.HEARD, or_say=scope.words("work.heard"))
        # Each separate question gets its own answer, so one that is still open gets its own turn.
        for request in in_hand:
            if not request.steers:
                self._put_back(request, say("turn.seen_before"))
        if self.job.steps and (steps_post := self._store.messages.get(self.job.steps_post)):
            self.house.edit(steps_post, Post(checklist(self.job.steps) + "\n" + scope.words("work.finished")))
        self.change(receipts=(), steps=(), answered=True)

    def fail(self, reason: str) -> None:
        """Each person who asked gets one line. What nobody asked for ends in silence."""
        scope = self.scope()
        asked = self.job.turn is TurnKind.ASKED and not self.job.answered
        done = [receipt for receipt in self.job.receipts if receipt.is_change]
        # A job that wrote something was wanted, whatever the gate made of it.
        told = asked or bool(visible(done) or (done and not self.job.answered))
        if told:
            lines = (reason, "already_done") if visible(done) else (reason,)
            text = "\n".join(scope.words(f"work.{line}") for line in lines)
            post_with_receipts(self.house, scope, Post(text), done)
        for request in (*self.in_hand(), *self.waiting()):
            leads = request.message == self.job.message and request.fate is Fate.IN_HAND
            if request.turn is not TurnKind.ASKED:
                self._retry_or_leave(request, done, retry=reason == "model_down" and not (told and leads))
            elif not asked:  # it only happened to be behind something that nobody asked for
                self._put_back(request)
            elif leads:
                self.settle(request, Fate.FAILED)
                if request.from_notebook:  # nobody is there to ask again
                    self._store.notebook.add(_parked(request, self._store.messages[request.message]))
            else:
                self._disappoint(request, reason)

    def abandon(self) -> list[Request]:
        """For a stop. Returns the requests that were separate from the job, and so are still owed."""
        owed = []
        for request in self.in_hand():
            if request.message == self.job.message or (request.steers and request.wait is None):
                self.settle(request, Fate.STOPPED if request.turn is TurnKind.ASKED else Fate.LEFT_ALONE)
            else:
                owed.append(request)
        return owed

    def close(self, *, finished: bool = True) -> None:
        """Notebook items that waited on its result come back now, or are parked if there is none."""
        if self.job.brief:
            for note in self._store.notebook.where(chat=self.job.chat, after_job=self.job.id):
                due = self.house.clock.now() if finished else None
                self._store.notebook.update(note, after_job=None, due=due, parked=not finished)
        self._store.jobs.delete(self.job.id)

    def _disappoint(self, request: Request, reason: str) -> None:
        message = self._store.messages[request.message]
        if reason in _LASTING:
            self.settle(request, Fate.FAILED)
        else:
            park_request(self.house, self._marks, request)
        line = f"work.{reason}" if reason in _LASTING else "work.parked_one"
        self.house.reply(message, Post(self.house.scope(message).words(line)))

    def _retry_or_leave(self, request: Request, done: list[Receipt], *, retry: bool) -> None:
        due = self.house.clock.now() + _RETRY_AFTER
        if not (retry and request.turn is TurnKind.FAILED_OPEN and due - request.at < _FRESH_FOR):
            self.settle(request, Fate.LEFT_ALONE)
        elif done and request.fate is Fate.IN_HAND:  # some of it may have been done for this one
            changes = (quoted(receipt.text) for receipt in visible(done))
            self._put_back(
                replace(request, due=due), say("turn.seen_before"), say("turn.done_so_far"), *changes
            )
        else:
            self._put_back(replace(request, due=due))

    def _put_back(self, request: Request, *notes: str) -> None:
        """It gets a turn of its own."""
        note = " ".join((request.note, *notes)).strip()
        self._store.requests.update(request, fate=Fate.WAITING, job=None, due=request.due, note=note)

    def _open(self) -> list[Request]:
        return self._store.requests.open(self.job.place)


def park_request(house: House, marks: Gestures, request: Request) -> Note:
    """Put a request in the notebook, where it stays until a person asks for it."""
    message = house.store.messages[request.message]
    house.store.requests.update(request, fate=Fate.NOTED, marked=False)
    marks.mark(message, gestures.NOTED)
    return house.store.notebook.add(_parked(request, message))


def _parked(request: Request, message: Message) -> Note:
    text = request.from_notebook or gist(message)
    return Note(chat=request.chat, topic=request.topic, message=message.id, text=text, parked=True)

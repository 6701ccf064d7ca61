"""Starting, supervising and stopping jobs. A conversation has one main job at a time."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from random import Random

from hoshi.agent.model import Model, ModelError
from hoshi.core.chats import Chat, Message, Mode, Place
from hoshi.core.errors import StoreError
from hoshi.core.ports import Bench, Incident
from hoshi.core.posts import Post
from hoshi.core.work import Fate, InHand, Job, Request, TurnKind, Wait
from hoshi.house import House, receipts, toolbox
from hoshi.house.features import Chore, Feature, Tool
from hoshi.runtime import gestures
from hoshi.runtime.backlog import Backlog
from hoshi.runtime.gestures import Gestures
from hoshi.runtime.permits import has_permit
from hoshi.runtime.tasks import STORE_RETRY_SECONDS, Tasks, commit
from hoshi.runtime.work import offers
from hoshi.runtime.work.briefing import Briefing
from hoshi.runtime.work.desk import Desk, gist, park_request
from hoshi.runtime.work.pace import moment_has_passed, paced
from hoshi.runtime.work.roads import Roads
from hoshi.runtime.work.turn import Turn, Unable

log = logging.getLogger(__name__)

JOB_SECONDS, BACKGROUND_SECONDS = 180, 600
BACKGROUND_AT_ONCE = 3
_ALBUM_SECONDS = 1.2
_MOST_RESTARTS = 8  # a job that brings the process down must not do so for ever


@dataclass
class Jobs:
    house: House
    model: Model | None
    features: Sequence[Feature]
    bench: Bench
    backlog: Backlog
    marks: Gestures
    tasks: Tasks
    random: Random

    def __post_init__(self) -> None:
        self._store = self.house.store
        self._running: dict[int, asyncio.Task[None]] = {}
        self._background_seats = asyncio.Semaphore(BACKGROUND_AT_ONCE)
        self._caught_by_stop: set[int] = set()  # messages that were still being judged

    def feature(self) -> Feature:
        return Feature(
            buttons={
                "undo": partial(receipts.undo, self.house),
                "offer": partial(offers.accept, self.house, self._tools),
            },
            chores=[Chore(self._next_due, self._start_due)],
        )

    def resume(self) -> None:
        for job in self._store.jobs.where():
            self._launch(self._store.jobs.update(job, restarts=job.restarts + 1))

    # The `Workshop` port

    def busy(self, place: Place) -> InHand | None:
        job = self._store.jobs.main(place)
        if job is None or job.answered or job.turn is TurnKind.VOLUNTEERED:
            return None
        asked = self._store.messages[job.message]
        own = (request.message for request in self._desk(job).in_hand() if request.steers)
        branch = frozenset(filter(None, (asked.id, asked.reply_to, job.steps_post, *own)))
        return InHand(job.title, asked.sender, branch, job.steps)

    def admit(self, request: Request) -> None:
        requests, job = self._store.requests, self._store.jobs.main(request.place)
        if request.message in self._caught_by_stop and not request.direct:
            self._caught_by_stop.discard(request.message)
            self._set_aside(requests.add(request))
            return
        if job and job.turn is TurnKind.VOLUNTEERED and request.turn is not TurnKind.VOLUNTEERED:
            self._desk(job).abandon()
            self._cancel(job)
            job = None
        if job is None:
            request = requests.add(paced(self.house, request, self.random))
        else:
            request = requests.add(
                replace(request, marked=request.turn is TurnKind.ASKED and not request.wait)
            )
        if request.marked:
            self.marks.mark(self._store.messages[request.message], gestures.RECEIVED)
        elif request.fate is Fate.LEFT_ALONE and request.direct:  # read, and not replied to
            self.house.react(self._store.messages[request.message], gestures.HEARD)
        if job is None:
            self._start(request.place)

    def stop(self, message: Message) -> bool:
        """The main jobs first. Background ones only if nothing else is under way."""
        jobs = [
            job for job in self._store.jobs.where(chat=message.chat) if job.turn is not TurnKind.VOLUNTEERED
        ]
        stopped = [job for job in jobs if not job.brief] or jobs
        waiting = [r for r in self._store.requests.open_in(message.chat) if r.fate is Fate.WAITING]
        if not stopped and all(request.turn is not TurnKind.ASKED for request in waiting):
            return False
        self._caught_by_stop |= self.backlog.undecided_in(message.chat)
        owed = [request for job in stopped for request in self._desk(job).abandon()]
        for job in stopped:
            self._cancel(job)
        parked = [text for request in (*owed, *waiting) if (text := self._set_aside(request))]
        done = [receipt for job in stopped for receipt in job.receipts if receipt.is_change]
        scope = self.house.scope(message)
        lines = [scope.words("work.stopped")]
        if parked:
            lines.append(scope.words("work.parked", items="\n".join(f"• {text}" for text in parked)))
        if len(stopped) < len(jobs):
            lines.append(scope.words("work.tasks_go_on"))
        lines.append(scope.words("work.already_done" if receipts.visible(done) else "work.nothing_done"))
        receipts.post_with_receipts(self.house, scope, Post("\n".join(lines)), done)
        return True

    # Starting

    def _next_due(self) -> datetime | None:
        request = self._store.requests.first_startable()
        return request.due if request else None

    def _start_due(self, now: datetime) -> None:
        if request := self._store.requests.first_startable():
            self._start(request.place)

    def _start(self, place: Place) -> None:
        """Give the conversation's next request a job, in the caller's transaction: Hoshi is busy at once."""
        now = self.house.clock.now()
        due = [r for r in self._store.requests.open(place) if r.fate is Fate.WAITING and r.due <= now]
        if not due:
            return
        request = min(due, key=lambda request: request.turn is TurnKind.VOLUNTEERED)
        message = self._store.messages[request.message]
        chat = self._store.chats[place.chat]
        silenced = not chat.approved or (chat.mode is Mode.OFF and not request.from_notebook)
        if silenced or (request.turn is TurnKind.VOLUNTEERED and not has_permit(self.house, request.id)):
            self._set_aside(request)
            return
        job = Job(
            chat=place.chat, topic=place.topic, message=message.id, title=gist(message), turn=request.turn
        )
        desk = self._desk(self._store.jobs.add(job))
        desk.take(request, steers=True)
        self._launch(desk.job)

    def _launch(self, job: Job) -> None:
        def spawn() -> None:
            self._running[job.id] = self.tasks.spawn(self._supervise(job.id))

        self._store.after_commit(spawn)

    def _cancel(self, job: Job) -> None:
        self._desk(job).close(finished=False)
        self._store.after_commit(lambda: job.id in self._running and self._running[job.id].cancel())

    def _set_aside(self, request: Request) -> str | None:
        """Chatter that failed open is never parked or announced."""
        if request.turn is TurnKind.ASKED:
            return park_request(self.house, self.marks, request).text
        self._store.requests.update(request, fate=Fate.LEFT_ALONE)
        return None

    # Running

    async def _supervise(self, id: int) -> None:
        """However the work ends, the job ends with it. Only a full disk makes it wait and go on."""
        try:
            while job := self._store.jobs.get(id):
                try:
                    await self._work(self._desk(job))
                except StoreError:
                    await asyncio.sleep(STORE_RETRY_SECONDS)
                    await commit(self._store, partial(self._store.jobs.set, id, restarts=job.restarts + 1))
                except Exception as error:
                    await commit(self._store, partial(self._fail, id, error))
        finally:
            self._running.pop(id, None)

    async def _work(self, desk: Desk) -> None:
        job, requests = desk.job, desk.in_hand()
        if self.model is None:
            raise Unable("no_key")
        if job.restarts > _MOST_RESTARTS:
            raise Unable("failed")
        if requests and not await self._ripened(requests[0]):
            with self._store.atomic():
                desk.answer("")
                desk.close()
            return
        tools = self._tools(self._store.chats[job.chat])
        tools |= {toolbox.name_of(tool): tool for tool in Roads(desk, self._launch, self._cancel).tools()}
        turn = Turn(desk, self.model, tools, Briefing(desk, self.features), self.backlog)
        asked = job.turn is TurnKind.ASKED and not (job.brief or job.answered or self.house.budget.spent())
        typing = self.marks.keep_typing(job.place) if asked else None
        seat: AbstractAsyncContextManager[None] = self._background_seats if job.brief else nullcontext()
        try:
            async with seat, asyncio.timeout(BACKGROUND_SECONDS if job.brief else JOB_SECONDS):
                await turn.run()
        finally:
            if typing:
                typing.cancel()

    async def _ripened(self, request: Request) -> bool:
        """Only an album, or the backlog after downtime, is gathered first. False if the moment has gone."""
        message, gathered = self._store.messages[request.message], 0
        while message.album and gathered < (size := len(self._store.messages.album_of(message))):
            gathered = size
            await asyncio.sleep(_ALBUM_SECONDS)  # nothing marks an album's last item
        if request.wait is Wait.BACKLOG:
            await self.backlog.caught_up.wait()
            await self.backlog.verdicts(request.place)
        revisit = request.wait is Wait.REVISIT
        return not (revisit and await moment_has_passed(self.house, self.bench, request, self.random))

    def _fail(self, id: int, error: Exception) -> None:
        job = self._store.jobs.get(id)
        if job is None:  # its chat or its message has been forgotten
            return
        reason = "failed"
        if isinstance(error, Unable):
            reason = error.reason
        elif isinstance(error, TimeoutError):
            reason = "timed_out"
        elif isinstance(error, ModelError):
            reason = "model_down"
            self.house.incident(Incident.MODEL_DOWN, active=True)
        else:
            log.error("A job broke.", exc_info=error)
        log.warning("Job %d ended: %s.", id, error if isinstance(error, ModelError) else reason)
        desk = self._desk(job)
        desk.fail(reason)
        desk.close(finished=False)

    def _tools(self, chat: Chat) -> dict[str, Tool]:
        shared = (tool for feature in self.features for tool in feature.tools)
        own = (tool for feature in self.features if feature.tools_for for tool in feature.tools_for(chat))
        return {toolbox.name_of(tool): tool for tool in (*shared, *own)}

    def _desk(self, job: Job) -> Desk:
        return Desk(self.house, self.marks, job)

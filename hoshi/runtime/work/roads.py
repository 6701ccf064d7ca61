"""The tools with which the model manages its own work: reply, hand off, note, and show its steps."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from hoshi.agent.lines import line
from hoshi.core.chats import Role
from hoshi.core.errors import Refused
from hoshi.core.posts import Post
from hoshi.core.words import clip
from hoshi.core.work import Fate, Job, Note, Receipt, Request, Step, TurnKind
from hoshi.gate.draft import is_blank
from hoshi.house.features import Effect, Result, Scope, Tool
from hoshi.house.receipts import checklist
from hoshi.runtime.work import files
from hoshi.runtime.work.desk import Desk
from hoshi.runtime.work.drafts import unbacked_claim
from prompts import say

MOST_TASKS = 10
MOST_NOTES = 100
_MOST_STEPS = 12


class Roads:
    def __init__(self, desk: Desk, launch: Callable[[Job], None], cancel: Callable[[Job], None]) -> None:
        self._desk = desk
        self._house = desk.house
        self._store = desk.house.store
        self._launch = launch
        self._cancel = cancel

    def tools(self) -> list[Tool]:
        """A background job has no conversation to manage."""
        steps = Tool(self.show_steps, Effect.WRITE)
        if self._desk.job.brief:
            return [steps]
        writes = (Tool(run, Effect.WRITE) for run in (self.reply, self.hand_off, self.note, self.close))
        return [Tool(self.stay_silent), *writes, steps, Tool(self.open_message)]

    def stay_silent(self, scope: Scope) -> Result:
        return Result(say("turn.ok"))

    def reply(self, scope: Scope, message: int, text: str) -> Result:
        requests = self._take_up(scope, message)
        if not requests or is_blank(text):
            raise Refused("work.not_in_hand")
        if unbacked_claim(self._desk, text):
            raise Refused("work.nothing_was_set")
        self._house.reply(self._store.messages[message], Post(markdown=text))
        self._settle(requests, Fate.ANSWERED)
        return Result(say("turn.ok"))

    def hand_off(self, scope: Scope, brief: str, message: int | None = None) -> Result:
        if not brief.strip():
            raise Refused("work.needs_text")
        if sum(bool(job.brief) for job in self._store.jobs.where(chat=scope.chat.id)) >= MOST_TASKS:
            raise Refused("work.too_many_tasks", count=MOST_TASKS)
        source = self._source(scope, message)
        task = Job(
            chat=scope.chat.id, topic=scope.place.topic, message=source, title=clip(brief, 120), brief=brief
        )
        task = self._store.jobs.add(task)
        self._launch(task)
        self._settle(self._take_up(scope, source), Fate.HANDED_OFF)
        return Result(say("turn.task_started", id=task.id), (Receipt("", f"task {task.id}"),))

    def note(
        self,
        scope: Scope,
        text: str,
        message: int | None = None,
        promised: bool = False,
        due: datetime | None = None,
        after_task: int | None = None,
    ) -> Result:
        if not text.strip():
            raise Refused("work.needs_text")
        if self._store.notebook.count(chat=scope.chat.id) >= MOST_NOTES:
            raise Refused("work.too_many_notes", count=MOST_NOTES)
        if due and due.tzinfo is None:
            due = due.replace(tzinfo=scope.zone)
        if due and due <= scope.now:  # it would come straight back, and could do so for ever
            raise Refused("work.in_the_past")
        if after_task is not None:
            self._task(scope, after_task)
        source = self._source(scope, message)
        chat, topic = scope.place
        note = Note(
            chat=chat,
            topic=topic,
            message=source,
            text=text,
            promised=promised,
            due=due,
            after_job=after_task,
        )
        note = self._store.notebook.add(note)
        if not promised:
            self._settle(self._requests(source), Fate.NOTED)
        self._desk.change(noted=True)
        comes_back = (
            (Receipt("", f"note {note.id}"),) if due or after_task else (Receipt("", f"jotting {note.id}"),)
        )
        return Result(say("turn.noted", id=note.id), comes_back)

    def close(self, scope: Scope, notes: list[int] | None = None, tasks: list[int] | None = None) -> Result:
        cancelled = [self._task(scope, id) for id in set(tasks or ())]
        for id in set(notes or ()):
            if not self._store.notebook.count(id=id, chat=scope.chat.id):
                raise Refused("core.gone")
            self._store.notebook.delete(id)
        for task in cancelled:
            self._cancel(task)
        # What a cancelled task had already done is still confirmed.
        receipts = [receipt for task in cancelled for receipt in task.receipts]
        return Result(say("turn.ok"), (*receipts, Receipt("", "closed")))

    def show_steps(self, scope: Scope, steps: list[str], done: int = 0) -> Result:
        job = self._desk.job
        shown = tuple(Step(clip(text, 100), index < done) for index, text in enumerate(steps[:_MOST_STEPS]))
        if not shown:
            raise Refused("work.needs_text")
        if shown != job.steps and job.turn is TurnKind.ASKED:
            post = Post(checklist(shown), silent=True)
            if earlier := self._store.messages.get(job.steps_post):
                self._house.edit(earlier, post)
            else:
                self._desk.change(steps_post=self._house.reply(scope.message, post).id)
        self._desk.change(steps=shown)
        return Result(say("turn.ok"))

    async def open_message(self, scope: Scope, message: int) -> Result:
        found = self._store.messages.find(id=message, chat=scope.chat.id)
        if found is None or found.role is Role.COMMAND:
            raise Refused("core.gone")
        media = found.media if found.media and files.is_shown(found.media) else None
        return Result(
            line(found, scope.now), blocks=(await files.block_for(self._house, media),) if media else ()
        )

    def _source(self, scope: Scope, message: int | None) -> int:
        """The message that a task or note answers to. Unnamed, it is the one that last joined the job."""
        if message is None:
            in_hand = self._desk.in_hand()
            return in_hand[-1].message if in_hand else scope.message.id
        if not self._store.messages.count(id=message, chat=scope.chat.id):
            raise Refused("core.gone")
        return message

    def _task(self, scope: Scope, id: int) -> Job:
        task = self._store.jobs.find(id=id, chat=scope.chat.id)
        if task is None or not task.brief:
            raise Refused("core.gone")
        return task

    def _take_up(self, scope: Scope, message: int) -> list[Request]:
        """That message's requests: those in hand, or else those in the notebook, which they now leave."""
        notes = self._store.notebook.where(chat=scope.chat.id, message=message, promised=False)
        if (in_hand := self._requests(message)) or not notes:
            return in_hand
        for note in notes:
            self._store.notebook.delete(note.id)
        noted = self._store.requests.where(message=message, fate=Fate.NOTED)
        return [replace(request, marked=True) for request in noted]

    def _requests(self, message: int) -> list[Request]:
        return [request for request in self._desk.in_hand() if request.message == message]

    def _settle(self, requests: list[Request], fate: Fate) -> None:
        for request in requests:
            self._desk.settle(request, fate)

"""What the model is told as a turn opens and as messages join it. It comes from this chat alone."""

from collections.abc import Sequence
from datetime import timedelta

from hoshi.agent.lines import history, line, quoted
from hoshi.agent.model import Block
from hoshi.agent.transcript import text_block
from hoshi.core.chats import Message
from hoshi.core.errors import Refused
from hoshi.core.words import Words, clip
from hoshi.core.work import Note, Receipt, Request, TurnKind, Wait
from hoshi.house.features import Feature, Scope
from hoshi.house.receipts import checklist, visible
from hoshi.runtime.work import files
from hoshi.runtime.work.desk import Desk
from prompts import say

# Fixed sizes, so that the five-thousandth message costs what the fiftieth did.
_HISTORY_MESSAGES, _HISTORY_BYTES = 24, 2800
_BACKLOG_MESSAGES, _BACKLOG_BYTES = 200, 24_000
_NOTES_SHOWN = 10
_MEMBERS_SHOWN = 12


class Briefing:
    def __init__(self, desk: Desk, features: Sequence[Feature]) -> None:
        self._desk = desk
        self._store = desk.house.store
        self._features = features
        self._attached: set[int] = set()
        self._attached_bytes = 0

    async def opening(self, requests: Sequence[Request], *, with_files: bool = True) -> list[Block]:
        job, scope = self._desk.job, self._desk.scope()
        lines = [say("turn.now", now=scope.now, zone=scope.zone.key), self._whereabouts(scope)]
        lines += [feature.context(scope) for feature in self._features if feature.context]
        if job.brief:
            lines.append(say("turn.background", brief=quoted(job.brief)))
        else:
            lines += [*self._notebook(scope), *self._tasks(), *self._history(scope, requests)]
            lines.append(say("turn.backlog" if self._is_backlog(requests) else f"turn.{job.turn}"))
            lines += [text for request in requests for text in self._request(scope, request)]
        if done := [receipt for receipt in visible(job.receipts) if receipt.is_change]:
            lines += [say("turn.done_so_far"), *(quoted(receipt.text) for receipt in done)]
        self._attached, self._attached_bytes = set(), 0
        attached = await self._files(requests) if with_files else [self._unread(Refused("work.file_refused"))]
        return [*attached, text_block("\n".join(filter(None, lines)))]

    async def news(self, requests: Sequence[Request]) -> list[Block]:
        scope = self._desk.scope()
        lines = []
        for request in requests:
            label = (
                "failed_open"
                if request.turn is TurnKind.FAILED_OPEN
                else "steer"
                if request.steers
                else "new_turn"
            )
            lines += [say("turn.mid_job", hint=say(f"turn.hint_{label}")), *self._request(scope, request)]
        return [*await self._files(requests), text_block("\n".join(lines))]

    def _whereabouts(self, scope: Scope) -> str:
        if scope.chat.private:
            groups = [quoted(group.title) for group in self._store.chats.groups_of(scope.person.id)]
            return say("turn.private", person=quoted(scope.person.name), groups=", ".join(groups) or "-")
        members = self._store.people.members(scope.chat.id)[:_MEMBERS_SHOWN]
        names = ", ".join(quoted(clip(member.name, 30)) for member in members)
        return say("turn.group", title=quoted(scope.chat.title), mode=scope.chat.mode, members=names)

    def _notebook(self, scope: Scope) -> list[str]:
        notes = self._store.notebook.where(chat=scope.chat.id)
        lines = [self._note(scope, note) for note in notes[-_NOTES_SHOWN:]]
        if len(notes) > _NOTES_SHOWN:
            lines.append(say("turn.more", count=len(notes) - _NOTES_SHOWN))
        return [say("turn.notebook"), *lines] if lines else []

    def _note(self, scope: Scope, note: Note) -> str:
        marks = (
            note.promised and say("turn.promised"),
            note.parked and say("turn.parked"),
            note.due and say("turn.due", due=note.due.astimezone(scope.zone)),
            note.after_job and say("turn.after_task", id=note.after_job),
        )
        shown = "".join(f" ({mark})" for mark in marks if mark)
        return say("turn.note", id=note.id, marks=shown, text=quoted(clip(note.text, 120)))

    def _tasks(self) -> list[str]:
        tasks = [job for job in self._store.jobs.where(chat=self._desk.job.chat) if job.brief]
        lines = [
            say("turn.task", id=job.id, title=quoted(job.title), steps=quoted(checklist(job.steps)))
            for job in tasks
        ]
        return [say("turn.tasks"), *lines] if lines else []

    def _history(self, scope: Scope, requests: Sequence[Request]) -> list[str]:
        backlog = self._is_backlog(requests)
        count, budget = (
            (_BACKLOG_MESSAGES, _BACKLOG_BYTES) if backlog else (_HISTORY_MESSAGES, _HISTORY_BYTES)
        )
        # A request is shown once, where the model is asked about it. One that waits its turn is left out.
        others = (r for r in self._store.requests.open(scope.place) if r.turn is TurnKind.ASKED)
        shown_later = {request.message for request in (*requests, *others)}
        recent = [m for m in self._store.messages.recent(scope.place, count) if m.id not in shown_later]
        lines = history(recent, scope.now, budget)
        return [say("turn.history"), *lines] if lines else []

    def _request(self, scope: Scope, request: Request) -> list[str]:
        message = self._store.messages[request.message]
        lines = [line(item, scope.now) for item in self._store.messages.album_of(message)]
        if replied_to := self._store.messages.get(message.reply_to):
            lines.append(f"{say('turn.replied_to')} {line(replied_to, scope.now)}")
        if request.wait in (Wait.DELAY, Wait.REVISIT):
            lines.append(say("turn.waited", minutes=(scope.now - request.at) // timedelta(minutes=1)))
        if request.from_notebook:
            lines.append(say("turn.from_notebook", text=quoted(request.from_notebook)))
        return [*lines, request.note] if request.note else lines

    def _is_backlog(self, requests: Sequence[Request]) -> bool:
        return self._desk.job.turn is TurnKind.ASKED and any(
            request.wait is Wait.BACKLOG for request in requests
        )

    async def _files(self, requests: Sequence[Request]) -> list[Block]:
        """Those sent with a request, and those that it replies to."""
        messages = self._store.messages
        asking = [messages[request.message] for request in requests if request.turn is TurnKind.ASKED]
        meant = [*asking, *filter(None, (messages.get(message.reply_to) for message in asking))]
        items = [item for message in meant for item in messages.album_of(message)]
        return [block for item in items for block in await self._file(item)]

    async def _file(self, message: Message) -> list[Block]:
        if not (message.media and files.is_shown(message.media)) or message.id in self._attached:
            return []
        self._attached.add(message.id)
        self._attached_bytes += message.media.size
        label = say("turn.file", id=message.id)
        try:
            if self._attached_bytes > files.TURN_BYTES:
                raise Refused("core.file_too_large", megabytes=files.TURN_BYTES // 1_000_000)
            return [text_block(label), await files.block_for(self._desk.house, message.media)]
        except Refused as refusal:
            return [text_block(label), self._unread(refusal)]

    def _unread(self, why: Refused) -> Block:
        """The chat is told in Hoshi's own words, whatever the model makes of it."""
        notice = self._desk.scope().words(why.key, **why.values)
        self._desk.add_receipts([Receipt(notice, is_change=False)])
        return text_block(Words()(why.key, **why.values))

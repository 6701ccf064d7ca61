"""/notebook, and bringing its items back when they fall due."""

from datetime import datetime

from hoshi.core.chats import Mode
from hoshi.core.posts import Button, Post
from hoshi.core.words import clip
from hoshi.core.work import Note, Request
from hoshi.house import House
from hoshi.house.features import Chore, Feature, Scope, Tap
from hoshi.runtime.workshop import Workshop

_SHOWN = 15


def feature(house: House, workshop: Workshop) -> Feature:
    notebook = Notebook(house, workshop)
    return Feature(
        commands={"notebook": notebook.show},
        buttons={"note_first": notebook.do_first, "note_remove": notebook.remove},
        chores=[Chore(house.store.notebook.next_due, notebook.bring_back)],
    )


class Notebook:
    def __init__(self, house: House, workshop: Workshop) -> None:
        self._house = house
        self._notes = house.store.notebook
        self._workshop = workshop

    def show(self, scope: Scope, argument: str = "") -> Post:
        words, notes = scope.words, self._notes.where(chat=scope.chat.id)
        lines = [f"{number}. {self._describe(scope, note)}" for number, note in enumerate(notes[:_SHOWN], 1)]
        if len(notes) > _SHOWN:
            lines.append(words("work.more_notes", count=len(notes) - _SHOWN))
        tasks = [job for job in self._house.store.jobs.where(chat=scope.chat.id) if job.brief]
        lines += [words("work.in_background", title=task.title) for task in tasks]
        buttons = tuple(
            (
                Button(words("work.do_first", number=number), f"note_first:{note.id}"),
                Button(words("work.remove", number=number), f"note_remove:{note.id}"),
            )
            for number, note in enumerate(notes[:_SHOWN], 1)
        )
        return Post("\n".join(lines) or words("work.notebook_empty"), words("work.notebook"), buttons=buttons)

    def do_first(self, scope: Scope, argument: str) -> Tap:
        if note := self._notes.find(id=argument, chat=scope.chat.id):
            self._start(note)
        return Tap(scope.words("work.starting" if note else "core.gone"), self.show(scope))

    def remove(self, scope: Scope, argument: str) -> Tap:
        if note := self._notes.find(id=argument, chat=scope.chat.id):
            self._notes.delete(note.id)
        return Tap(post=self.show(scope))

    def bring_back(self, now: datetime) -> None:
        for note in self._notes.due(now)[:1]:
            chat = self._house.store.chats[note.chat]
            morning = self._house.after_quiet_hours(chat, now)
            if chat.mode is Mode.OFF or not chat.approved:
                self._notes.update(note, due=None, parked=True)
            elif morning > now:
                self._notes.update(note, due=morning)
            else:
                self._start(note)

    def _start(self, note: Note) -> None:
        now = self._house.clock.now()
        self._notes.delete(note.id)
        request = Request(
            chat=note.chat,
            topic=note.topic,
            message=note.message,
            at=now,
            due=now,
            direct=True,
            from_notebook=note.text,
        )
        self._workshop.admit(request)

    def _describe(self, scope: Scope, note: Note) -> str:
        words, text = scope.words, clip(note.text, 160)
        if note.promised:
            text = words("work.promised", name=self._house.settings.name, text=text)
        if note.due:
            return f"{text} ({words.moment(note.due.astimezone(scope.zone), scope.now)})"
        if note.after_job or note.parked:
            return f"{text} ({words('work.is_parked' if note.parked else 'work.awaits_result')})"
        return text

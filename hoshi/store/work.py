"""Requests, jobs, their transcripts and the notebook."""

import json
from datetime import datetime
from typing import Any

from hoshi.core.chats import Place
from hoshi.core.work import Job, Note, Request
from hoshi.store.table import Table

_OPEN = "fate IN ('waiting', 'in_hand')"


class Requests(Table[Request]):
    name = "requests"
    record = Request

    def open(self, place: Place) -> list[Request]:
        return self._select(f"chat = ? AND topic = ? AND {_OPEN} ORDER BY +id", *place)

    def open_in(self, chat: int) -> list[Request]:
        return sorted(self._select(f"chat = ? AND {_OPEN} ORDER BY topic", chat), key=lambda r: r.id)

    def waiting_places(self) -> list[tuple[Place, datetime]]:
        """Each waiting request's place and the time that it falls due."""
        waiting = self._select(f"{_OPEN} AND +fate = 'waiting' ORDER BY chat")
        return [(request.place, request.due) for request in waiting]

    def from_bots(self, chat: int, since: datetime) -> int:
        return int(
            self.db.value(
                """SELECT count(*) FROM requests JOIN messages ON messages.id = message
                WHERE requests.chat = ? AND requests.at > ? AND role = 'bot'""",
                chat,
                since.timestamp(),
            )
        )


class Jobs(Table[Job]):
    name = "jobs"
    record = Job

    def append(self, job: int, kind: str, blocks: list[dict[str, Any]]) -> None:
        self.db.run("INSERT INTO transcripts VALUES (NULL, ?, ?, ?)", job, kind, json.dumps(blocks))

    def transcript(self, job: int) -> list[tuple[str, str]]:
        """Each entry's kind and its blocks as JSON."""
        return self.db.run("SELECT kind, blocks FROM transcripts WHERE job = ? ORDER BY id", job).fetchall()

    def clear_transcript(self, job: int) -> None:
        self.db.run("DELETE FROM transcripts WHERE job = ?", job)


class Notebook(Table[Note]):
    name = "notebook"
    record = Note

    def next_due(self) -> datetime | None:
        return self._earliest("due")

    def due(self, now: datetime) -> list[Note]:
        return self._select("due <= ? ORDER BY due, id", now.timestamp())

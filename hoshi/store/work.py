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

    def first_startable(self) -> Request | None:
        """The waiting request that falls due first, among those in conversations with no job under way."""
        return self._first(
            f"""{_OPEN} AND +fate = 'waiting' AND NOT EXISTS (SELECT 1 FROM jobs WHERE brief IS NULL
            AND jobs.chat = requests.chat AND jobs.topic = requests.topic) ORDER BY +due"""
        )

    def was_heard(self, message: int) -> bool:
        """Whether Hoshi has taken the message up, or is about to. An offer not yet sent does not count."""
        sql = """SELECT 1 FROM requests WHERE message = ? AND fate != 'left_alone'
            AND (turn != 'volunteered' OR fate = 'answered')"""
        return bool(self.db.value(sql, message))

    def volunteered(self, chat: int, since: datetime) -> list[datetime]:
        """When Hoshi spoke unasked, or was about to. What it withdrew does not count."""
        clause = "chat = ? AND at > ? AND turn = 'volunteered' AND fate != 'left_alone'"
        return [request.at for request in self._select(clause, chat, since.timestamp())]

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

    def main(self, place: Place) -> Job | None:
        return self._first("chat = ? AND topic = ? AND brief IS NULL", *place)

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

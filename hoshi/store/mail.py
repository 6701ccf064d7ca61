"""The inbox and outbox, through which nothing is lost to a crash."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from hoshi.core.posts import Post
from hoshi.store.database import Database
from hoshi.store.table import Table

# Telegram drops an update after a day, and may reuse its id after a quiet week.
_REMEMBER_SECONDS = 3 * 24 * 3600


class Inbox:
    """A handled update keeps its id for a while, to catch a redelivery, and loses its content at once."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def add(self, updates: Iterable[dict[str, Any]]) -> None:
        """Commit raw updates, skipping those seen before. Handing them over is what syncs them."""
        with self.db.atomic(synced=False):
            for update in updates:
                self.db.run(
                    f"""INSERT INTO inbox (update_id, payload) VALUES (?, ?)
                    ON CONFLICT (update_id) DO UPDATE SET payload = excluded.payload, at = excluded.at
                    WHERE excluded.at - at > {_REMEMBER_SECONDS}""",
                    update["update_id"],
                    json.dumps(update),
                )

    def waiting(self, limit: int = 100) -> list[tuple[int, dict[str, Any]]]:
        """Row ids and updates, in order of arrival."""
        rows = self.db.run(
            "SELECT id, payload FROM inbox WHERE payload IS NOT NULL ORDER BY id LIMIT ?", limit
        )
        return [(row, json.loads(payload)) for row, payload in rows]

    def done(self, row: int) -> None:
        self.db.run("UPDATE inbox SET payload = NULL WHERE id = ?", row)

    def prune(self) -> None:
        self.db.run(
            f"DELETE FROM inbox WHERE payload IS NULL AND at < strftime('%s', 'now') - {_REMEMBER_SECONDS}"
        )


class Deed(StrEnum):
    SEND = "send"
    EDIT = "edit"
    SET_BUTTONS = "set_buttons"
    DELETE = "delete"
    REACT = "react"


@dataclass(frozen=True, slots=True, kw_only=True)
class Parcel:
    id: int = 0
    chat: int
    message: int  # the history row that is sent, edited, deleted or reacted to
    deed: Deed = Deed.SEND
    post: Post = field(default_factory=Post)  # for a reaction, what to say where reactions are off
    emoji: str | None = None
    permit: int | None = None  # the volunteered request that must still be worth answering
    parts_sent: int = 0
    attempts: int = 0  # at the next part, that may have been delivered


class Outbox(Table[Parcel]):
    name = "outbox"
    record = Parcel

    def next(self, chat: int) -> Parcel | None:
        return self._first("chat = ? ORDER BY id", chat)

    def chats(self) -> list[int]:
        return [chat for (chat,) in self.db.run("SELECT DISTINCT chat FROM outbox")]

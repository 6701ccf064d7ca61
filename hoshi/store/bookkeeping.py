"""Timers, spending and small facts about the installation."""

from dataclasses import dataclass
from datetime import datetime

from hoshi.core.money import Usage
from hoshi.store.database import Database
from hoshi.store.table import Table


@dataclass(frozen=True, slots=True, kw_only=True)
class Timer:
    id: int = 0
    kind: str
    chat: int | None
    due: datetime


class Timers(Table[Timer]):
    """At most one timer of a kind for each chat, and one for no chat."""

    name = "timers"
    record = Timer

    def start(self, kind: str, chat: int | None, due: datetime) -> None:
        self.cancel(kind, chat)
        self.add(Timer(kind=kind, chat=chat, due=due))

    def cancel(self, kind: str, chat: int | None) -> None:
        self.db.run("DELETE FROM timers WHERE kind = ? AND chat IS ?", kind, chat)

    def next_due(self, kind: str) -> datetime | None:
        return self._earliest("due", "kind = ?", kind)

    def take(self, kind: str, now: datetime) -> Timer | None:
        """Remove and return one that is due."""
        timer = self._first("kind = ? AND due <= ? ORDER BY due", kind, now.timestamp())
        if timer:
            self.delete(timer.id)
        return timer


@dataclass(frozen=True, slots=True, kw_only=True)
class Expense:
    id: int = 0
    chat: int | None
    at: datetime
    purpose: str
    usd: float
    usage: Usage


class Spending(Table[Expense]):
    name = "spending"
    record = Expense

    def total(self, since: datetime, chat: int | None = None) -> float:
        sql = "SELECT total(usd) FROM spending WHERE at >= ?"
        if chat is None:
            return float(self.db.value(sql, since.timestamp()))
        return float(self.db.value(f"{sql} AND chat = ?", since.timestamp(), chat))


class State:
    def __init__(self, db: Database) -> None:
        self.db = db

    def get(self, key: str) -> str | None:
        value: str | None = self.db.value("SELECT value FROM state WHERE key = ?", key)
        return value

    def set(self, key: str, value: str) -> None:
        self.db.run("INSERT OR REPLACE INTO state VALUES (?, ?)", key, value)

    def clear(self, key: str) -> None:
        self.db.run("DELETE FROM state WHERE key = ?", key)

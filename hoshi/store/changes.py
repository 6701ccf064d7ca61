"""Changes that Undo can take back, and offers that wait for a tap."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from hoshi.store.table import Table


@dataclass(frozen=True, slots=True)
class RowChange:
    table: str
    id: int
    before: list[Any] | None
    after: list[Any] | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    id: int = 0
    chat: int
    person: int
    at: datetime
    summary: str
    rows: list[RowChange]


class Changes(Table[Change]):
    name = "changes"
    record = Change
    undoable: Mapping[str, Table[Any]]

    @contextmanager
    def watching(self) -> Iterator[list[RowChange]]:
        """Fills the list, on leaving, with what was written to the household's tables inside."""
        rows: list[RowChange] = []
        journal = self.db.journal = []
        try:
            yield rows
        finally:
            self.db.journal = None
        originals: dict[tuple[str, int], Any] = {}
        for table, id, before in journal:
            if table in self.undoable:
                originals.setdefault((table, id), before)
        for (table, id), before in originals.items():
            if (after := self.undoable[table].raw(id)) != before:
                rows.append(RowChange(table, id, before, after))

    def merge(self, ids: Sequence[int], summary: str) -> int:
        """Make one change of several, so that one tap takes back a whole job."""
        rows: dict[tuple[str, int], RowChange] = {}
        for id in ids:
            for row in self[id].rows:
                rows[row.table, row.id] = replace(rows.get((row.table, row.id), row), after=row.after)
        for id in ids[1:]:
            self.delete(id)
        self.set(ids[0], rows=list(rows.values()), summary=summary)
        return ids[0]

    def since(self, chat: int, start: datetime) -> list[Change]:
        return self._select("chat = ? AND at > ?", chat, start.timestamp())

    def undo(self, change: Change) -> bool:
        """False, with nothing touched, if any of its rows has changed again since."""
        if any(self.undoable[row.table].raw(row.id) != row.after for row in change.rows):
            return False
        for row in reversed(change.rows):
            self.undoable[row.table].restore(row.id, row.before)
        self.delete(change.id)
        return True


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    id: int = 0
    chat: int
    person: int
    at: datetime
    tool: str
    arguments: dict[str, Any]


class Offers(Table[Offer]):
    name = "offers"
    record = Offer

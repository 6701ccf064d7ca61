"""Items on named lists. A list exists for as long as it has items."""

from dataclasses import dataclass
from datetime import date

from hoshi.store.table import Table


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """An assignee or a due date makes it a to-do."""

    id: int = 0
    chat: int
    person: int
    list: str
    text: str
    done: bool = False
    assignee: str | None = None
    due: date | None = None


class Items(Table[Item]):
    name = "items"
    record = Item

    def lists(self, chat: int) -> dict[str, int]:
        """Each list's name and how many of its items are open, oldest list first."""
        sql = "SELECT list, sum(NOT done) FROM items WHERE chat = ? GROUP BY list ORDER BY min(id)"
        return dict(self.db.run(sql, chat))

    def due_by(self, chat: int, day: date) -> list[Item]:
        """Open to-dos that are due on that day or overdue."""
        return self._select("chat = ? AND NOT done AND due <= ? ORDER BY due, id", chat, day.isoformat())

"""A to-do as a CalDAV task shows it."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Self

from hoshi.core.words import clip
from hoshi.store.lists import Item
from hoshi.tools.calendar.occurrences import TEXT_LENGTH


@dataclass(frozen=True, slots=True)
class Task:
    """Few programs show whom a task is for, so the name follows its title, in brackets."""

    title: str
    due: date | None
    done: bool
    list: str = ""

    @classmethod
    def of(cls, item: Item) -> Self:
        title = f"{item.text} ({item.assignee})" if item.assignee else item.text
        return cls(title, item.due, item.done, item.list)

    @property
    def digest(self) -> str:
        return f"{self.done} {self.due} {clip(self.title, TEXT_LENGTH)}"

    def changes_to(self, item: Item) -> dict[str, Any]:
        changes: dict[str, Any] = {"due": self.due, "done": self.done}
        if self.title != clip(Task.of(item).title, TEXT_LENGTH):
            text = self.title.removesuffix(f" ({item.assignee})")
            changes |= {"text": text, "assignee": item.assignee if text != self.title else None}
        return changes

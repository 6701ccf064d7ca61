"""A long listing as one message with buttons, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hoshi.core.errors import Refused
from hoshi.core.posts import Button, Keyboard, Post
from hoshi.house import House
from hoshi.house.features import Result, Scope
from hoshi.house.receipts import post_with_receipts
from hoshi.house.toolbox import with_undo


@dataclass(frozen=True, slots=True)
class Page:
    wanted: int  # from 0; one past the end shows the last
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(self.total - 1, 0) // self.size

    @property
    def number(self) -> int:
        return min(self.wanted, self.last)

    @property
    def start(self) -> int:
        return self.number * self.size

    def arrows(self, verb: str) -> Keyboard:
        """Their actions are "verb:page"."""
        sides = ((self.number - 1, "‹ {}/{}"), (self.number + 1, "{}/{} ›"))
        row = tuple(
            Button(label.format(number + 1, self.last + 1), f"{verb}:{number}")
            for number, label in sides
            if 0 <= number <= self.last
        )
        return (row,) if row else ()


def in_rows(buttons: Sequence[Button], width: int) -> Keyboard:
    return tuple(tuple(buttons[at : at + width]) for at in range(0, len(buttons), width))


def numbers(argument: str, count: int) -> list[int]:
    """A button's argument, such as "12:0". A client can send any bytes in its place."""
    parts = argument.split(":")
    if len(parts) != count or not all(part.isdecimal() and len(part) < 18 for part in parts):
        raise Refused("core.gone")
    return [int(part) for part in parts]


def confirm(house: House, scope: Scope, write: Callable[[], Result]) -> None:
    """Run a button's deletion, and say under the listing who made it, with an Undo."""
    if receipts := with_undo(house, scope, write).receipts:
        signed = Post(scope.words("work.tapped", name=scope.person.name), silent=True)
        post_with_receipts(house, scope, signed, [replace(receipt, buttons=()) for receipt in receipts])

"""What an agenda is made of."""

from dataclasses import dataclass

from hoshi.store.calendar import Span

NAME_LENGTH = 40
TEXT_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Occurrence:
    event: int  # 0 when it is from a feed, which cannot be changed
    title: str
    place: str
    span: Span  # in the chat's zone
    busy: bool
    repeats: bool

    def clashes(self, other: "Occurrence") -> bool:
        mine, theirs = self.span, other.span
        overlap = mine.start == theirs.start or (mine.start < theirs.end and theirs.start < mine.end)
        return self.busy and other.busy and overlap


@dataclass(frozen=True, slots=True)
class Agenda:
    occurrences: tuple[Occurrence, ...] = ()  # in order
    failed: tuple[str, ...] = ()  # names of the calendars that could not be reached or wholly read

    @property
    def complete(self) -> bool:
        return not self.failed

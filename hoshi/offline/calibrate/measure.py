"""How long one person took to reply."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from hoshi.core.errors import Problem
from hoshi.offline.export import Export, ExportedMessage

BAND_NAMES = ("Under 1 min", "1 to 10 min", "Over 10 min")


class Bands(NamedTuple):
    """Shares of the replies, which add up to 1."""

    under_1m: float
    one_to_10m: float
    over_10m: float

    @staticmethod
    def of(gaps: Sequence[float]) -> "Bands":
        quick, late = sum(gap < 60 for gap in gaps), sum(gap > 600 for gap in gaps)
        return Bands(quick / len(gaps), (len(gaps) - quick - late) / len(gaps), late / len(gaps))

    def as_json(self) -> dict[str, float]:
        return dict(zip(("under_1m", "1_to_10m", "over_10m"), self, strict=True))


class Person(NamedTuple):
    key: int | str
    name: str


@dataclass(frozen=True, slots=True)
class Exchange:
    """A block of other people's messages, and the person's reply to it."""

    block: tuple[datetime, ...]
    gap: float  # seconds from the block's last message to the reply's first
    reply_messages: int

    @property
    def at(self) -> datetime:
        return self.block[-1]


@dataclass(frozen=True)
class Month:
    month: str
    replies: int
    median_s: float
    bands: Bands


def _key(message: ExportedMessage) -> int | str:
    return message.sender if message.sender_id is None else message.sender_id


def find_person(export: Export, wanted: str) -> Person:
    """By full name or id, or else by some whole words of the name."""
    people = dict.fromkeys(Person(_key(message), message.sender) for message in export.messages)
    words = wanted.casefold().split()
    exact = [each for each in people if wanted in (each.name, str(each.key))]
    any_case = [each for each in people if words == each.name.casefold().split()]
    partial = [each for each in people if words and set(words) <= set(each.name.casefold().split())]
    found = list({each.key: each for each in exact or any_case or partial}.values())
    if len(found) > 1:
        choices = _listed([f"{each.name!r} (id {each.key})" for each in found])
        raise Problem(f"{wanted!r} could be {choices}. Give --person the full name or the id.")
    if not found:
        names = _listed(list(dict.fromkeys(repr(each.name) for each in people))) or "none"
        other_chats = " Choose another chat with --chat." if export.picked else ""
        raise Problem(f"Nobody called {wanted!r} wrote in {export.title!r}. Senders: {names}.{other_chats}")
    return found[0]


def _listed(names: list[str]) -> str:
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def exchanges(messages: Iterable[ExportedMessage], person: Person) -> list[Exchange]:
    """Oldest first. What a bot posts is nobody's turn in the conversation."""
    spoken = sorted((each for each in messages if not each.from_bot), key=lambda each: each.at)
    turns = (
        (theirs, tuple(each.at for each in turn))
        for theirs, turn in groupby(spoken, key=lambda each: _key(each) == person.key)
    )
    return [
        Exchange(block, (reply[0] - block[-1]).total_seconds(), len(reply))
        for (_, block), (theirs, reply) in pairwise(turns)
        if theirs
    ]


def by_month(history: Iterable[Exchange]) -> list[Month]:
    gaps = defaultdict(list)
    for each in history:
        gaps[f"{each.at:%Y-%m}"].append(each.gap)
    return [Month(month, len(its), median(its), Bands.of(its)) for month, its in sorted(gaps.items())]

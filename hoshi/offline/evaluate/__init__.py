"""Putting labelled cases through the whole gate, each in a chat of its own."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hoshi.config import Settings
from hoshi.core.chats import Message, Place, Role
from hoshi.core.decisions import Decision
from hoshi.core.errors import Problem
from hoshi.core.events import Room, Said, Sender
from hoshi.core.work import InHand
from hoshi.gate.text import fold, stems
from hoshi.offline.evaluate.cases import Case
from hoshi.offline.rehearsal import HOSHI_ID, Rehearsal, as_words, open_group, rehearsing

AT_ONCE = 8  # more would measure the queue, and not the judge
_NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)
_APART = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class Run:
    judge: str
    name: str  # what the cases call Hoshi
    decided: list[tuple[Case, Decision]]
    usd: float


async def decide_all(cases: Sequence[Case], settings: Settings, on_done: Callable[[], None]) -> Run:
    # A family that has renamed Hoshi can still run cases that were written for the usual name.
    renamed = any(fold(line.sender) == fold(settings.name) for case in cases for line in case.chat)
    usual = any("hoshi" in fold(f"{line.sender} {line.text}") for case in cases for line in case.chat)
    name = "Hoshi" if usual and not renamed else settings.name
    for case in cases:
        if fold(case.chat[-1].sender) == fold(name):
            raise Problem(f"Case {case.id!r:.40} ends with a message of {name}'s own, which is never judged.")
    seats = asyncio.Semaphore(AT_ONCE)
    async with rehearsing(replace(settings, name=name), _NOW) as rehearsal:

        async def decide(number: int, case: Case) -> tuple[Case, Decision]:
            async with seats:
                decision = await _decide(rehearsal, Room(-number), case)
            on_done()
            return case, decision

        decided = await asyncio.gather(*(decide(number, case) for number, case in enumerate(cases, 1)))
        return Run(settings.judge, name, decided, rehearsal.house.store.spending.total(_NOW))


async def _decide(rehearsal: Rehearsal, room: Room, case: Case) -> Decision:
    chat, name = open_group(rehearsal.house, room), rehearsal.house.settings.name
    people = {fold(name): HOSHI_ID}
    said: list[Said] = []
    for index, line in enumerate(case.chat):
        said.append(
            Said(
                room=room,
                ref=index + 1,
                sender=Sender(people.setdefault(fold(line.sender), HOSHI_ID + len(people)), line.sender),
                at=_NOW - _APART * (len(case.chat) - 1 - index),
                text=as_words(line.text),
                reply_to=None if line.reply_to is None else said[line.reply_to],
            )
        )
    history = [rehearsal.recall(chat, earlier) for earlier in said[:-1]]
    if case.busy:
        rehearsal.workshop.take_on(Place(chat.id), job_in_hand(case.busy, history, name))
    decision = await rehearsal.hear(chat, said[-1])
    assert decision, "nothing in a case is run as a command"
    return decision


def job_in_hand(title: str, history: Sequence[Message], name: str) -> InHand:
    """A case does not say who asked. It was whoever called Hoshi, got its answer, or spoke of the job."""
    own = [message.id for message in history if message.role is Role.HOSHI]

    def signs(message: Message) -> int:
        called = fold(name) in fold(message.text)
        answered = any(
            post.role is Role.HOSHI and (post.reply_to or before.id) == message.id
            for before, post in pairwise(history)
        )
        return called + answered + len(stems(title) & stems(message.text))

    asked = max((message for message in history if message.role is Role.PERSON), key=signs, default=None)
    if asked is None:
        return InHand(title, asker=0, branch=frozenset(own))
    return InHand(title, asked.sender, frozenset({asked.id, *(id for id in own if id > asked.id)}))

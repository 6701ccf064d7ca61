"""`hoshi eval-busy`: what the main model does with a message that arrives mid-job, scored on stored state."""

import asyncio
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import Field

from hoshi.agent.transcript import Speaker
from hoshi.app.wiring import running
from hoshi.config import Settings
from hoshi.core.chats import Place, Role
from hoshi.core.events import Room, Said, Sender
from hoshi.core.work import Fate
from hoshi.house import House
from hoshi.offline.evaluate.cases import Identified
from hoshi.offline.rehearsal import ChatClock, SilentChannel, guest_house, identity_of, open_group

# The cases name weekdays and hours, so they all begin at the same moment: a Monday morning.
START = datetime(2027, 3, 1, 10, tzinfo=ZoneInfo("America/Chicago"))
ASKER = "Ben"
_ROOM = Room(-1, "Family")
_LOOK_EVERY_SECONDS = 0.02


class BusyCase(Identified):
    kind: str
    job: str
    sender: str = Field(alias="from")
    message: str
    after_steps: int = 0  # how many of the model's steps go by before the message comes
    has: tuple[re.Pattern[str], ...] = ()
    lacks: tuple[re.Pattern[str], ...] = ()


@dataclass(frozen=True, slots=True)
class Trial:
    case: BusyCase
    state: tuple[str, ...]
    usd: float

    @property
    def faults(self) -> list[str]:
        def found(pattern: re.Pattern[str]) -> bool:
            return any(re.search(pattern.pattern, line, re.IGNORECASE | re.DOTALL) for line in self.state)

        return [
            *(["a request failed"] if Fate.FAILED in self.state else []),
            *(f"missing {pattern.pattern}" for pattern in self.case.has if not found(pattern)),
            *(f"unwanted {pattern.pattern}" for pattern in self.case.lacks if found(pattern)),
        ]


async def try_case(case: BusyCase, settings: Settings) -> Trial:
    """Both messages call Hoshi by name, so that the gate plays no part."""
    settings = replace(settings, zone=ZoneInfo(str(START.tzinfo)), judge="claude", daily_budget_usd=math.inf)
    with guest_house(settings, ChatClock(START), SilentChannel()) as house:
        store = house.store
        async with running(house, identity_of(settings.name)) as runtime:
            runtime.caught_up()
            chat = open_group(house, _ROOM)

            def say(ref: int, name: str, text: str) -> None:
                sender = Sender(2 + (name != ASKER), name)
                said = Said(room=_ROOM, ref=ref, sender=sender, at=START, text=f"{settings.name}, {text}")
                with store.atomic():
                    runtime.receive(said)

            def interrupt_in_time() -> None:
                job = store.jobs.main(Place(chat.id))
                entries = [speaker for speaker, _ in store.jobs.transcript(job.id)] if job else []
                if job is None or (entries and entries.count(Speaker.MODEL) >= case.after_steps):
                    store.db.on_commit.remove(interrupt_in_time)
                    asyncio.get_running_loop().call_soon(say, 2, case.sender, case.message)

            say(1, ASKER, case.job)
            store.db.on_commit.append(interrupt_in_time)
            # What is handed off is not waited for: the choice is what is scored.
            while store.jobs.main(Place(chat.id)) or store.requests.open(Place(chat.id)):  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_EVERY_SECONDS)
            return Trial(case, tuple(_state(house, chat.id)), store.spending.total(START))


def report(trials: Sequence[Trial]) -> Iterator[str]:
    for kind in dict.fromkeys(trial.case.kind for trial in trials):
        passed = [not trial.faults for trial in trials if trial.case.kind == kind]
        yield f"{kind:16}{sum(passed)} of {len(passed)}"
    yield f"Cost: ${sum(trial.usd for trial in trials):.2f}"
    yield from (f"{trial.case.id}: {'; '.join(trial.faults)}" for trial in trials if trial.faults)


def _state(house: House, chat: int) -> Iterator[str]:
    """One line for each thing stored, which the cases' patterns are matched against."""
    store, zone = house.store, house.settings.zone
    for reminder in store.reminders.pending(chat):
        assert reminder.due
        yield f"reminder {reminder.due.astimezone(zone):%a %H:%M} {reminder.text}"
    for event in store.calendar.events.where(chat=chat):
        yield f"event {event.span.local(zone).start:%a %H:%M} {event.title} {event.place}"
    yield from (f"item {item.list} {item.text}" for item in store.items.where(chat=chat, done=False))
    yield from (f"fact {fact.text}" for fact in store.facts.where(chat=chat))
    yield from (f"note {note.text}{' due' * bool(note.due)}" for note in store.notebook.where(chat=chat))
    yield from (str(request.fate) for request in store.requests.where(chat=chat))
    mid_job = store.messages.find(chat=chat, ref=2)
    for post in store.messages.where(chat=chat, role=Role.HOSHI):
        yield f"{'answer' if mid_job and post.reply_to == mid_job.id else 'said'} {post.text}"

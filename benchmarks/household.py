"""Made-up family data of any size: chat lines, a filled database, a calendar file and an export."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import cycle, islice
from random import Random

from benchmarks.rig import NAMES, Rig
from hoshi.core.chats import Chat, Person
from hoshi.core.work import Note
from hoshi.store import Store
from hoshi.store.lists import Item
from hoshi.store.memory import Fact
from hoshi.store.reminders import Reminder
from scheduler.repeats import Schedule
from tests.standins.process import CHECKOUT

CASES = CHECKOUT / "evals" / "gate.jsonl"
YEAR = timedelta(days=360)  # all of it within what Hoshi keeps by default


@cache
def chatter() -> list[str]:
    """The English lines of the gate's cases that are not for Hoshi, and do not name it."""
    cases = map(json.loads, CASES.read_text(encoding="utf-8").splitlines())
    lines = (
        case["chat"][-1]["text"] for case in cases if (case["kind"], case["language"]) == ("chatter", "en")
    )
    return [line for line in lines if line and "hoshi" not in line.lower()]


def furnish(rig: Rig, *, messages: int, reminders: int, things: int) -> None:
    """Give each group that many messages and reminders, and `things` each of facts and list items."""
    now, owner = datetime.now(UTC), rig.people[0].id
    with closing(Store(rig.home / "hoshi.db")) as store, store.atomic():
        for person in rig.people:
            store.people.add(Person(id=person.id, name=person.name, language="en"))
        chats = [store.chats.add(Chat(address=g.id, title=g.title, approved=True)).id for g in rig.groups]
        _add_history(store, rig, len(chats), messages * len(chats), now)
        for chat in chats:
            for person in rig.people:
                store.people.join(chat, person.id)
            for index, text in enumerate(islice(cycle(chatter()), reminders)):
                due = now + timedelta(hours=2) + YEAR * index / reminders
                schedule = Schedule(due, rig.env["HOSHI_TIMEZONE"])
                store.reminders.add(Reminder(chat=chat, person=owner, text=text, schedule=schedule, due=due))
            for index, text in enumerate(islice(cycle(chatter()), things)):
                store.facts.add(Fact(chat=chat, person=owner, text=f"Fact {index}: {text}"))
                store.items.add(Item(chat=chat, person=owner, list="shopping", text=f"thing {index}"))
                if index % 4 == 0:
                    store.notebook.add(Note(chat=chat, topic=0, message=chat, text=text))
    with closing(sqlite3.connect(rig.home / "hoshi.db")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _add_history(store: Store, rig: Rig, chats: int, count: int, now: datetime) -> None:
    """In bulk, with a decision for each message. The search index is filled once, not row by row."""
    run = store.db.run
    run("PRAGMA cache_size = -400000")
    run("CREATE TEMP TABLE lines (id INTEGER PRIMARY KEY, sender, name, text)")
    for index, (text, person) in enumerate(zip(chatter(), cycle(rig.people))):
        run("INSERT INTO lines VALUES (?, ?, ?, ?)", index, person.id, person.name, text)
    trigger = store.db.value("SELECT sql FROM sqlite_master WHERE name = 'search_added'")
    run("DROP TRIGGER search_added")
    run(
        f"""WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {count})
        INSERT INTO messages (chat, topic, ref, role, sender, name, text, at, about, pending)
        SELECT 1 + n % {chats}, 0, n - {count}, 'person', sender, name, text, ? + n * ?, '', 0
        FROM numbers CROSS JOIN lines ON lines.id = n / {chats} % {len(chatter())}""",
        (now - YEAR).timestamp(),
        YEAR.total_seconds() / count,
    )
    run("INSERT INTO search (rowid, chat, words) SELECT id, chat, text FROM messages")
    run("INSERT INTO search (search) VALUES ('optimize')")  # as the nightly upkeep leaves it
    run(trigger)
    run(
        """INSERT INTO decisions (id, chat, at, action, reason, p_ignore, p_steer, p_new_turn, forces)
        SELECT id, chat, at, 'ignore', 'chatter', 0.98, 0, 0.02, '{}' FROM messages"""
    )


def calendar_file(events: int, label: str) -> bytes:
    """Spread over the coming year. One in ten repeats weekly."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:benchmark"]
    for index in range(events):
        start = datetime.now(UTC) + timedelta(hours=3) + YEAR * index / events
        lines += ["BEGIN:VEVENT", f"UID:{label}-{index}", f"SUMMARY:{label} {index}"]
        lines += [f"DTSTART:{start:%Y%m%dT%H0000Z}", "DURATION:PT1H"]
        lines += ["RRULE:FREQ=WEEKLY", "END:VEVENT"] if index % 10 == 0 else ["END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""]).encode()


def export(messages: int) -> str:
    """As Telegram Desktop writes one."""
    random, at, rows = Random(0), datetime(2025, 1, 1, tzinfo=UTC), []
    for index in range(messages):
        at += timedelta(seconds=random.lognormvariate(4.5, 2))
        speaker = random.randrange(len(NAMES))
        rows.append(
            {"id": index + 1, "type": "message", "text": random.choice(chatter())}
            | {"date": f"{at:%Y-%m-%dT%H:%M:%S}", "date_unixtime": str(int(at.timestamp()))}
            | {"from": NAMES[speaker], "from_id": f"user{speaker + 1}"}
        )
    return json.dumps({"name": "Familia", "type": "private_group", "id": 1, "messages": rows})

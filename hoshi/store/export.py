"""One chat's data as JSON that a person can read, a row to a line."""

import json
from collections.abc import Generator, Iterable, Iterator
from datetime import datetime, tzinfo
from sqlite3 import Cursor
from typing import Any

from hoshi.store.database import Database

# Hoshi's own machinery. A link holds the address of an event on a calendar server.
_LEFT_OUT = ("erasures", "former_addresses", "jobs", "links", "members", "outbox", "timers")
_SHOWN = {
    "connections": "id, person, kind, name",  # never its address, user or password
    # A command that is still being answered can carry a password.
    "messages": """id, topic, role, sender, name, iif(role = 'command', '', text) AS text, at, reply_to,
        media, forwarded_from, about""",
}
_TIMES = ("at", "due", "again", "first", "last", "hushed_until")
_JSON = (
    "answers",
    "arguments",
    "forces",
    "media",
    "multipliers",
    "rhythm",
    "rows",
    "schedule",
    "span",
    "usage",
)


def chat_as_json(db: Database, chat: int, zone: tzinfo) -> Generator[str, None, None]:
    """Pieces of one object, all from the same moment however long the reader takes."""
    db.run("BEGIN")
    try:
        (settings,) = _rows(db.run("SELECT * FROM chats WHERE id = ?", chat), zone)
        yield f'{{\n"chat": {settings}'
        people = db.run("SELECT * FROM people WHERE id IN (SELECT person FROM members WHERE chat = ?)", chat)
        yield from _section("members", _rows(people, zone))
        for table, columns in db.tables().items():
            if "chat" in columns and table not in _LEFT_OUT:
                sql = f"SELECT {_SHOWN.get(table, '*')} FROM {table} WHERE +chat = ? ORDER BY rowid"
                yield from _section(table, _rows(db.run(sql, chat), zone))
        yield "\n}\n"
    finally:
        db.run("ROLLBACK")


def _section(name: str, rows: Iterable[str]) -> Iterator[str]:
    yield f',\n"{name}": ['
    for index, row in enumerate(rows):
        yield f"{',' if index else ''}\n  {row}"
    yield "\n]"


def _rows(cursor: Cursor, zone: tzinfo) -> Iterator[str]:
    names = [column[0] for column in cursor.description]
    for row in cursor:
        cells = zip(names, row, strict=True)
        shown = {name: _readable(name, value, zone) for name, value in cells if name != "chat"}
        yield json.dumps(shown, ensure_ascii=False)


def _readable(name: str, value: Any, zone: tzinfo) -> Any:
    if name in _TIMES and isinstance(value, float):
        return datetime.fromtimestamp(value, zone).isoformat(timespec="seconds")
    return json.loads(value) if name in _JSON and value is not None else value

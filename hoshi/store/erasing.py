"""Removing the rows of a person, of a chat, or of a person in one chat. Every step can be repeated.

The tables are read from the schema: a row is a chat's by its `chat`, and a person's by `person` or `sender`.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime

from hoshi.store.sweeping import Steps, batches, last_row, sweep
from hoshi.store.table import Table

# What a chat needs in order to go on working.
_FRAME = ("former_addresses", "members", "timers")
# Connections go first, or a sync would pass the deletions on. The long tables go last.
_ORDER = {"connections": -1, "links": 1, "decisions": 2, "messages": 3}
# A link that outlived its row would make the next sync delete the server's copy.
_LINKS = {
    "events": """(connection, uid) IN (
        SELECT connections.id, uid FROM events JOIN connections USING (chat) WHERE events.id IN ({rows}))""",
    "items": "item IN ({rows})",
}
_IN_PRIVATE = "chat IN (SELECT id FROM chats WHERE private)"
# Of Hoshi's posts, only answers to other people's messages stay: its reminders, briefs and listings may quote
# anyone. One that is still to be sent stays too, unless it replies to something that has gone.
_MAY_QUOTE = """role = 'hoshi'
    AND NOT EXISTS (SELECT 1 FROM messages AS asked
        WHERE asked.id = messages.reply_to AND asked.role IN ('person', 'bot'))
    AND NOT (id IN (SELECT message FROM outbox)
        AND (reply_to IS NULL OR reply_to IN (SELECT id FROM messages)))"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Erasure:
    id: int = 0
    at: datetime
    chat: int | None = None  # None is everywhere
    person: int | None = None  # None is everyone
    notice: int | None = None  # the post that will say when it is done
    language: str = "en"
    last_rows: dict[str, int] = field(default_factory=dict)  # by table: what comes afterwards is kept
    shared: tuple[int, ...] = ()  # the chats where the person's rows have been found so far


class Erasures(Table[Erasure]):
    name = "erasures"
    record = Erasure

    def begin(self, erasure: Erasure) -> Erasure:
        """Work on what is to go ends at once, so that it adds nothing more."""
        theirs = """chat = coalesce(?1, chat)
            AND (?2 IS NULL OR ?2 = (SELECT sender FROM messages WHERE id = message))"""
        with self.db.atomic():
            for work in ("jobs WHERE", "requests WHERE fate IN ('waiting', 'in_hand') AND"):
                self.db.run(f"DELETE FROM {work} {theirs}", erasure.chat, erasure.person)
            self._release_work()
            last_rows = {table: last_row(self.db, table) for table in self.db.tables()}
            return self.add(replace(erasure, last_rows=last_rows))

    def first(self) -> Erasure | None:
        return self._first("1 ORDER BY id")

    def steps(self, erasure: Erasure) -> Steps:
        if erasure.person is not None:
            yield from self._person(erasure)
        if (chat := self._whole_chat(erasure)) is not None:
            yield from self._chat(erasure, chat)
        self.db.run("DELETE FROM people WHERE id NOT IN (SELECT person FROM members)")

    def jobs_that_saw(self, erasure: Erasure) -> list[int]:
        """Other people's jobs, whose transcripts may hold the person's words until they end."""
        sql = f"SELECT id FROM jobs WHERE chat IN ({_listed(self[erasure.id].shared)})"
        return [job for (job,) in self.db.run(sql)]

    def _whole_chat(self, erasure: Erasure) -> int | None:
        if erasure.chat is not None:
            return erasure.chat if erasure.person is None else None
        private: int | None = self.db.value("SELECT id FROM chats WHERE address = ?", erasure.person)
        return private

    def _person(self, erasure: Erasure) -> Steps:
        here = "1" if erasure.chat is None else f"chat = {erasure.chat}"
        for table, columns in self._tables():
            for column in {"person", "sender"}.intersection(columns):
                if "chat" in columns or erasure.chat is None:
                    yield from self._delete(erasure, table, f"{here} AND {column} = {erasure.person}")
        shared = f"chat IN ({_listed(self[erasure.id].shared)})"
        yield from self._delete(erasure, "messages", f"{shared} AND {_MAY_QUOTE}")
        # The title of the job in hand is the start of someone's message, and nothing says whose.
        yield from sweep(self.db, "decisions", f"{shared} AND busy != '…'", assign="busy = '…'")
        yield from sweep(self.db, "changes", f"({shared} OR {_IN_PRIVATE}) AND {_holds(erasure.person)}")

    def _chat(self, erasure: Erasure, chat: int) -> Steps:
        yield from sweep(self.db, "changes", f"{_IN_PRIVATE} AND {_holds(chat)}")
        for table, columns in self._tables():
            if self.db.value("SELECT 1 FROM pragma_foreign_key_list(?) WHERE on_delete = 'SET NULL'", table):
                yield from sweep(self.db, table, f"chat = {chat}", assign="chat = NULL")
            elif "chat" in columns and table not in _FRAME:
                yield from self._delete(erasure, table, f"chat = {chat}")
        self.db.run("UPDATE chats SET multipliers = '{}' WHERE id = ?", chat)
        if erasure.person is not None:
            self.db.run(
                """UPDATE chats SET title = '', zone = NULL, language = NULL, quiet_hours = NULL,
                brief_at = NULL, rhythm = '{}' WHERE id = ?""",
                chat,
            )
        self.db.run(
            """DELETE FROM chats WHERE id = ?1 AND (NOT approved OR ?2)
            AND NOT EXISTS (SELECT 1 FROM messages WHERE chat = ?1)""",
            chat,
            erasure.person is not None,
        )

    def _tables(self) -> list[tuple[str, list[str]]]:
        found = (table for table in self.db.tables().items() if table[0] != self.name)
        return sorted(found, key=lambda table: _ORDER.get(table[0], 0))

    def _delete(self, erasure: Erasure, table: str, condition: str) -> Steps:
        if table == "messages":
            condition += f" AND id != {erasure.notice or 0}"
        notes_chats = erasure.person is not None and "chat" in self.db.tables()[table]
        for rows in batches(self.db, table, condition, erasure.last_rows.get(table, 0)):
            if rows:
                with self.db.atomic():
                    if notes_chats:
                        self._note_chats(erasure, table, rows)
                    if table in _LINKS:
                        self.db.run(f"DELETE FROM links WHERE {_LINKS[table].format(rows=rows)}")
                    self.db.run(f"DELETE FROM {table} WHERE rowid IN ({rows})")
                    self._release_work()
            yield

    def _note_chats(self, erasure: Erasure, table: str, rows: str) -> None:
        found = self.db.run(f"SELECT DISTINCT chat FROM {table} WHERE rowid IN ({rows}) AND chat NOT NULL")
        self.set(erasure.id, shared=tuple({*self[erasure.id].shared, *(chat for (chat,) in found)}))

    def _release_work(self) -> None:
        """What other people had put in the hands of a job that has gone is still owed to them."""
        self.db.run(
            """UPDATE requests INDEXED BY requests_open SET fate = 'waiting', job = NULL
            WHERE fate IN ('waiting', 'in_hand') AND job NOT NULL AND job NOT IN (SELECT id FROM jobs)"""
        )
        self.db.run(
            """UPDATE notebook SET after_job = NULL, parked = 1
            WHERE after_job NOT NULL AND after_job NOT IN (SELECT id FROM jobs)"""
        )


def _holds(id: int | None) -> str:
    """An Undo keeps copies of rows as JSON lists, and would bring them back. A wrong match loses an Undo."""
    return f"instr(rows, ',{id},')"


def _listed(ids: tuple[int, ...]) -> str:
    return ", ".join(map(str, ids))

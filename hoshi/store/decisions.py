"""The log of what the gate decided, and of what followed."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from hoshi.core.decisions import UNCERTAIN_BELOW, Correction, Decision
from hoshi.store.table import Table

SLICE = 2000  # decisions that one query reads, which takes a few milliseconds
_LAST_ID = 2**63 - 1
_UNCERTAIN = f"max(p_ignore, p_steer, p_new_turn) < {UNCERTAIN_BELOW}"


class Tally(NamedTuple):
    """So many decisions that are alike in all that a summary counts."""

    action: str
    uncertain: bool
    failed_open: bool
    outcome: str | None
    milliseconds: float | None  # rounded; None if no judge was asked
    decisions: int


class Decisions(Table[Decision]):
    name = "decisions"
    record = Decision

    def log(self, decision: Decision) -> None:
        """A message has one decision. An edit's replaces the first."""
        self.delete(decision.id)
        self.add(decision)
        self.db.run("UPDATE messages SET pending = 0 WHERE id = ?", decision.id)

    def unasked(self, chat: int, since: datetime) -> list[Decision]:
        """When Hoshi chose to volunteer, or to react."""
        clause = "chat = ? AND reason IN ('open_question', 'good_news') AND at > ? ORDER BY at"
        return self._select(clause, chat, since.timestamp())

    def with_outcomes(self, chat: int, since: datetime) -> list[Decision]:
        return self._select(
            "chat = ? AND outcome IS NOT NULL AND at > ? ORDER BY at", chat, since.timestamp()
        )

    def labelled(self) -> list[Decision]:
        return self._select("label IS NOT NULL ORDER BY id")

    def corrections(self, chat: int, since: datetime, limit: int) -> tuple[Correction, ...]:
        rows = self.db.run(
            """SELECT text, outcome = 'missed' FROM decisions INDEXED BY decisions_outcome
            JOIN messages USING (id)
            WHERE decisions.chat = ? AND decisions.at > ? AND outcome IS NOT NULL
            AND outcome IN ('missed', 'corrected') ORDER BY decisions.at DESC LIMIT ?""",
            chat,
            since.timestamp(),
            limit,
        )
        return tuple(Correction(text, bool(missed)) for text, missed in rows)

    def tallies(self, chat: int, start: datetime, end: datetime) -> Iterator[list[Tally]]:
        query = f"""SELECT action, {_UNCERTAIN}, reason = 'failed_open', outcome,
            round(milliseconds, milliseconds < 10), count(*) FROM slice GROUP BY 1, 2, 3, 4, 5"""
        return (list(map(Tally._make, rows)) for rows in self._sliced(query, chat, start, end))

    def to_label(self, chat: int, start: datetime, end: datetime) -> Iterator[list[int]]:
        """The ids of the uncertain ones that have no label yet."""
        query = f"SELECT id FROM slice WHERE {_UNCERTAIN} AND label IS NULL"
        return ([id for (id,) in rows] for rows in self._sliced(query, chat, start, end))

    def _sliced(self, query: str, chat: int, start: datetime, end: datetime) -> Iterator[list[Any]]:
        """Run a query on one slice of (start, end] after another, so that the caller can pause between."""
        between = "FROM decisions WHERE chat = ? AND (at, id) > (?, ?) AND (at, id) <= (?, ?)"
        after, last = (start.timestamp(), _LAST_ID), (end.timestamp(), _LAST_ID)
        while after != last:
            edge = f"SELECT at, id {between} ORDER BY at, id LIMIT 1 OFFSET {SLICE - 1}"
            (upto,) = self.db.run(edge, chat, *after, *last).fetchall() or [last]
            yield self.db.run(f"WITH slice AS (SELECT * {between}) {query}", chat, *after, *upto).fetchall()
            after = upto

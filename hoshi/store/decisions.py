"""The log of what the gate decided, and of what followed."""

from datetime import datetime

from hoshi.core.decisions import Correction, Decision
from hoshi.store.table import Table


class Decisions(Table[Decision]):
    name = "decisions"
    record = Decision

    def log(self, decision: Decision) -> None:
        """A message has one decision. An edit's replaces the first."""
        self.delete(decision.id)
        self.add(decision)
        self.db.run("UPDATE messages SET pending = 0 WHERE id = ?", decision.id)

    def between(self, chat: int, start: datetime, end: datetime) -> list[Decision]:
        clause = "chat = ? AND at > ? AND at <= ? ORDER BY at, id"
        return self._select(clause, chat, start.timestamp(), end.timestamp())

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

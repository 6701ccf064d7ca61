"""Writes first_schema.sql: `python -m tests.operating.dump_first_schema`. Only before the first release."""

from pathlib import Path

from hoshi.store import Store
from hoshi.store.erasing import Erasure, Erasures
from hoshi.store.sweeping import tables
from tests.operating.household import NOW, furnish


def dump():
    store = Store()
    db, household = store.db, furnish(store)
    Erasures(db).begin(Erasure(at=NOW, chat=household.club.id))
    db.run("UPDATE _sqlite_migrations SET applied_at = ?", str(NOW))
    schema = db.run(
        """SELECT type, sql FROM sqlite_master WHERE sql NOT NULL AND name != 'sqlite_sequence'
        AND NOT (type = 'table' AND name GLOB 'search_*')"""
    ).fetchall()
    yield "-- A database as the first release wrote it. Every later version must open it whole."
    yield from (f"{sql};" for kind, sql in schema if kind != "trigger")
    for table in ("_sqlite_migrations", *tables(db)):
        for row in db.run(f"SELECT * FROM {table}").fetchall():
            cells = ", ".join(db.value("SELECT quote(?)", cell) for cell in row)
            yield f"INSERT INTO {table} VALUES ({cells});"
    yield "INSERT INTO search (rowid, chat, words) SELECT * FROM searchable;"
    yield from (f"{sql};" for kind, sql in schema if kind == "trigger")


if __name__ == "__main__":
    Path(__file__).with_name("first_schema.sql").write_text("\n".join(dump()) + "\n", encoding="utf-8")

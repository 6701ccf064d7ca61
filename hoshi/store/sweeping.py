"""Going through whole tables in steps so short that the bot carries on between them."""

from collections.abc import Iterator
from datetime import datetime

from hoshi.store import Store
from hoshi.store.database import Database

Steps = Iterator[None]

_ROWS_READ, _ROWS_CHANGED = 2000, 50
_NEEDED = """
    pending
    OR EXISTS (SELECT 1 FROM requests WHERE message = messages.id AND +fate IN ('waiting', 'in_hand'))
    OR id IN (SELECT message FROM jobs UNION ALL SELECT coalesce(steps_post, 0) FROM jobs)
    OR id IN (SELECT message FROM notebook)
    OR id IN (SELECT message FROM outbox)
    OR id IN (SELECT message FROM firings WHERE again IS NOT NULL)"""


def last_row(db: Database, table: str) -> int:
    return int(db.value(f"SELECT max(rowid) FROM {table}") or 0)


def batches(db: Database, table: str, condition: str, up_to: int | None = None) -> Iterator[str]:
    """The matching rowids as SQL lists, oldest first. One is empty where a stretch had no match."""
    up_to = last_row(db, table) if up_to is None else up_to
    start = db.value(f"SELECT min(rowid) FROM {table}")
    while start is not None and start <= up_to:
        end = min(start + _ROWS_READ, up_to)
        sql = f"SELECT rowid FROM {table} NOT INDEXED WHERE rowid BETWEEN ? AND ? AND ({condition}) LIMIT ?"
        found = [rowid for (rowid,) in db.run(sql, start, end, _ROWS_CHANGED)]
        yield ", ".join(map(str, found))
        reached = found[-1] if len(found) == _ROWS_CHANGED else end
        start = db.value(f"SELECT min(rowid) FROM {table} WHERE rowid > ?", reached)


def sweep(db: Database, table: str, condition: str, *, assign: str = "", up_to: int | None = None) -> Steps:
    """Delete the matching rows, or make an assignment in them."""
    change = f"UPDATE {table} SET {assign}" if assign else f"DELETE FROM {table}"
    for rows in batches(db, table, condition, up_to):
        if rows:
            db.run(f"{change} WHERE rowid IN ({rows})")
        yield


def drop_older(db: Database, table: str, moment: datetime) -> Steps:
    return sweep(db, table, f"at < {moment.timestamp()}")


def drop_history(db: Database, before: datetime) -> Steps:
    """Decisions and requests go with their messages."""
    return sweep(db, "messages", f"at < {before.timestamp()} AND NOT ({_NEEDED})")


def purge_index(store: Store) -> Steps:
    """Its last step would wait for other readers of the file, so no step may wait for long."""
    steps, patience = store.search.purge(), store.db.value("PRAGMA busy_timeout")
    while True:
        store.db.run("PRAGMA busy_timeout = 20")
        try:
            next(steps)
        except StopIteration:
            return
        finally:
            store.db.run(f"PRAGMA busy_timeout = {patience}")
        yield

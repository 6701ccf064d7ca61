"""Rewriting the database file without its dead bytes, while the bot goes on using it.

`secure_delete` overwrites a deleted row, but not the copies left behind when SQLite moved it between pages.
VACUUM removes those, and locks every writer out until it ends. So a clean copy is made with no lock, then
written back in one transaction, which is abandoned as soon as the bot has something to write.
"""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Event

from hoshi.core.errors import Problem
from hoshi.store.backups import Backups, copy, reading
from hoshi.store.database import Database

# Fewer than an empty database has, so that the first step cannot be the one that commits.
_PAGES_A_STEP = 32
_STEPS_A_SYNC = 8


class _GaveWay(Exception):
    pass


async def scrub(db: Database, backups: Backups) -> bool:
    """False, with nothing changed, if the database was in use or the disk had no room."""
    wanted = Event()

    def notice(sql: str) -> None:
        if not sql.lstrip().startswith(("SELECT", "PRAGMA", "--")):
            wanted.set()

    db._connection.set_trace_callback(notice)
    try:
        return await asyncio.to_thread(_rewrite, backups, wanted)
    except (_GaveWay, Problem, sqlite3.OperationalError):
        return False
    finally:
        wanted.set()
        db._connection.set_trace_callback(None)


def _rewrite(backups: Backups, wanted: Event) -> bool:
    database, clean = backups.database, backups.folder / "partial-scrubbed"
    with backups.held(), reading(database) as watcher, closing(sqlite3.connect(database, timeout=0)) as live:
        version = watcher.execute("PRAGMA data_version").fetchall()

        def after_step(status: int, remaining: int, _: int) -> None:
            if status == sqlite3.SQLITE_DONE:
                return
            # The write lock is held from the first step on, so nothing can slip in after this check.
            if wanted.is_set() or watcher.execute("PRAGMA data_version").fetchall() != version:
                raise _GaveWay
            if remaining // _PAGES_A_STEP % _STEPS_A_SYNC == 0:  # or the commit would hold the lock for long
                os.fsync(log.fileno())

        try:
            copy(database, clean)
            with reading(clean) as source, Path(f"{database}-wal").open("r+b") as log:
                source.backup(live, pages=_PAGES_A_STEP, progress=after_step)
            live.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()  # the slow part, which blocks nobody
            ((busy, _, _),) = live.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            clean.unlink(missing_ok=True)
    return not busy

"""Copies of the database: taking, checking, rotating and restoring them. All of it blocks, for a thread."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock

from hoshi.core.errors import Problem
from hoshi.store.database import Database

_MIGRATIONS = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'hoshi'"


def reading(path: Path) -> closing[sqlite3.Connection]:
    """A connection that can neither change the file nor create it."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None))


def check(path: Path) -> None:
    """A `Problem` unless it is a whole database that this version can open."""
    if not path.is_file():
        raise Problem(f"There is no file at {path}.")
    try:
        with reading(path) as source, closing(Database(None)) as ours:
            (verdict,) = source.execute("PRAGMA integrity_check(1)").fetchone()
            applied = set(source.execute(_MIGRATIONS))
            known = set(ours.run(_MIGRATIONS))
    except sqlite3.Error as error:
        raise Problem(f"{path} is damaged, or is not a Hoshi database: {error}.") from None
    if verdict != "ok" or not applied:
        raise Problem(f"{path} is damaged, or is not a Hoshi database.")
    if applied - known:
        raise Problem(f"{path} was written by a newer Hoshi.")


def copy(database: Path, target: Path) -> None:
    """One moment's live rows and no dead bytes, in a private file that appears whole or not at all."""
    try:
        with NamedTemporaryFile(dir=target.parent, prefix="partial-", delete=False) as file:
            partial = Path(file.name)
        try:
            with reading(database) as source:
                source.execute("VACUUM INTO ?", [str(partial)])
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Problem(f"{database} could not be copied to {target}: {cause}.") from None


class Backups:
    """The copies that Hoshi makes by itself, in `backups` beside the database."""

    def __init__(self, database: Path, keep: int) -> None:
        self.database = database
        self.folder = database.parent / "backups"
        self._keep = keep

    def daily(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("daily-*.db"))

    def rotate(self, now: datetime) -> None:
        """An old copy goes only once the new one is on disk."""
        with self.held():
            self._remove("partial-*")
            if self._keep:
                copy(self.database, self.folder / f"daily-{now:%Y-%m-%d}.db")
            for old in self.daily()[: -self._keep or None]:
                old.unlink()

    def clear(self) -> None:
        with self.held():
            self._remove("daily-*", "replaced-*", "partial-*")

    def restore(self, source: Path, now: datetime) -> Path | None:
        """Hoshi must not be running. Returns where the database that was replaced has been put."""
        check(source)
        with self.held():
            fresh = self.folder / "partial-restored"
            copy(source, fresh)
            kept = self.folder / f"replaced-{now:%Y-%m-%d-%H%M%S-%f}.db" if self.database.exists() else None
            # Moved and not copied, since it may be damaged. Its log belongs to it, and would ruin another.
            for suffix in ("", "-wal", "-shm"):
                part = Path(f"{self.database}{suffix}")
                if kept and part.exists():
                    part.replace(f"{kept}{suffix}")
                part.unlink(missing_ok=True)
            fresh.replace(self.database)
        return kept

    @contextmanager
    def held(self) -> Iterator[None]:
        """One user at a time, so that a copy begun before a /forget cannot land after it."""
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self.folder / "lock", mode=0o600):
                yield
        except OSError as error:
            raise Problem(f"The folder {self.folder} cannot be used: {error.strerror}.") from None

    def _remove(self, *patterns: str) -> None:
        for pattern in patterns:
            for path in self.folder.glob(pattern):
                path.unlink()

"""The one SQLite connection: opening, migrating and transactions."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from hoshi.core.errors import Problem, StoreError

Row = Sequence[Any]


def _migrations() -> dict[str, str]:
    scripts = sorted((files("hoshi.store") / "migrations").iterdir(), key=lambda script: script.name)
    return {script.name.removesuffix(".sql"): script.read_text(encoding="utf-8") for script in scripts}


def _apply(scripts: dict[str, str], connection: sqlite3.Connection) -> None:
    import sqlite_utils  # only when needed, since it loads NumPy

    migrations = sqlite_utils.Migrations("hoshi")
    for name, script in scripts.items():

        @migrations(name=name)
        def migrate(db: sqlite_utils.Database, script: str = script) -> None:
            db.executescript(script)

    migrations.apply(sqlite_utils.Database(connection, execute_plugins=False))


class Database:
    """Never await inside a transaction: every task shares this connection."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.on_commit: list[Callable[[], None]] = []
        self.journal: list[tuple[str, int, Row | None]] | None = None
        self._after_commit: list[Callable[[], object]] = []
        try:
            if path:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not path.exists():
                    path.touch(mode=0o600)
            self._connection = sqlite3.connect(path or ":memory:", isolation_level=None)
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            raise Problem(f"The database {path} (in HOSHI_HOME) cannot be opened: {error}.") from None

    def _migrate(self) -> None:
        scripts, applied = _migrations(), set()
        if self.value("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'"):
            applied = {name for (name,) in self.run("SELECT name FROM _sqlite_migrations")}
        if applied - scripts.keys():
            self.close()
            raise Problem(f"{self.path} was written by a newer Hoshi. Upgrade Hoshi, or restore a backup.")
        # Deleted rows are overwritten, so that forgetting is real.
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            self.run(f"PRAGMA {pragma}")
        if scripts.keys() - applied:
            _apply(scripts, self._connection)

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._connection.execute(sql, values)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:  # a fault in the statement, not in the disk
                raise
            raise StoreError(f"The database cannot be used: {error}.") from error

    def value(self, sql: str, *values: object) -> Any:
        rows = self.run(sql, *values).fetchall()
        return rows[0][0] if rows else None

    def tables(self) -> dict[str, list[str]]:
        """Every table and its columns, from the schema itself. Triggers look after the search index."""
        found: dict[str, list[str]] = {}
        for table, column in self.run(
            """SELECT tables.name, columns.name
            FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
            WHERE tables.type = 'table' AND tables.name != 'search' AND tables.name NOT GLOB 'search_*'
            AND tables.name NOT GLOB '*sqlite_*' ORDER BY tables.name, columns.cid"""
        ):
            found.setdefault(table, []).append(column)
        return found

    @contextmanager
    def _syncing(self, wanted: bool) -> Iterator[None]:
        if wanted or self._connection.in_transaction:
            yield
            return
        self.run("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.run("PRAGMA synchronous = FULL")

    @contextmanager
    def atomic(self, *, synced: bool = True) -> Iterator[None]:
        """All or nothing; nests. It takes the write lock first, since the CLI may be writing too.

        A write on which nothing outside rests yet need not be `synced`. It survives a crash of the process
        all the same, and a power cut once any synced commit has followed it.
        """
        nested = self._connection.in_transaction
        callbacks = len(self._after_commit)
        with self._syncing(synced):
            self.run("SAVEPOINT nested" if nested else "BEGIN IMMEDIATE")
            try:
                yield
                self.run("RELEASE nested" if nested else "COMMIT")
            except BaseException:
                del self._after_commit[callbacks:]
                if nested and self._connection.in_transaction:
                    self.run("ROLLBACK TO nested")
                    self.run("RELEASE nested")
                else:
                    self._connection.rollback()
                raise
        if not nested:
            committed, self._after_commit = self._after_commit, []
            for callback in (*committed, *self.on_commit):
                callback()

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Act on the world only once the reason for it is on disk."""
        if self._connection.in_transaction:
            self._after_commit.append(callback)
        else:
            callback()

    def close(self) -> None:
        self._connection.close()

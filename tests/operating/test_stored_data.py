"""Backing up, restoring, exporting, and opening databases from other versions."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hoshi.app.bot import sole_copy
from hoshi.core.chats import Role
from hoshi.core.errors import Problem
from hoshi.store import Store
from hoshi.store.erasing import Erasures
from hoshi.store.table import Table
from tests.operating.household import ANA, bytes_in, say


def contents(store):
    return {table: store.db.run(f"SELECT * FROM {table}").fetchall() for table in store.db.tables()}


def from_a_newer_version(path):
    with closing(Store(path)) as store:
        store.db.run("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('hoshi', '999_later')")


def test_a_backup_taken_while_running_restores_everything(hoshi, home, store, household, tmp_path):
    before = contents(store)
    with sole_copy(home):
        assert hoshi("backup", "my copy #1.db")[0] == 0
        assert hoshi("restore", "my copy #1.db") == (1, "Hoshi is running. Stop it first.")
    say(store, household.group.id, ANA, "afterwards")
    store.close()

    assert hoshi("restore", "my copy #1.db")[0] == 0

    assert (tmp_path / "my copy #1.db").stat().st_mode & 0o777 == 0o600
    with closing(Store(home / "hoshi.db")) as restored:
        assert contents(restored) == before
        assert restored.search.with_all(household.group.id, ["anagroup"], 5)
    (kept,) = (home / "backups").glob("replaced-*.db")
    assert hoshi("restore", kept)[0] == 0
    with closing(Store(home / "hoshi.db")) as restored:
        assert restored.messages.count(text="afterwards") == 1


def test_a_backup_replaces_a_damaged_database_and_its_log(hoshi, home, store, household):
    hoshi("backup", "copy.db")
    before = contents(store)
    store.close()
    (home / "hoshi.db").write_text("damaged")
    (home / "hoshi.db-wal").write_text("damaged too")

    assert hoshi("restore", "copy.db")[0] == 0

    with closing(Store(home / "hoshi.db")) as restored:
        assert contents(restored) == before


def test_a_backup_never_overwrites_a_file(hoshi, home, household):
    status, said = hoshi("backup", home / "hoshi.db")
    assert status == 1 and "already exists" in said
    assert hoshi("backup", "no/such/folder.db")[0] == 1


@pytest.mark.parametrize("fault", ["missing", "empty", "text", "cut short", "foreign", "newer"])
def test_a_file_that_is_no_sound_backup_changes_nothing(hoshi, home, store, household, tmp_path, fault):
    file = tmp_path / "bad.db"
    if fault == "cut short":
        hoshi("backup", file)
        file.write_bytes(file.read_bytes()[:-20_000])
    elif fault == "foreign":
        with closing(sqlite3.connect(file)) as other:
            other.execute("CREATE TABLE recipes (name)")
    elif fault == "newer":
        from_a_newer_version(file)
    elif fault != "missing":
        file.write_text("hello" * (fault == "text"))
    store.close()
    before = (home / "hoshi.db").read_bytes()

    status, said = hoshi("restore", file)

    assert status == 1 and str(file) in said
    assert (home / "hoshi.db").read_bytes() == before


def test_a_newer_database_is_refused_untouched(home):
    from_a_newer_version(home / "hoshi.db")
    before = bytes_in(home)
    with pytest.raises(Problem, match="newer"):
        Store(home / "hoshi.db")
    assert bytes_in(home) == before


def test_the_first_schema_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "first.db")) as first:
        first.executescript(
            f"BEGIN; {Path(__file__).with_name('first_schema.sql').read_text('utf-8')} COMMIT;"
        )
        names = first.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*sqlite_*' "
            "AND name NOT GLOB 'search*'"
        ).fetchall()
        cursors = {name: first.execute(f"SELECT * FROM {name}") for (name,) in names}
        before = {name: ([c[0] for c in rows.description], rows.fetchall()) for name, rows in cursors.items()}

    with closing(Store(tmp_path / "first.db")) as store:
        for table, (columns, rows) in before.items():
            assert rows, table
            assert store.db.run(f"SELECT {', '.join(columns)} FROM {table}").fetchall() == rows
        for table in (*vars(store).values(), *vars(store.calendar).values(), Erasures(store.db)):
            if isinstance(table, Table) and table.name in before:
                assert len(table.where()) == len(before[table.name][1])
        assert store.search.with_all(1, ["anagroup"], 5)
        assert store.db.run("PRAGMA foreign_key_check").fetchall() == []


def test_an_export_holds_one_chat_and_no_calendar_secret(hoshi, store, household):
    say(store, household.group.id, ANA, "/calendar hidden-password", role=Role.COMMAND, pending=True)
    say(store, household.group.id, ANA, 'niño "星"\n')

    status, said = hoshi("export", "family")

    assert status == 0, said
    exported = json.loads(said)
    assert exported["chat"]["title"] == "Family"
    assert [member["name"] for member in exported["members"]] == ["Anastasia", "Benedict"]
    assert exported["messages"][-1]["text"] == 'niño "星"\n' and "星" in said
    assert exported["messages"][0]["at"] == "2027-03-01T17:00:00+01:00"
    for section, field in (("reminders", "text"), ("items", "text"), ("facts", "text"), ("events", "title")):
        assert [row[field] for row in exported[section]] == ["anagroup", "bengroup"]
    assert not any(word in said for word in ("hidden", "calendar.example", "anaclub", "anaprivate"))


def test_an_export_to_a_file_is_private(hoshi, household, tmp_path):
    assert hoshi("export", "anastasia", "--output", "ana.json")[0] == 0
    assert "anaprivate" in (tmp_path / "ana.json").read_text()
    assert (tmp_path / "ana.json").stat().st_mode & 0o777 == 0o600
    assert hoshi("export", "300", "--output", "ana.json")[0] == 1


def test_with_several_groups_an_export_lists_them(hoshi, household):
    assert hoshi("export") == (
        1,
        "Give the title or id of one of these chats: 'Family' (-300), 'Club' (-200).",
    )


@pytest.mark.parametrize("command", [["backup"], ["export"], ["forget", "Family"]])
def test_with_no_database_none_is_made(hoshi, home, command):
    status, said = hoshi(*command)
    assert status == 1 and "no database" in said and not home.exists()

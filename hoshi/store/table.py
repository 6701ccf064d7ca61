"""A table whose rows are frozen dataclasses, with one column for each field."""

from collections.abc import Callable
from dataclasses import fields, replace
from datetime import UTC, date, datetime
from enum import Enum
from functools import cache, partial
from types import NoneType, UnionType
from typing import Any, ClassVar, Generic, TypeVar, get_args, get_type_hints

from pydantic import ConfigDict, TypeAdapter

from hoshi.store.database import Database, Row

Record = TypeVar("Record")
Convert = Callable[[Any], Any]
from_timestamp = partial(datetime.fromtimestamp, tz=UTC)


@cache
def _json(kind: Any) -> TypeAdapter[Any]:
    # Wrapped in a tuple, because a bare dataclass would not take the setting for bytes.
    return TypeAdapter(tuple[kind], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def _codec(kind: Any) -> tuple[Convert, Convert] | None:
    """How to write and read a value that SQLite does not keep as it is."""
    if isinstance(kind, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    if kind in (int, float, str, bytes):
        return None
    if kind is bool:
        return int, bool
    if kind is datetime:
        return datetime.timestamp, from_timestamp
    if kind is date:
        return date.isoformat, date.fromisoformat
    if isinstance(kind, type) and issubclass(kind, Enum):
        return str, {member.value: member for member in kind}.__getitem__
    return (
        lambda value: _json(kind).dump_json((value,))[1:-1].decode(),
        lambda text: _json(kind).validate_json(f"[{text}]")[0],
    )


class Table(Generic[Record]):
    """Subclasses name the table and the record, and add their own queries. The first field is `id`."""

    name: ClassVar[str]
    record: type[Record]

    def __init__(self, db: Database) -> None:
        self.db = db
        hints = get_type_hints(self.record)
        self._fields = [field.name for field in fields(self.record)]  # type: ignore[arg-type]
        self._codecs = {name: codec for name in self._fields if (codec := _codec(hints[name]))}
        self._columns = ", ".join(f'"{name}"' for name in self._fields)
        self._insert = (
            f"INSERT INTO {self.name} ({self._columns}) VALUES ({', '.join('?' * len(self._fields))})"
        )

    def add(self, record: Record) -> Record:
        """The record as stored. An id of 0 is replaced by a new one."""
        row = [self._write(name, getattr(record, name)) for name in self._fields]
        if row[0]:
            self._remember(row[0])
            self.db.run(self._insert, *row)
            return record
        new_id = self.db.run(self._insert, None, *row[1:]).lastrowid or 0
        if self.db.journal is not None:
            self.db.journal.append((self.name, new_id, None))
        return replace(record, id=new_id)  # type: ignore[type-var]

    def update(self, record: Record, **changes: Any) -> Record:
        """Write only the named fields, and return the record with them changed."""
        self.set(record.id, **changes)  # type: ignore[attr-defined]
        return replace(record, **changes)  # type: ignore[type-var]

    def set(self, id: int, **changes: Any) -> None:
        self._remember(id)
        assignments = ", ".join(f'"{name}" = ?' for name in changes)
        values = (self._write(name, value) for name, value in changes.items())
        self.db.run(f"UPDATE {self.name} SET {assignments} WHERE id = ?", *values, id)

    def delete(self, id: int) -> None:
        self._remember(id)
        self.db.run(f"DELETE FROM {self.name} WHERE id = ?", id)

    def get(self, id: int | None) -> Record | None:
        return None if id is None else self._first("id = ?", id)

    def __getitem__(self, id: int) -> Record:
        record = self.get(id)
        if record is None:
            raise KeyError(f"{self.name} {id}")
        return record

    def where(self, **equal: Any) -> list[Record]:
        """Oldest first."""
        condition, values = self._matching(equal)
        return self._select(f"{condition} ORDER BY id", *values)

    def find(self, **equal: Any) -> Record | None:
        condition, values = self._matching(equal)
        return self._first(condition, *values)

    def count(self, **equal: Any) -> int:
        condition, values = self._matching(equal)
        return int(self.db.value(f"SELECT count(*) FROM {self.name} WHERE {condition}", *values))

    def raw(self, id: int) -> list[Any] | None:
        rows = self.db.run(f"SELECT {self._columns} FROM {self.name} WHERE id = ?", id).fetchall()
        return list(rows[0]) if rows else None

    def restore(self, id: int, row: Row | None) -> None:
        """Put back what `raw` returned."""
        if row is None:
            self.delete(id)
        else:
            assignments = ", ".join(f'"{name}" = excluded."{name}"' for name in self._fields)
            self.db.run(f"{self._insert} ON CONFLICT (id) DO UPDATE SET {assignments}", *row)

    def _select(self, clause: str, *values: object) -> list[Record]:
        """Times among the values must be timestamps."""
        rows = self.db.run(f"SELECT {self._columns} FROM {self.name} WHERE {clause}", *values)
        return [self._read(row) for row in rows]

    def _first(self, clause: str, *values: object) -> Record | None:
        records = self._select(f"{clause} LIMIT 1", *values)
        return records[0] if records else None

    def _earliest(self, column: str, condition: str = "1", *values: object) -> datetime | None:
        sql = f"SELECT min({column}) FROM {self.name} WHERE {column} IS NOT NULL AND {condition}"
        timestamp = self.db.value(sql, *values)
        return None if timestamp is None else from_timestamp(timestamp)

    def _matching(self, equal: dict[str, Any]) -> tuple[str, list[Any]]:
        condition = " AND ".join(f'"{name}" IS ?' for name in equal) or "1"
        return condition, [self._write(name, value) for name, value in equal.items()]

    def _remember(self, id: int) -> None:
        if self.db.journal is not None:
            self.db.journal.append((self.name, id, self.raw(id)))

    def _write(self, name: str, value: Any) -> Any:
        if type(value) is int and abs(value) >= 2**63:  # an id that a model or a person made up
            return str(value)
        return value if value is None or name not in self._codecs else self._codecs[name][0](value)

    def _read(self, row: Row) -> Record:
        values = dict(zip(self._fields, row, strict=True))
        for name, (_, read) in self._codecs.items():
            if values[name] is not None:
                values[name] = read(values[name])
        return self.record(**values)

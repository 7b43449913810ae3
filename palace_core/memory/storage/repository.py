"""Reading the learnings in one database. `tables` writes them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from palace_core.errors import InputError
from palace_core.memory.entries import Entry, content_key, from_document
from palace_core.memory.storage.database import Database
from palace_core.text import storable

_FIRST_PAGE = 64


class Row(NamedTuple):
    """Enough of a learning to put it in order."""

    confidence: float
    created_at: str
    number: int
    id: str


class Filed(NamedTuple):
    """Enough of a learning to tell whether it has changed, and which files its verdict depends on."""

    id: str
    revision: int
    retired: bool
    paths: tuple[str, ...]


class Shelf:
    def __init__(self, database: Database, wait: float) -> None:
        self._database = database
        self._wait = wait

    def size(self) -> int:
        return int(self._all("SELECT count(*) FROM learnings")[0][0])

    def is_empty(self) -> bool:
        return not self._all("SELECT 1 FROM learnings LIMIT 1")

    def entry(self, identifier: str) -> Entry | None:
        query = "SELECT json FROM learnings JOIN documents USING (number) WHERE id = ?"
        return next(self._entries(query, identifier), None)

    def numbered(self, number: int) -> Entry | None:
        return next(self._entries("SELECT json FROM documents WHERE number = ?", number), None)

    def entries(self) -> Iterator[Entry]:
        return self._entries("SELECT json FROM documents ORDER BY number")

    def filed(self) -> list[Filed]:
        query = """SELECT id, revision, retired,
                       (SELECT group_concat(path, char(0)) FROM anchors WHERE learning = number)
                   FROM learnings ORDER BY number"""
        return [
            Filed(id, revision, bool(retired), tuple(dict.fromkeys(paths.split("\0"))) if paths else ())
            for id, revision, retired, paths in self._all(query)
        ]

    def ids_holding(self, text: str) -> list[str]:
        return [id for (id,) in self._all("SELECT id FROM learnings WHERE instr(id, ?)", storable(text))]

    def ids_saying(self, content: str) -> list[str]:
        query = "SELECT id FROM learnings WHERE content_key = ? ORDER BY retired, number"
        return [id for (id,) in self._all(query, content_key(content))]

    def rows(self, numbers: list[int] | None, equal: Mapping[str, str | bool]) -> Iterator[Row]:
        """These learnings or all, if their columns have these values; most trusted and newest first."""
        conditions = [f"{column} = ? COLLATE NOCASE" for column in equal]
        values = list(equal.values())
        if numbers is not None:
            conditions.append("number IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(numbers))
        query = f"""SELECT confidence, created_at, number, id FROM learnings
                    WHERE {" AND ".join(conditions) or "true"} ORDER BY 1 DESC, 2 DESC, 3 DESC"""
        first = self._all(f"{query} LIMIT {_FIRST_PAGE}", *values)  # most callers stop early
        yield from map(Row._make, first)
        if len(first) == _FIRST_PAGE:
            given = set(first)
            yield from (Row._make(row) for row in self._all(query, *values) if row not in given)

    def saying(self, term: str) -> list[int]:
        """The learnings whose text has this term."""
        return self._numbers("rowid", "learnings_fts(?)", f"said: {_quoted(term)}")

    def suggesting(self, term: str, *, prefix: bool) -> list[int]:
        """The others that have it in their anchors or, with `prefix`, have a longer one anywhere."""
        quoted = _quoted(term)
        return self._numbers("rowid", "learnings_fts(?)", f"{quoted}{'*' * prefix} NOT said: {quoted}")

    def containing(self, text: str) -> list[int]:
        """The learnings whose text has these very characters."""
        pattern = text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
        return self._numbers("number", "learnings WHERE content LIKE ? ESCAPE '\\'", f"%{pattern}%")

    def anchored_in(self, path: str) -> dict[str, list[int]]:
        """The learnings anchored in this file or under this folder, by symbol. The root is the empty path."""
        under = "path > ?1 || '/' AND path < ?1 || '0'" if path else "path > ?1"
        for where in ("path = ?1", under):
            query = f"SELECT symbol, json_group_array(learning) FROM anchors WHERE {where} GROUP BY symbol"
            if rows := self._all(query, storable(path)):
                symbols, arrays = zip(*rows, strict=True)
                return dict(zip(symbols, json.loads(f"[{','.join(arrays)}]"), strict=True))
        return {}

    def anchored_among(self, paths: Iterable[str]) -> list[str]:
        """Those of these files in which anything is anchored."""
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM anchors WHERE path = value)"
        return [path for (path,) in self._all(query, json.dumps(list(paths)))]

    def places_of(self, symbols: Iterable[str]) -> list[tuple[str, str]]:
        """The paths in which these symbols are anchored. "" stands for a whole file or a passage."""
        query = "SELECT DISTINCT symbol, path FROM anchors WHERE symbol IN (SELECT value FROM json_each(?))"
        return [(path, symbol) for symbol, path in self._all(query, json.dumps(list(symbols)))]

    def anchored_at(self, path: str, symbol: str) -> list[int]:
        return [
            number
            for (number,) in self._all(
                "SELECT learning FROM anchors WHERE path = ? AND symbol = ?", path, symbol
            )
        ]

    def _numbers(self, column: str, source: str, value: str) -> list[int]:
        # As one JSON array, which crosses into Python several times faster than as many rows.
        numbers: list[int] = json.loads(
            self._all(f"SELECT json_group_array({column}) FROM {source}", value)[0][0]
        )
        return numbers

    def _entries(self, query: str, *values: str | int) -> Iterator[Entry]:
        for (document,) in self._all(query, *values):
            try:
                yield from_document(json.loads(document))
            except (ValueError, TypeError, RecursionError, InputError) as error:
                raise self._database.damaged("a learning in it cannot be read") from error

    def _all(self, query: str, *values: str | int) -> list[Any]:
        return self._database.rows(query, values, self._wait)


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'

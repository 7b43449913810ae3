"""`Repository`: reading the learnings in one database. `writes` changes them."""

import contextlib
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import apsw

from palace_core.memory.storage.database import LONG_WAIT, SqliteFile
from palace_core.memory.storage.documents import StoredLearning, content_key, from_document
from palace_core.paths import upward
from palace_core.text import storable

_FIRST_PAGE = 64


class SortKey(NamedTuple):
    """The columns that learnings are ordered by."""

    confidence: float
    created_at: str
    number: int
    id: str


class AnchoredPaths(NamedTuple):
    """A learning's revision, and the files that its verdict depends on."""

    id: str
    revision: int
    retired: bool
    paths: tuple[str, ...]


class Repository:
    def __init__(self, source: SqliteFile | apsw.Connection, wait: float = LONG_WAIT) -> None:
        """Read learnings from a database file, or from a connection inside its open transaction."""
        self._source = source
        self._wait = wait

    def size(self) -> int:
        return int(self._all("SELECT count(*) FROM learnings")[0][0])

    def changes(self) -> object:
        """Returns a counter that rises with every change to a learning."""
        return self._all("SELECT value FROM meta WHERE key = 'changes'")

    def get(self, identifier: str) -> StoredLearning | None:
        query = "SELECT json FROM learnings JOIN documents USING (number) WHERE id = ?"
        return next(self._decoded(query, identifier), None)

    def numbered(self, number: int) -> StoredLearning | None:
        return next(self._decoded("SELECT json FROM documents WHERE number = ?", number), None)

    def all(self) -> Iterator[StoredLearning]:
        return self._decoded("SELECT json FROM documents ORDER BY number")

    def anchored_paths(self) -> list[AnchoredPaths]:
        query = """SELECT id, revision, retired,
                       (SELECT group_concat(path, char(0)) FROM anchors WHERE learning = number)
                   FROM learnings ORDER BY number"""
        return [
            AnchoredPaths(
                id, revision, bool(retired), tuple(dict.fromkeys(paths.split("\0"))) if paths else ()
            )
            for id, revision, retired, paths in self._all(query)
        ]

    def ids_holding(self, text: str) -> list[str]:
        return self._column("SELECT id FROM learnings WHERE instr(id, ?)", storable(text))

    def ids_saying(self, content: str) -> list[str]:
        """Return the ids of the learnings with this text, ignoring case and spacing; retired ones last."""
        query = "SELECT id FROM learnings WHERE content_key = ? ORDER BY retired, number"
        return self._column(query, content_key(content))

    def rows(self, numbers: list[int] | None, equal: Mapping[str, str | bool]) -> Iterator[SortKey]:
        """Yield the sort keys of the learnings in `numbers` (None: all) that match `equal`, best first."""
        conditions = [f"{column} = ? COLLATE NOCASE" for column in equal]
        values = list(equal.values())
        if numbers is not None:
            conditions.append("number IN (SELECT value FROM json_each(?))")
            values.append(json.dumps(numbers))
        query = f"""SELECT confidence, created_at, number, id FROM learnings
                    WHERE {" AND ".join(conditions) or "true"} ORDER BY 1 DESC, 2 DESC, 3 DESC"""
        first = self._all(f"{query} LIMIT {_FIRST_PAGE}", *values)  # most callers stop early
        yield from map(SortKey._make, first)
        if len(first) == _FIRST_PAGE:
            given = set(first)
            yield from (SortKey._make(row) for row in self._all(query, *values) if row not in given)

    def texts(self, numbers: list[int], most_trusted: int) -> dict[int, str]:
        """Return the texts, by number, of these learnings and of the `most_trusted` most trusted ones."""
        query = """SELECT number, content FROM learnings WHERE number IN (
                       SELECT value FROM json_each(?) UNION ALL SELECT * FROM (
                           SELECT number FROM learnings
                           ORDER BY confidence DESC, created_at DESC, number DESC LIMIT ?))"""
        return dict(self._all(query, json.dumps(numbers), most_trusted))

    def with_term(self, term: str) -> list[int]:
        """Returns the learnings whose text has this term."""
        return self._column("SELECT rowid FROM learnings_fts(?)", f"said: {_quoted(term)}")

    def with_weak_term(self, term: str, *, prefix: bool) -> list[int]:
        """Returns the learnings that have a term only in an anchor or, with `prefix`, as a word's start."""
        quoted = _quoted(term)
        return self._column(
            "SELECT rowid FROM learnings_fts(?)", f"{quoted}{'*' * prefix} NOT said: {quoted}"
        )

    def containing(self, text: str) -> list[int]:
        """Returns the learnings whose text holds this substring."""
        pattern = text.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_")
        return self._column("SELECT number FROM learnings WHERE content LIKE ? ESCAPE '\\'", f"%{pattern}%")

    def anchored_in(self, path: str) -> dict[str, list[int]]:
        """Returns the learnings anchored in a file or under a folder, by symbol. The root is ""."""
        under = "path > ?1 || '/' AND path < ?1 || '0'" if path else "path > ?1"
        query = f"""SELECT symbol, json_group_array(learning) FROM (
                        SELECT symbol, learning FROM anchors WHERE path = ?1
                        UNION ALL SELECT symbol, learning FROM anchors WHERE {under}
                    ) GROUP BY symbol"""
        rows = self._all(query, storable(path))
        numbers = json.loads(f"[{','.join(array for _, array in rows)}]")
        return dict(zip((symbol for symbol, _ in rows), numbers, strict=True))

    def anchored_above(self, path: str) -> list[int]:
        """Returns the learnings anchored to a folder that this path is in."""
        folders = upward(path)[1:-1]
        query = "SELECT learning FROM anchors WHERE path IN (SELECT value FROM json_each(?))"
        return self._column(query, json.dumps(folders)) if folders else []

    def places_of(self, symbols: Iterable[str]) -> list[tuple[str, str]]:
        """Return each (path, symbol) at which these symbols are anchored. "" means a file or passage."""
        query = "SELECT DISTINCT symbol, path FROM anchors WHERE symbol IN (SELECT value FROM json_each(?))"
        return [(path, symbol) for symbol, path in self._all(query, json.dumps(list(symbols)))]

    def anchored_at(self, path: str, symbol: str) -> list[int]:
        return self._column("SELECT learning FROM anchors WHERE path = ? AND symbol = ?", path, symbol)

    def _decoded(self, query: str, *values: str | int) -> Iterator[StoredLearning]:
        with self._reading():
            try:
                return iter([from_document(json.loads(text)) for text in self._column(query, *values)])
            except (ValueError, TypeError, RecursionError) as error:
                raise apsw.CorruptError("a learning in it cannot be read") from error

    def _column(self, query: str, *values: str | int) -> list[Any]:
        return [value for (value,) in self._all(query, *values)]

    def _all(self, query: str, *values: str | int) -> list[Any]:
        with self._reading() as db:
            return db.execute(query, values).fetchall()

    def _reading(self) -> contextlib.AbstractContextManager[apsw.Connection]:
        source = self._source
        return (
            source.reading(self._wait) if isinstance(source, SqliteFile) else contextlib.nullcontext(source)
        )


def _quoted(term: str) -> str:
    return '"' + term.replace('"', '""') + '"'

"""The graph's database, beside the index. It is disposable, and no other module knows these tables."""

import json
import os
import zlib
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from palace_core.errors import StorageError
from palace_core.graph.edges import EVERY_WORD, STRUCTURAL, Edge
from palace_core.graph.reads import checksum_of
from palace_core.index.database import open_database, seal_of
from palace_core.index.names import version_of
from palace_core.index.reader import FileRow
from palace_core.workspace.roles import is_test

_TABLES = """
CREATE TABLE IF NOT EXISTS state (generation INTEGER NOT NULL, identity INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, version TEXT NOT NULL,
    is_test INTEGER NOT NULL, is_code INTEGER NOT NULL,
    pending INTEGER NOT NULL  -- it is code, and is not linked for every word
);
CREATE INDEX IF NOT EXISTS pending_files ON files (path) WHERE pending;
CREATE TABLE IF NOT EXISTS facts (file INTEGER PRIMARY KEY, outline BLOB NOT NULL, facts BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS edges (
    target_file INTEGER, target TEXT, via TEXT, file INTEGER, line INTEGER, column INTEGER, detail TEXT,
    word TEXT, symbol INTEGER, certainty TEXT, rule TEXT, source TEXT,
    PRIMARY KEY (target_file, target, via, file, line, column, word, detail)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS edges_by_source ON edges (file, line);
CREATE TABLE IF NOT EXISTS linked (file INTEGER, word TEXT, tied BLOB, ignored BLOB, UNIQUE (file, word));
CREATE TABLE IF NOT EXISTS reads (file INTEGER NOT NULL, tokens BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS reads_by_file ON reads (file);
-- For each name whose definitions a link looked up: a row with an empty path, and one for each defining file.
CREATE TABLE IF NOT EXISTS namesakes (
    name TEXT, path TEXT, shape TEXT, PRIMARY KEY (name, path)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS namesakes_by_path ON namesakes (path);
INSERT INTO state SELECT 0, random() WHERE NOT EXISTS (SELECT 1 FROM state);
"""
_ID = "(SELECT id FROM files WHERE path = ?)"
_AMONG = "IN (SELECT value FROM json_each(?))"
_EDGES = """SELECT f.path, line, column, word, symbol, t.path, target, via, certainty, rule, source, detail
            FROM edges JOIN files f ON f.id = file JOIN files t ON t.id = target_file"""
_WAIT = 10_000  # milliseconds, for another writer
_MOST_SEARCHED_TOKENS = 12  # beyond this, unpacking every file's tokens is quicker than searching for each


class Unusable(StorageError):
    """The database cannot be read or written, or it now describes another snapshot of the index."""


class LinkedFile(NamedTuple):
    """The result of linking one file for some words, or for `EVERY_WORD`.

    `tied` has, for each word, the packed positions at which it is declared or its meaning is known.
    `ignored` has the packed positions at which comments and the paths of imports start and end.
    """

    path: str
    edges: list[Edge]
    tied: dict[str, bytes]
    ignored: bytes
    reads: set[str]


def store_path(index_path: Path) -> Path:
    """Return the path of the graph's database, which is unique to this index and version of the code.

    A repository cannot know the seal of an index that is made later, so a graph that it ships is not found.
    """
    return index_path.with_name(f"graph-{zlib.crc32(seal_of(index_path).encode(), _code_version()):08x}.db")


def delete_stores(folder: Path, but: Path | None = None) -> None:
    for path in folder.glob("graph-*.db*"):
        if not (but and path.name.startswith(but.name)):
            with suppress(OSError):
                path.unlink()


class Store:
    """A connection to the database at `path` or, without one, to a temporary one that no one else sees."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        with self._translated():
            self._db = open_database(path, _WAIT, create=True)
            self._db.execute("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000")
            if not self.rows("SELECT 1 FROM sqlite_schema"):
                self.rows("PRAGMA journal_mode = WAL")
                with self.writing():
                    self._db.execute(_TABLES)

    def close(self) -> None:
        with suppress(apsw.Error):
            self._db.close(force=True)

    def private_copy(self) -> "Store":
        copy = Store(None)
        with self._translated(), copy._db.backup("main", self._db, "main") as backup:
            backup.step()
        return copy

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open a transaction, so that all of its changes are stored or none."""
        with self._translated():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    # Files

    def generation(self) -> int:
        """The generation of the index that the graph describes."""
        return int(self.rows("SELECT generation FROM state")[0][0])

    def identity(self) -> int:
        """A number that is different once the database has been deleted and made anew."""
        return int(self.rows("SELECT identity FROM state")[0][0])

    def versions(self) -> dict[str, str]:
        return dict(self.rows("SELECT path, version FROM files"))

    def pending(self, most: int = -1) -> list[str]:
        """The files of code that are not linked for every word, by path."""
        return [
            path for (path,) in self.rows("SELECT path FROM files WHERE pending ORDER BY 1 LIMIT ?", most)
        ]

    def test_paths(self) -> list[str]:
        """The files of code whose paths mark them as tests or their helpers, in order."""
        return sorted(path for (path,) in self.rows("SELECT path FROM files WHERE is_test"))

    def code_file_count(self) -> int:
        return int(self.rows("SELECT count(*) FROM files WHERE is_code")[0][0])

    def linked_words(self, paths: Iterable[str]) -> dict[str, set[str]]:
        """For each of these files that is pending, the words that it is linked for so far."""
        sql = f"SELECT path, word FROM files LEFT JOIN linked ON file = id WHERE path {_AMONG} AND +pending"
        words: dict[str, set[str]] = {}
        for path, word in self.rows(sql, json.dumps(list(paths))):
            words.setdefault(path, set()).add(word)
        return words

    def facts(self, file: FileRow) -> bytes | None:
        sql = "SELECT facts FROM facts JOIN files ON id = file WHERE path = ? AND version = ?"
        return next((facts for (facts,) in self.rows(sql, file.path, version_of(file))), None)

    def earlier_facts(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The stored facts of those of the paths that have any, whichever version they are of."""
        sql = f"SELECT path, facts FROM facts JOIN files ON id = file WHERE path {_AMONG}"
        return dict(self.rows(sql, json.dumps(list(paths))))

    def keep_facts(self, file: FileRow, facts: bytes, outline: bytes) -> None:
        sql = "REPLACE INTO facts SELECT id, ?, ? FROM files WHERE path = ? AND version = ?"
        self.rows(sql, outline, facts, file.path, version_of(file))

    def outline(self, path: str) -> bytes | None:
        return next(
            (blob for (blob,) in self.rows(f"SELECT outline FROM facts WHERE file = {_ID}", path)), None
        )

    def tied_positions(self, paths: Iterable[str], word: str) -> dict[str, tuple[bytes, bytes]]:
        """Return the stored `tied` and `ignored` positions of each of the files that is linked for a word."""
        sql = f"""SELECT path, tied, ignored FROM files JOIN linked ON file = id
                  WHERE path {_AMONG} AND word IN (?, ?)"""
        rows = self.rows(sql, json.dumps(list(paths)), word, EVERY_WORD)
        return {path: (tied, ignored) for path, tied, ignored in rows}

    # Edges

    def edges_to(self, path: str, target: str, kinds: Sequence[str] | None = None) -> list[Edge]:
        """The edges of these kinds to a key in a file's outline or, without `kinds`, its uses."""
        condition = f"target_file = {_ID} AND target = ? AND via {'' if kinds else 'NOT'} {_AMONG}"
        return self._edges(condition, path, target, json.dumps(kinds or STRUCTURAL))

    def edges_from(self, path: str, first: int, last: int, kinds: Sequence[str] | None = None) -> list[Edge]:
        """The edges of these kinds, or else the uses, that start on some lines of a file. In source order."""
        condition = f"file = {_ID} AND line BETWEEN ? AND ? AND via {'' if kinds else 'NOT'} {_AMONG}"
        return sorted(self._edges(condition, path, first, last, json.dumps(kinds or STRUCTURAL)))

    def edges_between(
        self, sources: Iterable[str], targets: Iterable[str], rules: Sequence[str]
    ) -> list[Edge]:
        """The uses that these rules found, from any of some files to any of some others."""
        ids = f"IN (SELECT id FROM files WHERE path {_AMONG})"
        condition = f"+file {ids} AND target_file {ids} AND rule {_AMONG} AND via NOT {_AMONG}"
        return self._edges(condition, *map(json.dumps, (list(sources), list(targets), rules, STRUCTURAL)))

    def reference_counts(self, rules: Sequence[str]) -> list[tuple[str, str, str, int]]:
        """For each file, other file and target in it, the number of uses that these rules found."""
        sql = f"""SELECT f.path, t.path, target, uses FROM (
                      SELECT file, target_file, target, count(*) AS uses FROM edges
                      WHERE file != target_file AND rule {_AMONG} AND via NOT {_AMONG} GROUP BY 2, 3, 1
                  ) JOIN files f ON f.id = file JOIN files t ON t.id = target_file WHERE NOT f.pending"""
        return self.rows(sql, json.dumps(rules), json.dumps(STRUCTURAL))

    def keep_links(
        self, generation: int, files: Iterable[LinkedFile], namesakes: Iterable[tuple[str, str, str]]
    ) -> None:
        """Store linked files, and the name, path and shape of the definitions that they looked up."""
        with self.writing():
            if self.generation() != generation:
                raise Unusable("The graph has moved on.")
            ids = _FileIds(self._db)
            self._db.executemany("INSERT OR IGNORE INTO namesakes VALUES (?, ?, ?)", namesakes)
            for linked in files:
                self._keep(linked, ids)

    # Updating; the caller is `writing`

    def namesake_shapes(self, path: str) -> dict[str, str]:
        return dict(self.rows("SELECT name, shape FROM namesakes WHERE path = ?", path))

    def looked_up(self, names: Iterable[str]) -> set[str]:
        """Those of the names whose definitions some link has looked up."""
        sql = f"SELECT name FROM namesakes WHERE name {_AMONG} AND +path = ''"
        return {name for (name,) in self.rows(sql, json.dumps(list(names)))}

    def forget_namesakes(self, names: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM namesakes WHERE name = ?", zip(names))

    def readers(self, tokens: Collection[str]) -> Iterator[tuple[str, set[int]]]:
        """Yield each linked file that may have read one of the tokens, with the checksums of all it read."""
        searched = [_packed([token]) for token in tokens if len(tokens) <= _MOST_SEARCHED_TOKENS]
        condition = " OR ".join(["instr(tokens, ?)"] * len(searched)) or "1"
        sql = f"SELECT path, tokens FROM reads JOIN files ON id = file WHERE {condition}"
        for path, read in self._db.execute(sql, searched) if tokens else ():
            yield path, set(array("I", read))

    def unlink(self, paths: Iterable[str]) -> None:
        """Delete the edges of these files, so that they are linked again when next needed."""
        sql = f"SELECT id FROM files WHERE path {_AMONG} AND id IN (SELECT file FROM linked)"
        ids = self.rows(sql, json.dumps(list(paths)))
        for table in ("edges", "linked", "reads"):
            self._db.executemany(f"DELETE FROM {table} WHERE file = ?", ids)
        self._db.executemany("UPDATE files SET pending = is_code WHERE id = ?", ids)

    def replace_files(self, generation: int, current: Mapping[FileRow, bool], gone: Sequence[str]) -> None:
        """Add or update changed files, each with whether it is code, and delete the files that are gone."""
        paths = [(path,) for path in (*gone, *(file.path for file in current))]
        self._db.executemany(f"DELETE FROM facts WHERE file = {_ID}", paths)
        self._db.executemany("DELETE FROM files WHERE path = ?", zip(gone))
        sql = """INSERT INTO files VALUES (NULL, ?1, ?2, ?4, ?3, ?3)
                 ON CONFLICT DO UPDATE SET version = ?2, is_code = ?3, pending = ?3"""
        self._db.executemany(
            sql,
            [
                (file.path, version_of(file), is_code, is_code and is_test(file.path))
                for file, is_code in current.items()
            ],
        )
        self._db.execute("UPDATE state SET generation = ?", (generation,))

    def _keep(self, linked: LinkedFile, ids: "_FileIds") -> None:
        file, edges = ids[linked.path], linked.edges
        if not self.rows("SELECT 1 FROM files WHERE id = ? AND pending", file):
            return  # another process has linked all of it meanwhile
        if EVERY_WORD in linked.tied:
            self.rows("DELETE FROM linked WHERE file = ?1; DELETE FROM reads WHERE file = ?1", file, file)
            self.rows("UPDATE files SET pending = 0 WHERE id = ?", file)
        self._db.executemany(
            f"INSERT OR IGNORE INTO edges VALUES ({'?, ' * 11}?)",
            sorted(
                (ids[to], target, via, file, line, column, detail, word, symbol, certainty, rule, source)
                for _, line, column, word, symbol, to, target, via, certainty, rule, source, detail in edges
            ),
        )
        rows = [(file, word, tied, linked.ignored) for word, tied in linked.tied.items()]
        self._db.executemany("REPLACE INTO linked VALUES (?, ?, ?, ?)", rows)
        self.rows("INSERT INTO reads VALUES (?, ?)", file, _packed(linked.reads))

    def _edges(self, condition: str, *values: object) -> list[Edge]:
        return list(map(Edge._make, self.rows(f"{_EDGES} WHERE {condition}", *values)))

    def rows(self, sql: str, *values: Any) -> list[Any]:
        """Run one SQL statement and return its rows. A database error raises `Unusable`."""
        try:
            return self._db.execute(sql, values).fetchall()
        except apsw.Error as error:
            raise self._unusable(error) from error

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except apsw.Error as error:
            raise self._unusable(error) from error

    def _unusable(self, error: apsw.Error) -> Unusable:
        if self.path and isinstance(error, apsw.CorruptError | apsw.NotADBError):
            delete_stores(self.path.parent)
        place = self.path or "a temporary file"
        return Unusable(f"Cannot keep the graph in {place}: {error}. Check its permissions and free space.")


class _FileIds(dict[str, int]):
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db

    def __missing__(self, path: str) -> int:
        found = self[path] = int(self._db.execute(f"SELECT {_ID}", (path,)).get)
        return found


def _packed(tokens: Iterable[str]) -> bytes:
    return array("I", map(checksum_of, tokens)).tobytes()


@cache
def _code_version() -> int:
    """Return a checksum of the linker's source code, apart from what the index's version covers."""
    core = os.path.dirname(os.path.dirname(__file__))
    checksum = 0
    for package in ("graph", "frameworks", "syntax/application", "syntax/expressions", "languages"):
        for folder, folders, names in os.walk(os.path.join(core, package)):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(
                name for name in names if package != "languages" or name.startswith("expressions.")
            ):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    checksum = zlib.crc32(file.read(), checksum)
    return checksum

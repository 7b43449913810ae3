"""A disposable database beside the index, for what is worked out from it on first need."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import apsw

from palace_core.errors import StorageError
from palace_core.files import generated
from palace_core.index.database import seal_of
from palace_core.index.reader import FileRow, Reader
from palace_core.index.service import Index

T = TypeVar("T")

_TABLES = """
DROP TABLE IF EXISTS facts;
DROP TABLE IF EXISTS answers;
CREATE TABLE facts (path TEXT PRIMARY KEY, sha256 TEXT NOT NULL, data BLOB NOT NULL);
CREATE TABLE answers (question TEXT NOT NULL UNIQUE, generation INTEGER NOT NULL, data BLOB NOT NULL);
"""
_ANSWERS_KEPT = 200
_WAIT = 500  # milliseconds, for another writer


class Derived:
    """Facts hold while their file is the same, and answers while the whole index is.

    Nothing here is needed: where the database cannot be read or written, the work is just done again.
    """

    def __init__(self, index: Index, reader: Reader) -> None:
        self._index, self._reader = index, reader

    def facts(self, files: Sequence[FileRow]) -> dict[str, bytes]:
        """The stored facts of those files that have any, by path."""
        sql = "SELECT path, data FROM facts WHERE path = ? AND sha256 = ?"
        return self._use(lambda db: dict(db.executemany(sql, [(f.path, f.sha256) for f in files]))) or {}

    def keep_facts(self, facts: Mapping[FileRow, bytes]) -> None:
        rows = [(file.path, file.sha256, data) for file, data in facts.items()]
        self._use(lambda db: db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", rows))

    def answer(self, question: str) -> bytes | None:
        sql = "SELECT data FROM answers WHERE question = ? AND generation = ?"
        return self._use(lambda db: db.execute(sql, (question, self._reader.generation)).get)

    def keep_answer(self, question: str, data: bytes) -> None:
        """Store an answer, and drop the answers and facts that the index has moved on from."""

        def write(db: apsw.Connection) -> None:
            db.execute("DELETE FROM answers WHERE generation != ?", (self._reader.generation,))
            if db.changes():
                stored = {path for (path,) in db.execute("SELECT path FROM facts")}
                gone = stored.difference(self._reader.paths())
                db.executemany("DELETE FROM facts WHERE path = ?", [(path,) for path in gone])
            sql = """INSERT OR REPLACE INTO answers VALUES (?, ?, ?);
                     DELETE FROM answers WHERE rowid <= last_insert_rowid() - ?"""
            db.execute(sql, (question, self._reader.generation, data, _ANSWERS_KEPT))

        self._use(write)

    def _use(self, action: Callable[[apsw.Connection], T]) -> T | None:
        """Run `action` in a transaction. None if there is no index, or the database cannot be used."""
        if not self._reader.generation:
            return None
        with suppress(apsw.Error, OSError, StorageError):
            path = generated(self._index.workspace.root, *self._index.folder, "derived.db")
            try:
                with closing(self._open(path)) as connection, connection:
                    return action(connection)
            except (apsw.CorruptError, apsw.NotADBError):
                path.unlink()
        return None

    def _open(self, path: Path) -> apsw.Connection:
        # As with the index, a file that came with the repository cannot have the right seal.
        version = zlib.crc32(seal_of(self._index.database.path()).encode()) >> 1 or 1
        flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE | apsw.SQLITE_OPEN_URI
        connection = apsw.Connection(path.as_uri(), flags=flags)
        connection.set_busy_timeout(_WAIT)
        if connection.execute("PRAGMA synchronous = NORMAL; PRAGMA user_version").get != version:
            connection.execute(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {version}; COMMIT")
        return connection

"""`FactStore`: a disposable database of each file's application facts, and of what they compose into."""

import marshal
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import apsw

from palace_core.errors import StorageError
from palace_core.files import generated
from palace_core.index.database import seal_of
from palace_core.index.service import Index
from palace_core.syntax.application.facts import (
    OWN_PAGE,
    Consumption,
    Provision,
    Request,
    RuledFact,
    pack,
    unpack,
)

_TABLES = """
DROP TABLE IF EXISTS meta; DROP TABLE IF EXISTS files; DROP TABLE IF EXISTS provisions;
DROP TABLE IF EXISTS consumptions; DROP TABLE IF EXISTS requests;
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, composing BLOB) WITHOUT ROWID;
CREATE TABLE provisions (path TEXT, key TEXT, name TEXT, fact BLOB);
CREATE TABLE consumptions (
    path TEXT, key TEXT, name TEXT, rule TEXT, keys TEXT, line INTEGER, col INTEGER, certain INTEGER, via TEXT
);
CREATE TABLE requests (
    path TEXT, rule TEXT, url TEXT, method TEXT, line INTEGER, col INTEGER, named INTEGER, purpose TEXT,
    certain INTEGER, start TEXT
);
CREATE INDEX provisions_by_path ON provisions (path);
CREATE INDEX provisions_by_name ON provisions (name);
CREATE INDEX consumptions_by_path ON consumptions (path);
CREATE INDEX consumptions_by_name ON consumptions (name);
CREATE INDEX requests_by_path ON requests (path);
"""
_CODE_FOLDERS = ("frameworks", "graph", "syntax/application", "syntax/expressions", "languages")
_WAIT = 10_000  # milliseconds, for another writer


class Found(NamedTuple):
    """A fact, with the file that has it and the rule that made it."""

    path: str
    rule: str
    fact: Any


def name_in(key: str) -> str:
    """Return a key without its family: `pets` for `table:pets`."""
    return key.partition(":")[2]


class FactStore:
    """Where the database cannot be written, one in memory takes its place."""

    def __init__(self, index: Index | None) -> None:
        self._connection = (_on_disk(index) if index else None) or apsw.Connection(":memory:")
        if not self._connection.filename:
            self._connection.execute(_TABLES)

    def close(self) -> None:
        self._connection.close()

    def pin(self, generation: int) -> bool:
        """Hold one snapshot for later reads, if the store is complete for this generation of the index."""
        self._connection.execute("BEGIN")
        if self.meta("generation") == generation:
            return True
        self._connection.execute("ROLLBACK")
        return False

    # Writing

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            self._connection.execute("BEGIN IMMEDIATE; DELETE FROM meta WHERE key = 'generation'")
            yield
            self._connection.execute("COMMIT")
        except apsw.Error as error:
            raise StorageError(f"The application's links could not be stored: {error}") from error
        finally:
            if self._connection.in_transaction:
                self._connection.execute("ROLLBACK")

    def set_meta(self, key: str, value: Any) -> None:
        self._connection.execute("REPLACE INTO meta VALUES (?, ?)", (key, marshal.dumps(value)))

    def remove(self, paths: Iterable[str]) -> None:
        rows = [(path,) for path in paths]
        for table in ("files", "provisions", "consumptions", "requests"):
            self._connection.executemany(f"DELETE FROM {table} WHERE path = ?", rows)

    def put(self, path: str, stamp: str, facts: Sequence[RuledFact]) -> None:
        """Store a file's facts, which `remove` has cleared. Those that bear on other files stay together."""
        execute, composing = self._connection.execute, []
        for rule, fact in facts:
            if isinstance(fact, Request):
                execute("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (path, rule, *fact))
            elif isinstance(fact, Consumption):
                for key in fact.keys:
                    row = (path, key, name_in(key), rule, "\n".join(fact.keys), *fact[1:])
                    execute("INSERT INTO consumptions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            elif isinstance(fact, Provision) and _stands_alone(fact):
                provision = (path, fact.key, name_in(fact.key), pack([(rule, fact)]))
                execute("INSERT INTO provisions VALUES (?, ?, ?, ?)", provision)
            else:
                composing.append((rule, fact))
        execute("INSERT INTO files VALUES (?, ?, ?)", (path, stamp, pack(composing) if composing else None))

    # Reading

    def meta(self, key: str) -> Any:
        stored = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).get
        return None if stored is None else marshal.loads(stored)

    def stamps(self) -> dict[str, str]:
        return dict(self._connection.execute("SELECT path, stamp FROM files"))

    def composing(self) -> list[tuple[str, bytes]]:
        """Return the packed routes, routers and mounts of each file that has any, by path."""
        return list(
            self._connection.execute("SELECT path, composing FROM files WHERE composing NOT NULL ORDER BY 1")
        )

    def provisions(self, *, path: str | None = None, name: str | None = None) -> list[Found]:
        rows = self._select("SELECT path, fact FROM provisions", path, name)
        return [Found(row[0], *unpack(row[1])[0]) for row in rows]

    def provisions_of_family(self, family: str) -> list[Found]:
        sql = "SELECT path, fact FROM provisions WHERE key GLOB ? || ':*' ORDER BY path, rowid"
        return [Found(path, *unpack(fact)[0]) for path, fact in self._connection.execute(sql, (family,))]

    def consumptions(self, *, path: str | None = None, name: str | None = None) -> list[Found]:
        rows = self._select("SELECT path, rule, keys, line, col, certain, via FROM consumptions", path, name)
        return [
            Found(file, rule, Consumption(tuple(keys.split("\n")), line, column, bool(certain), via))
            for file, rule, keys, line, column, certain, via in dict.fromkeys(rows)
        ]

    def requests(self, *, path: str | None = None) -> list[Found]:
        rows = self._select("SELECT * FROM requests", path, None)
        return [Found(row[0], row[1], Request._make(row[2:])) for row in rows]

    def requests_spelling(self, word: str, names: Iterable[str]) -> list[Found]:
        """Return the requests whose URL has a word, and those that name any of some routes or constants."""
        names = list(names)
        sql = f"""SELECT * FROM requests WHERE iif(named, url, start) IN ({", ".join("?" * len(names))})
                  OR (NOT named AND url LIKE ?) OR url = '{OWN_PAGE}'
                  ORDER BY path, rowid"""
        like = f"%{word}%" if word.isascii() else "%"
        return [
            Found(row[0], row[1], Request._make(row[2:]))
            for row in self._connection.execute(sql, (*names, like))
        ]

    def _select(self, sql: str, path: str | None, name: str | None) -> list[Any]:
        where = "WHERE path = :path" if path is not None else "WHERE name = :name" if name is not None else ""
        return list(
            self._connection.execute(f"{sql} {where} ORDER BY path, rowid", {"path": path, "name": name})
        )


def _stands_alone(provision: Provision) -> bool:
    """Whether a provision's definition can be found without looking at another file."""
    return all(target.kind == "here" and not target.member for target in provision.targets)


def _on_disk(index: Index) -> apsw.Connection | None:
    for _ in range(2):
        try:
            path = generated(index.workspace.root, *index.folder, "application.db")
            # As with the index, a file that came with the repository cannot have the right seal.
            version = zlib.crc32(seal_of(index.database.path()).encode(), _code_checksum()) >> 1 or 1
            flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE | apsw.SQLITE_OPEN_URI
            connection = apsw.Connection(path.as_uri(), flags=flags)
            connection.set_busy_timeout(_WAIT)
            if connection.execute("PRAGMA synchronous = OFF; PRAGMA user_version").get != version:
                connection.execute("PRAGMA journal_mode = WAL").fetchall()
                connection.execute(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {version}; COMMIT")
            return connection
        except (apsw.CorruptError, apsw.NotADBError):
            path.unlink()
        except (apsw.Error, OSError, StorageError):
            break
    return None


@cache
def _code_checksum() -> int:
    """Return a checksum of the code that makes facts, so that other code never reads them."""
    core, checksum = os.path.dirname(os.path.dirname(os.path.dirname(__file__))), 0
    for top in _CODE_FOLDERS:
        for folder, folders, names in os.walk(os.path.join(core, top)):
            folders.sort()
            for name in sorted(name for name in names if name.endswith(".py")):
                with open(os.path.join(folder, name), "rb", buffering=0) as file:
                    checksum = zlib.crc32(file.read(), checksum)
    return checksum

"""A disposable database of slow results: parsed shared files, fingerprints, and where code moved to."""

import contextlib
import os
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import apsw

from palace_core.errors import StorageError
from palace_core.files import generated
from palace_core.memory.storage import migrations, writes
from palace_core.memory.storage.database import SHORT_WAIT, DamagedError, SqliteFile, identity
from palace_core.version import __version__

T = TypeVar("T")

_TABLES = """
    CREATE TABLE files (name TEXT PRIMARY KEY, stamp INTEGER, id TEXT, problem TEXT) STRICT;
    CREATE TABLE memos (key TEXT NOT NULL UNIQUE, value TEXT NOT NULL) STRICT;
"""
_MEMOS_KEPT = 50_000


class Cache:
    """A disposable database. It has memory's tables too, so shared learnings are searched like others."""

    def __init__(self, root: Path, *parts: str) -> None:
        """Set up a cache whose file, opened on first use, has the path `parts` within `.palace/`."""
        self._root = root
        self._parts = parts
        self._lock = threading.Lock()
        self._open: tuple[SqliteFile, object] | None = None

    def use(self, action: Callable[[SqliteFile], T]) -> T:
        """Run `action` on the file or, if that is locked, full or broken, on an in-memory database."""
        try:
            return action(self._database())
        except StorageError:
            temporary = SqliteFile(None)
            with temporary.writing() as db:
                _create_tables(db, "")
            return action(temporary)

    def memo(self, key: str) -> str | None:
        with contextlib.suppress(StorageError), self._database().reading(SHORT_WAIT) as db:
            value: str | None = db.execute("SELECT value FROM memos WHERE key = ?", (key,)).get
            return value
        return None

    def keep(self, values: dict[str, str]) -> None:
        if not values:
            return
        with contextlib.suppress(StorageError), self._database().writing(SHORT_WAIT, durable=False) as db:
            db.executemany("INSERT OR REPLACE INTO memos VALUES (?, ?)", values.items())
            db.execute("DELETE FROM memos WHERE rowid <= last_insert_rowid() - ?", (_MEMOS_KEPT,))

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[0].close()
            self._open = None

    def _database(self) -> SqliteFile:
        with self._lock:
            if self._open is None or identity(self._open[0].path or self._root) != self._open[1]:
                path = generated(self._root, *self._parts)
                try:
                    self._open = _opened(path), identity(path)
                except DamagedError:
                    self._open = _opened(path), identity(path)
            return self._open[0]


class _Disposable(SqliteFile):
    def damaged(self, cause: object) -> DamagedError:
        for side in ("", "-wal", "-shm", "-journal"):
            with contextlib.suppress(OSError):
                os.unlink(f"{self.path}{side}")
        return DamagedError(f"The cache {self.path} was damaged ({cause}) and has been removed. Try again.")


def _opened(path: Path) -> SqliteFile:
    if not path.exists():
        with contextlib.suppress(OSError):  # opening it reports the cause
            path.touch(exist_ok=False)
    # The inode is in the seal so that a cache which came with the repository is never trusted.
    seal = f"{__version__} {zlib.crc32(_TABLES.encode())} {identity(path)}"
    database = _Disposable(path)
    with database.reading(SHORT_WAIT) as db:
        if db.pragma("user_version"):
            if migrations.get_meta(db, "seal") != seal:
                raise database.damaged("it was made elsewhere")
            return database
    with database.maintaining(SHORT_WAIT) as db:
        db.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = wal").fetchall()
    with database.writing(SHORT_WAIT, durable=False) as db:
        if not db.pragma("user_version"):
            _create_tables(db, seal)
    return database


def _create_tables(db: apsw.Connection, seal: str) -> None:
    migrations.migrate(db)
    db.execute(_TABLES)
    writes.renew_terms(db)
    migrations.set_meta(db, "seal", seal)

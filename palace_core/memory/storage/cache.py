"""A disposable database of what is slow to work out again: parsed shared files, and memos about code."""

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
from palace_core.index.schema import format_version
from palace_core.memory.storage import schema, tables
from palace_core.memory.storage.database import HURRIED, DamagedError, Database, identity
from palace_core.version import __version__

T = TypeVar("T")

_TABLES = """
    CREATE TABLE files (name TEXT PRIMARY KEY, stamp INTEGER, id TEXT, problem TEXT) STRICT;
    CREATE TABLE memos (key TEXT NOT NULL UNIQUE, value TEXT NOT NULL) STRICT;
"""
_MEMOS_KEPT = 50_000


class Cache:
    """It has memory's own tables too, so that shared learnings are searched exactly as the others are."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._name = name
        self._lock = threading.Lock()
        self._open: tuple[Database, object] | None = None

    def use(self, action: Callable[[Database], T]) -> T:
        """Run `action` on the file or, if that is locked, full or broken, on a stand-in in memory."""
        try:
            return action(self._database())
        except StorageError:
            stand_in = Database(None)
            with stand_in.writing() as db:
                _lay_out(db, "")
            return action(stand_in)

    def memo(self, key: str) -> str | None:
        with contextlib.suppress(StorageError), self._database().reading(HURRIED) as db:
            value: str | None = db.execute("SELECT value FROM memos WHERE key = ?", (key,)).get
            return value
        return None

    def keep(self, values: dict[str, str]) -> None:
        if not values:
            return
        with contextlib.suppress(StorageError), self._database().writing(HURRIED, durable=False) as db:
            db.executemany("INSERT OR REPLACE INTO memos VALUES (?, ?)", values.items())
            db.execute("DELETE FROM memos WHERE rowid <= last_insert_rowid() - ?", (_MEMOS_KEPT,))

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[0].close()
            self._open = None

    def _database(self) -> Database:
        with self._lock:
            if self._open is None or identity(self._open[0].path or self._root) != self._open[1]:
                path = generated(self._root, "index", self._name)
                try:
                    self._open = _opened(path), identity(path)
                except DamagedError:
                    self._open = _opened(path), identity(path)
            return self._open[0]


class _Disposable(Database):
    def damaged(self, cause: object) -> DamagedError:
        for side in ("", "-wal", "-shm", "-journal"):
            with contextlib.suppress(OSError):
                os.unlink(f"{self.path}{side}")
        return DamagedError(f"The cache {self.path} was damaged ({cause}) and has been removed. Try again.")


def _opened(path: Path) -> Database:
    if not path.exists():
        with contextlib.suppress(OSError):  # opening it reports the cause
            path.touch(exist_ok=False)
    # Whoever commits a ready-made cache cannot know which inode it will have in a clone.
    seal = f"{__version__} {format_version()} {zlib.crc32(_TABLES.encode())} {identity(path)}"
    database = _Disposable(path)
    with database.reading(HURRIED) as db:
        if db.pragma("user_version"):
            if schema.get_meta(db, "seal") != seal:
                raise database.damaged("it was made elsewhere")
            return database
    with database.maintaining(HURRIED) as db:
        db.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = wal").fetchall()
    with database.writing(HURRIED, durable=False) as db:
        if not db.pragma("user_version"):
            _lay_out(db, seal)
    return database


def _lay_out(db: apsw.Connection, seal: str) -> None:
    schema.migrate(db)
    db.execute(_TABLES)
    tables.renew_terms(db)
    schema.set_meta(db, "seal", seal)

"""The cache of the model's vectors, beside the index. If it cannot be used, they are only made again."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import apsw

from palace_core.index import idle
from palace_core.index.database import Database, open_database, seal_of

_TABLE = (
    "CREATE TABLE IF NOT EXISTS vectors (key BLOB NOT NULL UNIQUE, vector BLOB NOT NULL, checksum INTEGER)"
)
_MOST_KEPT = 100_000  # the newest, in about 45 MB
_WAIT = 200  # milliseconds, for another writer


class VectorCache:
    """For one thread. It opens the file at first need, and closes it when it is dropped.

    On Windows, where an open file cannot be deleted, it closes the file after each use.
    """

    def __init__(self, index: Database) -> None:
        self._index = index
        self._path: Path | None = None
        self._connection: apsw.Connection | None = None

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the vectors that are cached whole, by key."""
        try:
            sql = f"SELECT key, vector, checksum FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
            rows: list[Any] = self._opened().execute(sql, keys).fetchall()
            return {key: vector for key, vector, checksum in rows if zlib.crc32(vector) == checksum}
        except (apsw.Error, OSError, TypeError) as error:
            self._recover(error)
            return {}
        finally:
            self._after_use()

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        try:
            with self._opened() as db:
                rows = [(key, vector, zlib.crc32(vector)) for key, vector in vectors.items()]
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
                db.execute("DELETE FROM vectors WHERE rowid <= last_insert_rowid() - ?", (_MOST_KEPT,))
        except (apsw.Error, OSError) as error:
            self._recover(error)
        finally:
            self._after_use()

    def _opened(self) -> apsw.Connection:
        if self._connection is None:
            # A repository cannot know the seal of an index that is made later, so it cannot ship vectors.
            index = self._index.path()
            path = self._path = index.with_name(f"vectors-{zlib.crc32(seal_of(index).encode()):08x}.db")
            if not path.exists():
                _delete(index.parent, "vectors-*", but=path.name)
            connection = self._connection = open_database(path, _WAIT, create=True)
            connection.execute(f"PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; {_TABLE}").fetchall()
        return self._connection

    def _after_use(self) -> None:
        if idle.ENABLED:
            self._close()

    def _close(self) -> None:
        if self._connection:
            self._connection.close(force=True)
        self._connection = None

    def _recover(self, error: Exception) -> None:
        """Close the file, and delete it if it is damaged."""
        self._close()
        if self._path and isinstance(error, apsw.CorruptError | apsw.NotADBError | apsw.SQLError | TypeError):
            _delete(self._path.parent, f"{self._path.name}*")


def _delete(folder: Path, pattern: str, but: str | None = None) -> None:
    for path in folder.glob(pattern):
        if not (but and path.name.startswith(but)):
            with suppress(OSError):
                path.unlink()

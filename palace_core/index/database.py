"""The index's file and connections: whether it can be trusted, and making it anew when not."""

import os
import re
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw

from palace_core.errors import StorageError
from palace_core.files import delete_file, generated, write_atomic
from palace_core.index.idle import IdleCloser
from palace_core.index.schema import TABLES, format_version, index_folder
from palace_core.paths import is_link, sqlite_uri
from palace_core.workspace.locks import FileLock

_DAMAGE = (apsw.CorruptError, apsw.NotADBError)
_MOST_IDLE = 4
_KEEP_UNUSED = 14 * 86_400  # seconds

_Identity = tuple[str, int]


class Damaged(StorageError):
    """The index is damaged. The next scan rebuilds it."""


class Database:
    """`palace.db`, with `palace.db.lock` for scans and `palace.db.seal` to show that it was made here.

    A repository can ship a ready-made index whose text is not that of its files. It cannot know the inode
    and change time that its lock file will get, so the seal records those, and an index without the right
    seal is never opened.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._idle: list[tuple[object, apsw.Connection]] = []
        self._guard = threading.Lock()
        self._damaged = False
        self._closed = False
        self._idle_closer = IdleCloser(lambda: self._take(None))

    def path(self, *, create: bool = False) -> Path:
        return generated(self._root, *index_folder(), "palace.db", create=create)

    def lock(self) -> FileLock:
        """The lock that a scan holds."""
        return FileLock(Path(f"{self.path(create=True)}.lock"))

    def size(self) -> int:
        files = (f"{self.path()}{suffix}" for suffix in ("", "-wal"))
        return sum(os.path.getsize(file) for file in files if os.path.isfile(file))

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        """Yield a connection in a read transaction; to an empty index if there is no usable one."""
        path = self.path()
        with self._translated(path):
            identity, connection = self._begin(path)
            try:
                yield connection
            finally:
                self._release(identity, connection)

    @contextmanager
    def writing(self) -> Iterator[apsw.Connection]:
        """Yield a connection for writing, rebuilding an unusable index first. The caller holds the lock."""
        path = self.path(create=True)
        with self._translated(path):
            identity, connection = self._begin(path)
            if identity is None:
                connection.close()
                connection = self._rebuild(path)
            else:
                connection.execute("ROLLBACK")
            try:
                connection.execute("PRAGMA journal_size_limit = 8000000")
                yield connection
            finally:
                self._release(_identity(path), connection)

    def clear_unused(self) -> None:
        """Delete the indexes of other versions that have not been used for two weeks."""
        ours = self.path().parent
        with suppress(OSError):
            # The first release has no folder of its own. Using an index touches its files or its folder.
            groups = [list(ours.parent.glob("palace.db*"))]
            for folder in ours.parent.iterdir():
                if folder != ours and re.fullmatch("[0-9a-f]{8}", folder.name) and not is_link(folder):
                    groups.append([*folder.glob("*"), folder])
            for paths in groups:
                if all(time.time() - path.lstat().st_mtime > _KEEP_UNUSED for path in paths):
                    for path in paths:
                        (os.rmdir if os.path.isdir(path) and not is_link(path) else os.unlink)(path)

    def close(self) -> None:
        with self._guard:
            self._closed = True
            idle, self._idle = self._idle, []
        for _, connection in idle:
            connection.close(force=True)

    def _begin(self, path: Path) -> tuple[_Identity | None, apsw.Connection]:
        connection, identity = None, None if self._damaged else _identity(path)
        if identity:
            with suppress(*_DAMAGE, apsw.SQLError, apsw.CantOpenError):
                connection = self._take(identity) or _connect(path)
                version = connection.execute("BEGIN; PRAGMA user_version").get
                if version == _version(identity[0]):
                    connection.execute("SELECT count(*) FROM meta").fetchall()
                    return identity, connection
            if connection:
                connection.close(force=True)
        empty = apsw.Connection(":memory:")
        empty.execute(TABLES)
        return None, empty

    def _take(self, identity: object) -> apsw.Connection | None:
        with self._guard:
            while self._idle:
                known, connection = self._idle.pop()
                if known == identity:
                    return connection
                connection.close(force=True)  # its file was deleted or replaced, by `git clean` say
        return None

    def _release(self, identity: object, connection: apsw.Connection) -> None:
        try:
            if connection.in_transaction:
                connection.execute("ROLLBACK")
        except apsw.Error:
            identity = None
        with self._guard:
            if identity and not self._closed and len(self._idle) < _MOST_IDLE:
                self._idle.append((identity, connection))
                self._idle_closer.touch()
                return
        connection.close(force=True)

    def _rebuild(self, path: Path) -> apsw.Connection:
        self._take(None)
        if not (_identity(path) and _empty_in_place(path)):
            for suffix in (".seal", "-journal", "-wal", "-shm", ""):
                delete_file(Path(f"{path}{suffix}"))
        seal = seal_of(path)
        connection = _connect(path, create=True)
        connection.execute("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL").fetchall()
        connection.execute(f"BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {_version(seal)}; COMMIT")
        write_atomic(Path(f"{path}.seal"), seal.encode())
        self._damaged = False
        return connection

    @contextmanager
    def _translated(self, path: Path) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            self._damaged = True
            raise Damaged(f"The index {path} is damaged. Run `palace scan --full` to rebuild it.") from error
        except apsw.FullError as error:
            raise StorageError(
                f"The disk that holds {path} is full. Free some space and try again."
            ) from error
        except (apsw.BusyError, apsw.LockedError) as error:
            raise StorageError(f"Another program has locked {path}. Close it and try again.") from error
        except (apsw.IOError, apsw.CantOpenError, apsw.ReadOnlyError, apsw.ProtocolError, OSError) as error:
            raise StorageError(
                f"Cannot use {path}: {error}. Check its permissions and free space."
            ) from error


def open_database(path: Path | None, wait_ms: int = 5000, *, create: bool = False) -> apsw.Connection:
    """Connect to a database file, or a temporary one for None, waiting up to `wait_ms` for locks."""
    flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI | (apsw.SQLITE_OPEN_CREATE if create else 0)
    connection = apsw.Connection(sqlite_uri(path) if path else "", flags=flags)
    connection.set_busy_timeout(wait_ms)
    connection.setlk_timeout(0, 0)  # poll for locks, since Wine never ends a blocking wait for one
    return connection


def _connect(path: Path, *, create: bool = False) -> apsw.Connection:
    connection = open_database(path, create=create)
    connection.execute("PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000")
    return connection


def _empty_in_place(path: Path) -> bool:
    """Empty the database without replacing its file, and return whether that worked.

    Windows cannot replace a file that another process has open.
    """
    connection = None
    try:
        connection = open_database(path)
        with suppress(*_DAMAGE):
            connection.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        connection.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 1)
        connection.execute("VACUUM")
        connection.config(apsw.SQLITE_DBCONFIG_RESET_DATABASE, 0)
        return bool(connection.execute("PRAGMA quick_check").get == "ok")
    except apsw.Error:
        return False
    finally:
        if connection:
            connection.close(force=True)


def seal_of(path: Path) -> str:
    """Return the inode and change time of the index's lock file, which a copied index would not share."""
    status = os.lstat(f"{path}.lock")
    return f"{status.st_ino} {status.st_ctime_ns}"


def _identity(path: Path) -> _Identity | None:
    """Return the seal and inode that identify this index file, or None if it was not made here."""
    try:
        seal = seal_of(path)
        with open(f"{path}.seal", "rb", buffering=0) as file:
            return (seal, os.lstat(path).st_ino) if file.read(100) == seal.encode() else None
    except OSError:
        return None


def _version(seal: str) -> int:
    return zlib.crc32(seal.encode(), format_version()) >> 1 or 1

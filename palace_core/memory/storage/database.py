"""Connections to one SQLite file, with SQLite's errors turned into `StorageError`."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import apsw

from palace_core.errors import StorageError
from palace_core.index import idle
from palace_core.paths import sqlite_uri

LONG_WAIT = 10.0
"""Seconds to wait for a lock when the caller needs the result."""
SHORT_WAIT = 0.07
"""Seconds to wait when the caller can do without the result."""


class BusyError(StorageError):
    """Another process held a lock for longer than the caller would wait."""


class DamagedError(StorageError):
    """A database does not hold what it should."""


class SqliteFile:
    """Safe to share between threads. Reads have their own connection, so writes never block them."""

    def __init__(self, path: Path | None, *, read_only: bool = False, remedy: str = "") -> None:
        """Set up a database at `path`, or in memory for None. `remedy` is advice for the damage error."""
        self.path = path
        self._read_only = read_only
        self._remedy = remedy
        self._opened_at = time.monotonic_ns()
        self._reader = _Slot()
        self._writer = _Slot() if path else self._reader
        self._idle_closer = idle.IdleCloser(self.close)

    @contextlib.contextmanager
    def reading(self, wait: float = LONG_WAIT) -> Iterator[apsw.Connection]:
        """Opens a read transaction."""
        with self._use(self._reader, wait) as db, _transaction(db, "BEGIN"):
            yield db

    @contextlib.contextmanager
    def writing(self, wait: float = LONG_WAIT, *, durable: bool = True) -> Iterator[apsw.Connection]:
        """Opens a write transaction. Unless `durable`, a power cut may undo it, though never half of it."""
        with self._use(self._writer, wait) as db:
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}; PRAGMA secure_delete = ON")
            with _transaction(db, "BEGIN IMMEDIATE"):
                yield db

    @contextlib.contextmanager
    def maintaining(self, wait: float = LONG_WAIT) -> Iterator[apsw.Connection]:
        """Yield the writing connection with no transaction open, for work such as a checkpoint."""
        with self._use(self._writer, wait) as db:
            yield db

    def token(self) -> object:
        """Returns a value that changes with every commit to the database, by any process."""
        if idle.ENABLED and self.path:  # `data_version` starts anew with each connection
            return _stamp(str(self.path)), _stamp(f"{self.path}-wal")
        with self.reading() as db:
            return self._opened_at, db.pragma("data_version")

    def copy_to(self, other: "SqliteFile") -> None:
        with (
            other.maintaining() as target,
            self.reading() as source,
            target.backup("main", source, "main") as backup,
        ):
            backup.step()

    def damaged(self, cause: object) -> DamagedError:
        return DamagedError(f"{self.path} is damaged ({cause}) and was left as it is. {self._remedy}".strip())

    def close(self) -> None:
        for slot in (self._reader, self._writer):
            with slot.lock:
                if slot.connection:
                    slot.connection.close(force=True)
                    slot.connection = None

    @contextlib.contextmanager
    def _use(self, slot: "_Slot", wait: float) -> Iterator[apsw.Connection]:
        if not slot.lock.acquire(timeout=wait):
            raise self._busy()
        try:
            slot.connection = slot.connection or self._connect()
            slot.connection.set_busy_handler(_BusyHandler(wait))
            yield slot.connection
        except (apsw.BusyError, apsw.LockedError, apsw.ProtocolError) as error:
            raise self._busy() from error
        except (apsw.FullError, apsw.IOError, apsw.ReadOnlyError, apsw.CantOpenError) as error:
            advice = "Check that the disk has room and that the folder can be written."
            raise StorageError(f"Cannot use {self.path} ({error}). {advice}") from error
        except (apsw.Error, UnicodeDecodeError) as error:
            raise self.damaged(error) from error
        finally:
            slot.lock.release()
            if self.path:
                self._idle_closer.touch()

    def _busy(self) -> BusyError:
        return BusyError(f"{self.path} is locked by another process. Try again when that has finished.")

    def _connect(self) -> apsw.Connection:
        if self.path is None:
            db = apsw.Connection(":memory:")
        elif self._read_only:
            # With no log beside it nobody has it open, and reading it the usual way would create one.
            idle = not any(os.path.exists(f"{self.path}-{side}") for side in ("wal", "journal"))
            uri = sqlite_uri(self.path) + ("?immutable=1" if idle else "")
            db = apsw.Connection(uri, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
        else:
            db = apsw.Connection(
                sqlite_uri(self.path), flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI
            )
        # The file may have come with the repository, so nothing in it gets to run.
        db.config(apsw.SQLITE_DBCONFIG_DEFENSIVE, 1)
        db.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)
        db.config(apsw.SQLITE_DBCONFIG_ENABLE_TRIGGER, 0)
        db.config(apsw.SQLITE_DBCONFIG_ENABLE_VIEW, 0)
        return db


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.connection: apsw.Connection | None = None


class _BusyHandler:
    """A busy handler that retries at short, even intervals. SQLite's own backs off, and so can starve."""

    def __init__(self, wait: float) -> None:
        self._wait = wait
        self._deadline = 0.0

    def __call__(self, attempts: int) -> bool:
        if not attempts:
            self._deadline = time.monotonic() + self._wait
        time.sleep(0.002)
        return time.monotonic() < self._deadline


@contextlib.contextmanager
def _transaction(db: apsw.Connection, begin: str) -> Iterator[None]:
    if db.in_transaction:
        yield
        return
    db.execute(begin)
    try:
        yield
        db.execute("COMMIT")
    except BaseException:
        with contextlib.suppress(apsw.Error):  # a full disk has already rolled it back
            db.execute("ROLLBACK")
        raise


def create_empty(path: Path) -> None:
    """Make an empty file, without the logs that a deleted predecessor may have left."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for side in ("wal", "shm", "journal"):
            Path(f"{path}-{side}").unlink(missing_ok=True)
        path.touch(exist_ok=False)
    except OSError as error:
        raise StorageError(f"Cannot create {path}: {error.strerror}.") from error


def _stamp(path: str) -> tuple[int, int] | None:
    """Returns a file's size and time; None if it is empty or missing, as a log without changes is."""
    with contextlib.suppress(OSError):
        if (status := os.stat(path)).st_size:
            return status.st_size, status.st_mtime_ns
    return None


def identity(path: Path) -> tuple[int, int] | None:
    """Returns the file's device and inode, to notice when it is replaced; None if it is missing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino

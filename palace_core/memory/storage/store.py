"""`MemoryStore`: a memory database that is opened on demand, upgraded, and kept in sync with its journal."""

import contextlib
import threading
from collections.abc import Callable, Iterator

import apsw

from palace_core.errors import StorageError
from palace_core.memory.storage import journal
from palace_core.memory.storage.database import LONG_WAIT, SHORT_WAIT, BusyError, SqliteFile, identity
from palace_core.memory.storage.paths import StorePaths
from palace_core.memory.storage.upgrading import is_ready, refusal_of_seed, set_up, version_of

Warn = Callable[[str], None]


class MemoryStore:
    """One memory database, which may not exist yet, and may be deleted or replaced while it is open."""

    def __init__(self, locate: Callable[[], StorePaths], warn: Warn) -> None:
        self._locate = locate
        self._warn = warn
        self._lock = threading.Lock()
        self._open: tuple[SqliteFile, StorePaths, object] | None = None
        self._checked: SqliteFile | None = None

    def existing(self, wait: float = LONG_WAIT) -> SqliteFile | None:
        """The database, or None if nothing was ever stored."""
        opened = self._current(wait, create=False)
        return opened[0] if opened else None

    def created(self, wait: float = LONG_WAIT) -> SqliteFile:
        return self._created(wait)[0]

    @contextlib.contextmanager
    def changing(self) -> Iterator[apsw.Connection]:
        """A transaction on learnings. When it is over they are on disk, and in the journal."""
        database, paths = self._created(LONG_WAIT)
        if self._checked is not database:
            _check(database)
            self._checked = database
        with database.writing() as db:
            journal.replay(db, paths)
            yield db
        try:
            _sync_journal(database, paths, LONG_WAIT)
        except StorageError as error:
            self._warn(f"Saved, but not yet safe from `git clean`. {error}")

    def take_notices(self) -> list[str]:
        """Remove and return the stored messages, if the database is open."""
        if self._open is None:
            return []
        with contextlib.suppress(StorageError):
            with self._open[0].reading(SHORT_WAIT) as db:
                if not db.execute("SELECT count(*) FROM notices").get:
                    return []
            with self._open[0].writing(SHORT_WAIT, durable=False) as db:
                return [str(text) for (text,) in db.execute("DELETE FROM notices RETURNING text").fetchall()]
        return []

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[0].close()
            self._open = None

    def _created(self, wait: float) -> tuple[SqliteFile, StorePaths]:
        opened = self._current(wait, create=True)
        assert opened
        return opened

    def _current(self, wait: float, *, create: bool) -> tuple[SqliteFile, StorePaths] | None:
        if not self._lock.acquire(timeout=wait):
            raise BusyError("Memory is being prepared by another thread. Try again.")
        try:
            if self._open and identity(self._open[1].database) != self._open[2]:
                self._open = None  # not closed, since other threads may still be using it
            self._open = self._open or self._prepare(wait, create=create)
            opened = self._open
        finally:
            self._lock.release()
        if opened is None:
            return None
        database, paths, _ = opened
        with database.reading(wait) as db:
            version_of(db, database)
            in_sync = journal.is_in_sync(db, paths)
        if not in_sync:
            # Usually another process is between its commit and its journal. The next call tries again.
            with contextlib.suppress(StorageError):
                _sync_journal(database, paths, SHORT_WAIT / 2)
        return database, paths

    def _prepare(self, wait: float, *, create: bool) -> tuple[SqliteFile, StorePaths, object] | None:
        paths = self._locate()
        outcome = ", and its learnings come back from the journal" if paths.journal else ""
        database = SqliteFile(paths.database, remedy=f"Move it aside{outcome}.")
        found = identity(paths.database)
        if found:
            with database.reading(wait) as db:
                if is_ready(db, database):
                    return database, paths, found
            database.close()
        elif not (create or journal.has_changes(paths)):
            if refusal := refusal_of_seed(paths):
                self._warn(refusal)
            if refusal or paths.seed is None:
                return None
        set_up(database, paths, wait)
        return database, paths, identity(paths.database)


def _check(database: SqliteFile) -> None:
    """Look for damage before the first write, which by itself reads only a few pages."""
    with database.reading() as db:
        for table in ("learnings", "documents"):
            finding = str(db.execute(f"PRAGMA quick_check({table})").fetchall()[0][0])
            if finding != "ok":
                raise database.damaged(finding.splitlines()[-1])


def _sync_journal(database: SqliteFile, paths: StorePaths, wait: float) -> None:
    with database.writing(wait, durable=False) as db:
        journal.replay(db, paths)
        if paths.journal:
            journal.flush(db, paths.journal)

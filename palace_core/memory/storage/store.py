"""`MemoryStore`: a memory database that is opened on demand, upgraded, and kept in sync with its journal."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator

import apsw

from palace_core.errors import StorageError
from palace_core.memory.storage import journal, writes
from palace_core.memory.storage.database import LONG_WAIT, SHORT_WAIT, BusyError, SqliteFile, identity
from palace_core.memory.storage.migrations import MIGRATIONS
from palace_core.memory.storage.paths import StorePaths, record_home
from palace_core.memory.storage.repository import Repository
from palace_core.memory.storage.upgrades import is_ready, open_foreign, refusal_of_seed, set_up, version_of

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
        """Returns the database, or None if nothing was ever stored."""
        opened = self._current(wait, create=False)
        return opened[0] if opened else None

    def paths(self) -> StorePaths:
        """Returns where the database and its journals are, or would be created."""
        opened = self._open
        return opened[1] if opened else self._locate()

    def created(self, wait: float = LONG_WAIT) -> SqliteFile:
        return self._created(wait)[0]

    @contextlib.contextmanager
    def changing(self, wait: float = LONG_WAIT) -> Iterator[apsw.Connection]:
        """Opens a transaction on learnings. When it ends they are on disk, and in the journal."""
        database, paths = self._created(wait)
        if self._checked is not database:
            _check(database)
            self._checked = database
        with database.writing(wait) as db:
            journal.replay(db, paths)
            yield db
        try:
            _sync_journal(database, paths, wait)
        except StorageError as error:
            self._warn(f"Saved, but not yet safe from `git clean`. {error}")

    def erase_leftovers(self) -> None:
        """Erase forgotten learnings from the write-ahead log, the spare journals and the spare databases."""
        database, paths = self._created(LONG_WAIT)
        with database.writing() as db:
            journal.replay(db, paths)
            for path in paths.journals:
                if path != paths.journal and os.path.isfile(path):
                    with contextlib.suppress(StorageError):
                        journal.rewrite(db, path)
        if not _empty_log(database):
            self._warn(f"Another process is reading, so {database.path}-wal keeps the text for a while.")
        for path in filter(os.path.isfile, paths.spares):
            with contextlib.suppress(StorageError), contextlib.closing(SqliteFile(path)) as spare:
                with spare.writing() as db:
                    if version_of(db, spare) == len(MIGRATIONS):
                        journal.replay(db, paths)
                _empty_log(spare)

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
            if self._open is None and (prepared := self._prepare(wait, create=create)):
                self._open = prepared
                record_home(prepared[1])
                with contextlib.suppress(StorageError):  # the next process tries again
                    _adopt_stray(*prepared[:2], wait)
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
        if paths.warning:
            self._warn(paths.warning)
        outcome = ", and its learnings come back from the journal" if paths.journal else ""
        database = SqliteFile(paths.database, remedy=f"Move it aside{outcome}.")
        found = identity(paths.database)
        if found:
            with database.reading(wait) as db:
                if is_ready(db, database):
                    return database, paths, found
            database.close()
        elif not (create or paths.stray or journal.has_changes(paths)):
            if refusal := refusal_of_seed(paths):
                self._warn(refusal)
            if refusal or paths.seed is None:
                return None
        set_up(database, paths, wait)
        return database, paths, identity(paths.database)


def _adopt_stray(database: SqliteFile, paths: StorePaths, wait: float) -> None:
    """Import the learnings that a worktree stored on its own while it could not find its repository."""
    if paths.stray is None:
        return
    with contextlib.closing(open_foreign(StorePaths(paths.stray))) as stray:
        repository = Repository(stray, wait)
        revisions = {row.id: row.revision for row in repository.anchored_paths()}
        with database.reading(wait) as db:
            newer = [id for id, revision in revisions.items() if revision > writes.revision_of(db, id)]
        for id in newer:
            with database.writing(wait) as db:
                if revisions[id] > writes.revision_of(db, id) and (stored := repository.get(id)):
                    writes.put(db, stored, revisions[id])


def _check(database: SqliteFile) -> None:
    """Run SQLite's quick check on the learnings' tables, and raise an error if they are damaged."""
    with database.reading() as db:
        for table in ("learnings", "documents"):
            finding = str(db.execute(f"PRAGMA quick_check({table})").fetchall()[0][0])
            if finding != "ok":
                raise database.damaged(finding.splitlines()[-1])


def _empty_log(database: SqliteFile) -> bool:
    """Empties the write-ahead log. Returns False if a reader prevented that."""
    with database.maintaining() as db:
        busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0]
    return not busy


def _sync_journal(database: SqliteFile, paths: StorePaths, wait: float) -> None:
    with database.writing(wait, durable=False) as db:
        journal.replay(db, paths)
        if paths.journal:
            journal.flush(db, paths.journal)

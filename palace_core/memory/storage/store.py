"""The life of a memory database: opened when needed, upgraded, and kept level with its journal."""

import contextlib
import threading
from collections.abc import Callable, Iterator

import apsw

from palace_core.errors import StorageError
from palace_core.memory.storage import journal, schema, tables
from palace_core.memory.storage.database import HURRIED, PATIENT, BusyError, Database, identity
from palace_core.memory.storage.paths import Places

Warn = Callable[[str], None]


class Store:
    """One memory database, which may not exist yet, and may be deleted or replaced while it is open."""

    def __init__(self, locate: Callable[[], Places], warn: Warn) -> None:
        self._locate = locate
        self._warn = warn
        self._lock = threading.Lock()
        self._open: tuple[Database, Places, object] | None = None
        self._checked: Database | None = None

    def existing(self, wait: float = PATIENT) -> Database | None:
        """The database, or None if nothing was ever stored."""
        opened = self._current(wait, create=False)
        return opened[0] if opened else None

    def created(self, wait: float = PATIENT) -> Database:
        return self._created(wait)[0]

    @contextlib.contextmanager
    def changing(self) -> Iterator[apsw.Connection]:
        """A transaction on learnings. When it is over they are on disk, and in the journal."""
        database, places = self._created(PATIENT)
        if self._checked is not database:
            _check(database)
            self._checked = database
        with database.writing() as db:
            journal.replay(db, places)
            yield db
        try:
            _level(database, places, PATIENT)
        except StorageError as error:
            self._warn(f"Saved, but not yet safe from `git clean`. {error}")

    def take_notices(self) -> list[str]:
        """News that is given once, to whichever process asks first. Opens nothing."""
        if self._open is None:
            return []
        with contextlib.suppress(StorageError):
            with self._open[0].reading(HURRIED) as db:
                if not db.execute("SELECT count(*) FROM notices").get:
                    return []
            with self._open[0].writing(HURRIED, durable=False) as db:
                return [str(text) for (text,) in db.execute("DELETE FROM notices RETURNING text").fetchall()]
        return []

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open[0].close()
            self._open = None

    def _created(self, wait: float) -> tuple[Database, Places]:
        opened = self._current(wait, create=True)
        assert opened
        return opened

    def _current(self, wait: float, *, create: bool) -> tuple[Database, Places] | None:
        if not self._lock.acquire(timeout=wait):
            raise BusyError("Memory is being prepared by another thread. Try again.")
        try:
            if self._open and identity(self._open[1].database) != self._open[2]:
                self._open = None  # threads that still use it close it by letting go
            self._open = self._open or self._prepare(wait, create=create)
            opened = self._open
        finally:
            self._lock.release()
        if opened is None:
            return None
        database, places, _ = opened
        with database.reading(wait) as db:
            version_of(db, database)
            level = journal.is_level(db, places)
        if not level:
            # Usually another process is between its commit and its journal. The next call tries again.
            with contextlib.suppress(StorageError):
                _level(database, places, HURRIED / 2)
        return database, places

    def _prepare(self, wait: float, *, create: bool) -> tuple[Database, Places, object] | None:
        places = self._locate()
        remedy = "Move it aside" + (
            ", and its learnings come back from the journal." if places.journal else "."
        )
        database = Database(places.database, remedy=remedy)
        found = identity(places.database)
        if found:
            with database.reading(wait) as db:
                if is_ready(db, database):
                    return database, places, found
            database.close()
        elif not (create or journal.has_changes(places) or self._has_seed(places)):
            return None

        from palace_core.memory.storage.upgrading import set_up

        set_up(database, places, wait)
        return database, places, identity(places.database)

    def _has_seed(self, places: Places) -> bool:
        if places.seed is None:
            return False

        from palace_core.memory.storage.upgrading import refusal_of_seed

        if refusal := refusal_of_seed(places):
            self._warn(refusal)
        return not refusal


def version_of(db: apsw.Connection, database: Database) -> int | None:
    """How many migrations it has had; None for a database of the original tool."""
    version = int(db.pragma("user_version"))
    if db.pragma("application_id") == schema.APPLICATION_ID and version > 0:
        if version > len(schema.MIGRATIONS):
            raise StorageError(
                f"{database.path} is in a newer format and was left as it is. Run `palace update`."
            )
        return version
    names = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
    if {"schema_version", "learnings"} <= names:
        return None
    if names or version:
        raise database.damaged("it is some other program's database")
    return 0


def is_ready(db: apsw.Connection, database: Database) -> bool:
    return version_of(db, database) == len(schema.MIGRATIONS) and tables.terms_are_current(db)


def _check(database: Database) -> None:
    """Damage in a page that a write does not touch would otherwise go unnoticed, and be built upon."""
    with database.reading() as db:
        for table in ("learnings", "documents"):
            finding = str(db.execute(f"PRAGMA quick_check({table})").fetchall()[0][0])
            if finding != "ok":
                raise database.damaged(finding.splitlines()[-1])


def _level(database: Database, places: Places, wait: float) -> None:
    with database.writing(wait, durable=False) as db:
        journal.replay(db, places)
        if places.journal:
            journal.flush(db, places.journal)

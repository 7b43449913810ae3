"""Bringing a database to today's format, from nothing, an earlier release's or the original tool's.

Each is one transaction on the file where it lies, so a crash leaves the old state or the new.
"""

import contextlib
import itertools
import os
from pathlib import Path

import apsw

from palace_core.errors import InputError, StorageError
from palace_core.files import generated, write_atomic
from palace_core.memory.storage import journal, schema, tables
from palace_core.memory.storage.database import BusyError, Database, create_empty
from palace_core.memory.storage.paths import Places
from palace_core.memory.storage.store import is_ready, version_of
from palace_core.text import plural
from palace_core.workspace.locks import FileLock


def set_up(database: Database, places: Places, wait: float) -> None:
    path = places.database
    if places.checkout:
        generated(places.checkout, path.name)
    with contextlib.suppress(OSError):  # the lock reports it
        path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f"{path.name}.lock"))
    if not lock.acquire(wait):
        raise BusyError(f"{path} is being prepared by another process. Try again when that has finished.")
    try:
        if not os.path.lexists(path):
            create_empty(path)
        _upgrade_file(database, places, wait)
    finally:
        lock.release()


def _upgrade_file(database: Database, places: Places, wait: float) -> None:
    with database.reading(wait) as db:
        if is_ready(db, database):
            return  # another process came first
        version = version_of(db, database)
    if version == 0 and places.seed and not refusal_of_seed(places):
        with contextlib.closing(Database(places.seed, read_only=True)) as seed:
            seed.copy_to(database)
        with database.reading(wait) as db:
            version = version_of(db, database)
    kept = None
    if version != 0 and version != len(schema.MIGRATIONS):
        kept = _keep_copy(database, places.database, "original" if version is None else f"v{version}", wait)
    with database.maintaining(wait) as db:
        db.pragma("journal_mode", "wal")
    with database.writing(wait) as db:
        if account := _upgrade(db, database):
            schema.leave_notice(db, f"{account} Its file is kept as {kept}.")
        if restored := journal.replay(db, places):
            schema.leave_notice(
                db, f"Restored {plural(restored, 'learning')} to {places.database} from the journal."
            )


def _upgrade(db: apsw.Connection, database: Database) -> str:
    """Returns the account of an import, if there was one."""
    account = ""
    if version_of(db, database) is None:
        from palace_core.compat.databases import take_over

        account = take_over(db)
    else:
        schema.migrate(db)
    try:
        tables.renew_terms(db)
    except (ValueError, InputError) as error:
        raise database.damaged(error) from error
    return account


def _keep_copy(database: Database, path: Path, suffix: str, wait: float) -> Path:
    with database.maintaining(wait) as db:
        busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0]
    if busy:
        raise BusyError(f"{path} needs upgrading and is in use. Stop the other program, then try again.")
    database.close()  # closing any other handle on the file would silently drop SQLite's locks
    try:
        content = path.read_bytes()
        for count in itertools.count(1):
            copy = path.with_name(f"{path.name}.{suffix}" + (f"-{count}" if count > 1 else ""))
            if not os.path.lexists(copy):
                write_atomic(copy, content)
                break
            if not copy.is_symlink() and copy.is_file() and copy.read_bytes() == content:
                break
    except OSError as error:
        raise StorageError(f"Cannot back up {path}: {error.strerror}.") from error
    return copy


def refusal_of_seed(places: Places) -> str:
    """Why a committed database is not taken, if it is not. Only the original's users committed theirs."""
    if not (places.seed and places.committed):
        return ""
    seed = Database(places.seed, read_only=True)
    with contextlib.closing(seed), contextlib.suppress(StorageError), seed.reading() as db:
        if version_of(db, seed) is None:
            return ""
    return f"{places.seed} is committed to git, so it is not used. `palace learnings import` can read it."


def open_foreign(places: Places) -> Database:
    """Somebody else's memory, without writing to it. What needs upgrading or restoring is done in a copy."""
    copy = Database(None)
    seed = None if refusal_of_seed(places) else places.seed
    if path := places.database if os.path.isfile(places.database) else seed:
        source = Database(path, read_only=True)
        with source.reading() as db:
            if is_ready(db, source):
                return source
            page_size = db.pragma("page_size")
        with copy.maintaining() as db:
            db.pragma("page_size", page_size)
        with contextlib.closing(source):
            source.copy_to(copy)
    with copy.writing() as db:
        _upgrade(db, copy)
        journal.replay(db, places)
    return copy

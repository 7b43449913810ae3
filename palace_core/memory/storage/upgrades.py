"""Creating a database, or upgrading one that an earlier release or the original tool wrote.

Each is one transaction on the file in place, so a crash leaves either the old state or the new.
"""

import contextlib
import itertools
import os
from pathlib import Path

import apsw

from palace_core.errors import InputError, StorageError
from palace_core.files import generated, network_notice, write_atomic
from palace_core.memory.storage import journal, migrations, writes
from palace_core.memory.storage.database import BusyError, SqliteFile, create_empty
from palace_core.memory.storage.documents import from_document
from palace_core.memory.storage.paths import StorePaths
from palace_core.text import plural
from palace_core.workspace.locks import FileLock


def version_of(db: apsw.Connection, database: SqliteFile) -> int | None:
    """Returns how many migrations a database has had, or None if it is the original tool's."""
    version = int(db.pragma("user_version"))
    if db.pragma("application_id") == migrations.APPLICATION_ID and version > 0:
        if version > len(migrations.MIGRATIONS):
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


def is_ready(db: apsw.Connection, database: SqliteFile) -> bool:
    return version_of(db, database) == len(migrations.MIGRATIONS) and writes.terms_are_current(db)


def set_up(database: SqliteFile, paths: StorePaths, wait: float) -> None:
    path = paths.database
    if paths.checkout:
        generated(paths.checkout, path.name)
    with contextlib.suppress(OSError):  # the lock reports it
        path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f"{path.name}.lock"))
    if not lock.acquire(wait):
        raise BusyError(f"{path} is being prepared by another process. Try again when that has finished.")
    try:
        if not os.path.lexists(path):
            create_empty(path)
        _upgrade_file(database, paths, wait)
    finally:
        lock.release()


def _upgrade_file(database: SqliteFile, paths: StorePaths, wait: float) -> None:
    with database.reading(wait) as db:
        if is_ready(db, database):
            return  # another process came first
        version = version_of(db, database)
    is_new = version == 0
    if is_new and paths.seed and not refusal_of_seed(paths):
        with contextlib.closing(SqliteFile(paths.seed, read_only=True)) as seed:
            seed.copy_to(database)
        with database.reading(wait) as db:
            version = version_of(db, database)
    kept = None
    if version != 0 and version != len(migrations.MIGRATIONS):
        kept = _keep_copy(database, paths.database, "original" if version is None else f"v{version}", wait)
    with database.maintaining(wait) as db:
        db.pragma("journal_mode", "wal")
    with database.writing(wait) as db:
        if summary := _upgrade(db, database):
            migrations.leave_notice(db, f"{summary} Its file is kept as {kept}.")
        if is_new and (notice := network_notice(paths.checkout or paths.in_git or paths.database)):
            migrations.leave_notice(db, notice)
        if restored := journal.replay(db, paths):
            migrations.leave_notice(
                db, f"Restored {plural(restored, 'learning')} to {paths.database} from the journal."
            )


def _upgrade(db: apsw.Connection, database: SqliteFile) -> str:
    """Migrate a database to the current schema. Return a summary of any import from the original tool."""
    summary = ""
    if version_of(db, database) is None:
        summary = _take_over(db)
    else:
        migrations.migrate(db)
    try:
        writes.renew_terms(db)
    except (ValueError, InputError) as error:
        raise database.damaged(error) from error
    return summary


def _take_over(db: apsw.Connection) -> str:
    from palace_core.compat.databases import extract

    original = extract(db)
    migrations.migrate(db)
    for document in original.learnings:
        # The lowest revision, so that whatever the journal knows of an earlier import wins.
        writes.put(db, from_document(document), revision=0)
    db.executemany(
        "INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL)", original.sessions
    )
    db.executemany("INSERT INTO activities VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", original.activities)
    db.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", original.links)
    return original.summary


def _keep_copy(database: SqliteFile, path: Path, suffix: str, wait: float) -> Path:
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


def refusal_of_seed(paths: StorePaths) -> str:
    """Return why the seed database is refused, or "". A committed seed must be the original tool's."""
    if not (paths.seed and paths.committed):
        return ""
    seed = SqliteFile(paths.seed, read_only=True)
    with contextlib.closing(seed), contextlib.suppress(StorageError), seed.reading() as db:
        if version_of(db, seed) is None:
            return ""
    return f"{paths.seed} is committed to git, so it is not used. `palace learnings import` can read it."


def open_foreign(paths: StorePaths) -> SqliteFile:
    """Open another workspace's memory read-only. Upgrading or restoring happens in an in-memory copy."""
    copy = SqliteFile(None)
    seed = None if refusal_of_seed(paths) else paths.seed
    if path := paths.database if os.path.isfile(paths.database) else seed:
        source = SqliteFile(path, read_only=True)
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
        journal.replay(db, paths)
    return copy

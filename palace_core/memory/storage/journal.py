"""A second copy of every learning, which survives `git clean`: a header line, then one JSON line per change.

    {"journal": "3f9c…", "format": 1}
    {"revision": 1767225600000000000, "learning": {…}}
    {"revision": 1767225700000000000, "forget": "ID"}

The highest revision of an id wins, so replaying is always safe. A change is committed to the database
first, then written here, and only then acknowledged. The database records how far it has read each
journal, so one that is new, old or restored from a backup catches up in the same way. A journal that has
grown to several times what it holds is written anew.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

import apsw

from palace_core.errors import InputError, StorageError
from palace_core.files import clear_drafts, write_atomic
from palace_core.learning import is_id
from palace_core.memory.storage import writes
from palace_core.memory.storage.documents import FORMAT, from_document
from palace_core.memory.storage.migrations import get_meta, set_meta
from palace_core.memory.storage.paths import StorePaths

_TABLES = ("learnings", "forgotten")
_PENDING = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE NOT journalled" for table in _TABLES)
_SMALL = 100_000  # bytes; a smaller journal is not worth compacting
_LINE = 60  # bytes that a line takes beside its learning


class _State(NamedTuple):
    key: str
    """Identifies the file by its header, which is random and new after each rewrite."""
    start: int
    size: int


def _state(path: Path) -> _State | None:
    try:
        with open(path, "rb") as file:
            header = file.readline(200)
            key = f"journal:{header.hex()}"
            return _State(key, len(header), os.fstat(file.fileno()).st_size)
    except OSError:
        return None


def has_changes(paths: StorePaths) -> bool:
    return any(state and state.size > state.start for state in map(_state, paths.journals))


def is_in_sync(db: apsw.Connection, paths: StorePaths) -> bool:
    """Whether the database and its journals agree. It is cheap enough to ask before every read."""
    for path in paths.journals:
        state = _state(path)
        if get_meta(db, state.key) != state.size if state else path == paths.journal:
            return False
    return not (paths.journal and db.execute(f"{_PENDING} LIMIT 1").fetchall())


def replay(db: apsw.Connection, paths: StorePaths) -> int:
    """Apply the journal's unread entries to the database. Returns how many learnings they brought."""
    brought: set[str] = set()
    for path in paths.journals:
        state = _state(path)
        offset = get_meta(db, state.key) if state else None
        if path == paths.journal and (state is None or not isinstance(offset, int) or offset > state.size):
            _mark_journalled(db, False)  # it may lack anything that is here
        if state is None or offset == state.size:
            continue
        start = offset if isinstance(offset, int) and 0 < offset < state.size else 0
        try:
            with open(path, "rb") as file:
                file.seek(start)
                for line in file:
                    _apply(db, line, path, brought, journalled=path == paths.journal)
                set_meta(db, state.key, file.tell())
        except OSError as error:
            raise StorageError(f"Cannot read {path}: {error.strerror}.") from error
    return len(brought)


def _apply(db: apsw.Connection, line: bytes, path: Path, brought: set[str], *, journalled: bool) -> None:
    try:
        change = json.loads(line)
        if "journal" in change and change["format"] > FORMAT:
            raise StorageError(f"{path} is in a newer format and was left as it is. Run `palace update`.")
        revision = int(change["revision"])
        stored = from_document(change["learning"]) if "learning" in change else None
        identifier = stored.id if stored else change["forget"]
        if not is_id(identifier) or not 0 <= revision < 2**62:
            return
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError, InputError):
        return  # the header, or a line cut short by a crash and so never acknowledged
    if revision <= (known := writes.revision_of(db, identifier)):
        for table in _TABLES if journalled and revision == known else ():
            db.execute(f"UPDATE {table} SET journalled = true WHERE id = ?", (identifier,))
        return
    if stored:
        writes.put(db, stored, revision, journalled=journalled)
        brought.add(identifier)
    else:
        writes.forget(db, identifier, revision, journalled=journalled)
        if known >= 0:
            writes.purge_terms(db)
        brought.discard(identifier)


def flush(db: apsw.Connection, path: Path) -> None:
    """Write the learnings that the journal lacks to it. Call `replay` first, in the same transaction."""
    state = _state(path)
    # Forgetting has to remove the text from here too.
    if (
        state is None
        or not state.size
        or db.execute("SELECT count(*) FROM forgotten WHERE NOT journalled").get
    ):
        rewrite(db, path)
    elif lines := _lines(db, unjournalled=True):
        read = get_meta(db, state.key)
        start, end = _append(path, lines)
        if start == read:  # otherwise another database appended lines, which must still be replayed
            set_meta(db, state.key, end)
            if end > _SMALL and end > 2 * _size_held(db):
                rewrite(db, path)
    _mark_journalled(db, True)


def rewrite(db: apsw.Connection, path: Path) -> None:
    """Rewrite a journal from the database's content. Call `replay` first, in the same transaction."""
    if old := _state(path):
        db.execute("DELETE FROM meta WHERE key = ?", (old.key,))
    clear_drafts(path.parent, path.name)
    header = json.dumps({"journal": os.urandom(8).hex(), "format": FORMAT}).encode() + b"\n"
    content = header + _lines(db, unjournalled=False)
    write_atomic(path, content)
    set_meta(db, f"journal:{header.hex()}", len(content))


def _size_held(db: apsw.Connection) -> float:
    query = """SELECT (SELECT total(octet_length(json) + ?1) FROM documents)
                      + (SELECT count(*) * ?1 FROM forgotten)"""
    return float(db.execute(query, (_LINE,)).get)


def _lines(db: apsw.Connection, *, unjournalled: bool) -> bytes:
    where = "WHERE NOT journalled" if unjournalled else ""
    query = f"""SELECT revision, 'learning', json FROM learnings JOIN documents USING (number) {where}
                UNION ALL SELECT revision, 'forget', json_quote(id) FROM forgotten {where}"""
    return "".join('{{"revision": {}, "{}": {}}}\n'.format(*row) for row in db.execute(query)).encode()


def _mark_journalled(db: apsw.Connection, journalled: bool) -> None:
    where = "NOT journalled" if journalled else "journalled"
    for table in _TABLES:
        db.execute(f"UPDATE {table} SET journalled = ? WHERE {where}", (journalled,))


def _append(path: Path, lines: bytes) -> tuple[int, int]:
    try:
        with open(path, "a+b") as file:
            file.seek(-1, os.SEEK_END)
            data = lines if file.read(1) == b"\n" else b"\n" + lines
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            return file.tell() - len(data), file.tell()
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.") from error

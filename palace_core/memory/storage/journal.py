"""The copy of every learning that outlives `git clean`: a header line, then one JSON line per change.

    {"journal": "3f9c…", "format": 1}
    {"revision": 1767225600000000000, "learning": {…}}
    {"revision": 1767225700000000000, "forget": "ID"}

The highest revision of an id wins, so replaying is always safe. A change is committed to the database
first, then written here, and only then acknowledged. The database records how far it has read each
journal, so one that is new, old or restored from a backup catches up in the same way.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

import apsw

from palace_core.errors import InputError, StorageError
from palace_core.files import write_atomic
from palace_core.memory.entries import FORMAT, from_document, is_id
from palace_core.memory.storage import tables
from palace_core.memory.storage.paths import Places
from palace_core.memory.storage.schema import get_meta, set_meta


class _State(NamedTuple):
    key: str
    """Stands for the header, which is new whenever the file is."""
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


def has_changes(places: Places) -> bool:
    return any(state and state.size > state.start for state in map(_state, places.journals))


def is_level(db: apsw.Connection, places: Places) -> bool:
    """Whether the database and its journals hold the same. Cheap enough to ask before every read."""
    for path in places.journals:
        state = _state(path)
        if get_meta(db, state.key) != state.size if state else path == places.journal:
            return False
    return not (places.journal and tables.has_unjournalled(db))


def replay(db: apsw.Connection, places: Places) -> int:
    """Take in what the database has not read yet. Returns how many learnings that brought."""
    brought: set[str] = set()
    for path in places.journals:
        state = _state(path)
        offset = get_meta(db, state.key) if state else None
        if path == places.journal and (state is None or not isinstance(offset, int) or offset > state.size):
            tables.mark_journalled(db, False)  # it may lack anything that is here
        if state is None or offset == state.size:
            continue
        start = offset if isinstance(offset, int) and 0 < offset < state.size else 0
        try:
            with open(path, "rb") as file:
                file.seek(start)
                for line in file:
                    _apply(db, line, path, brought, journalled=path == places.journal)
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
        entry = from_document(change["learning"]) if "learning" in change else None
        identifier = entry.id if entry else change["forget"]
        if not is_id(identifier) or not 0 <= revision < 2**62:
            return
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError, InputError):
        return  # the header, or a line cut short by a crash and so never acknowledged
    if revision <= tables.revision_of(db, identifier):
        return
    if entry:
        tables.put(db, entry, revision, journalled=journalled)
        brought.add(identifier)
    else:
        tables.forget(db, identifier, revision, journalled=journalled)
        brought.discard(identifier)


def flush(db: apsw.Connection, path: Path) -> None:
    """Write what the journal lacks. The caller has replayed it in the same transaction."""
    state = _state(path)
    # Forgetting has to remove the text from here too.
    if state is None or not state.size or tables.forgotten(db, unjournalled=True):
        header = json.dumps({"journal": os.urandom(8).hex(), "format": FORMAT}).encode() + b"\n"
        write_atomic(path, header + _lines(db, unjournalled=False))
        if written := _state(path):
            set_meta(db, written.key, written.size)
    elif lines := _lines(db, unjournalled=True):
        read = get_meta(db, state.key)
        start, end = _append(path, lines)
        if start == read:  # otherwise the writer of a deleted database came between, and must be read
            set_meta(db, state.key, end)
    tables.mark_journalled(db, True)


def _lines(db: apsw.Connection, *, unjournalled: bool) -> bytes:
    kept = tables.documents(db, unjournalled=unjournalled)
    gone = tables.forgotten(db, unjournalled=unjournalled)
    lines = [f'{{"revision": {revision}, "learning": {document}}}\n' for revision, document in kept]
    lines += [
        json.dumps({"revision": revision, "forget": identifier}) + "\n" for revision, identifier in gone
    ]
    return "".join(lines).encode()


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

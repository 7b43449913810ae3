"""Shared learnings: one reviewable file each in `.palace/learnings/`, read through a cache."""

import json
import os
import stat
import time
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from palace_core import jsonc
from palace_core.errors import ConfigError, InputError, StorageError, WorkspaceError
from palace_core.files import inside, write_atomic
from palace_core.git.files import is_ignored
from palace_core.memory.entries import Entry, checked, from_document, masked, to_document
from palace_core.memory.storage import tables
from palace_core.memory.storage.cache import Cache
from palace_core.memory.storage.database import HURRIED, Database
from palace_core.memory.storage.traces import FOLDER
from palace_core.text import storable

Stamp = tuple[int, int, int, int, int]
"""A file's two times, size, inode and mode. Being numbers, it has the same hash in every process."""
_STAMP = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino", "st_mode")
_ENDINGS = (".jsonc", ".json")


class Listing(NamedTuple):
    """The folder as it is now."""

    database: Database | None
    """Holds its learnings, if it has any."""
    names: dict[str, str]
    """The file of each id."""
    problems: dict[str, str]
    """What is wrong with each file that could not be loaded."""


class SharedFolder:
    def __init__(self, root: Path, cache: Cache) -> None:
        self._root = root
        self._cache = cache

    def listing(self) -> Listing:
        try:
            stamps = self.stamps()
        except WorkspaceError as error:
            return Listing(None, {}, {"": str(error)})
        if not stamps:
            return Listing(None, {}, {})
        return self._cache.use(lambda database: self._through(database, stamps))

    def stamps(self) -> dict[str, Stamp]:
        if not os.path.lexists(self._root / FOLDER):
            return {}
        try:
            folder = str(inside(self._root, FOLDER))
            names = [name for name in os.listdir(folder) if name.endswith(_ENDINGS) and name[0] != "."]
            stamps = {}
            for name in names:
                try:
                    stamps[name] = _STAMP(os.lstat(f"{folder}/{name}"))
                except FileNotFoundError:
                    continue
        except OSError as error:
            raise WorkspaceError(f"{FOLDER} cannot be read: {error.strerror}.") from error
        return stamps if "".join(names).isascii() else {storable(name): stamps[name] for name in stamps}

    def write(self, name: str, entry: Entry) -> None:
        """Comments in the file are kept. In one that would be too large, the oldest versions give way."""
        checked(entry)
        path, label = inside(self._root, f"{FOLDER}/{name}"), f"{FOLDER}/{name}"
        text = jsonc.read_text(path, label) if path.is_file() else None
        while True:
            document = to_document(entry, private=False)
            data = jsonc.dumps(document) if text is None else _edited(text, label, document)
            if len(data) <= jsonc.MAX_BYTES:
                break
            most = max(map(len, entry.anchors), default=1)
            if most == 1:
                raise InputError(f"{label} would be over {jsonc.MAX_BYTES:,} bytes. Anchor it to less code.")
            entry = entry._replace(anchors=tuple(versions[1 - most :] for versions in entry.anchors))
        write_atomic(path, data)

    def is_ignored(self, name: str) -> bool:
        return is_ignored(self._root, f"{FOLDER}/{name}")

    def delete(self, name: str) -> None:
        try:
            inside(self._root, f"{FOLDER}/{name}").unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot delete {FOLDER}/{name}: {error.strerror}.") from error

    def _through(self, database: Database, stamps: dict[str, Stamp]) -> Listing:
        with database.reading(HURRIED) as db:
            known, names, problems = _read(db)
        if known != dict(zip(stamps, map(hash, stamps.values()), strict=True)):
            with database.writing(HURRIED, durable=False) as db:
                self._update(db, stamps)
                _, names, problems = _read(db)
        return Listing(database, names, problems)

    def _update(self, db: apsw.Connection, stamps: dict[str, Stamp]) -> None:
        now = time.time_ns()
        current = set()
        for name, stamp, identifier in list(db.execute("SELECT name, stamp, id FROM files")):
            # Only the file named after its id is sure to keep it when another file claims it too.
            if stamp == hash(stamps.get(name, ())) and name == f"{identifier}.jsonc":
                current.add(name)
                continue
            db.execute("DELETE FROM files WHERE name = ?", (name,))
            if identifier:
                tables.remove(db, identifier)
        loaded = {name: self._load(name, stamps[name][-1]) for name in stamps.keys() - current}
        for name, entry in sorted(loaded.items(), key=lambda pair: (not _is_named_after(*pair), pair[0])):
            if isinstance(entry, Entry) and tables.revision_of(db, entry.id) >= 0:
                entry = f"{FOLDER}/{name}: another file has the id {entry.id}; remove one, or change its id"
            stamp = hash(stamps[name]) if _has_settled(max(stamps[name][:2]), now) else None
            if isinstance(entry, Entry):
                tables.put(db, entry, journalled=True)
                db.execute("INSERT INTO files VALUES (?, ?, ?, NULL)", (name, stamp, entry.id))
            else:
                db.execute("INSERT INTO files VALUES (?, ?, NULL, ?)", (name, stamp, storable(entry)))

    def _load(self, name: str, mode: int) -> Entry | str:
        """The learning in a file, or what is wrong with it."""
        label = f"{FOLDER}/{name}"
        if stat.S_ISLNK(mode):
            return f"{label}: is a symlink, which is never followed; replace or remove it"
        try:
            entry = from_document({"id": Path(name).stem} | jsonc.read(self._root / label, label))
            return masked(checked(entry))
        except ConfigError as error:
            return str(error)
        except InputError as error:
            return f"{label}: {error}"


def _read(db: apsw.Connection) -> list[dict[str, Any]]:
    """The stamp of each name, the name of each id, and the problems. Rows would take longer to fetch."""
    query = """SELECT json_group_object(name, stamp),
                   json_group_object(id, name) FILTER (WHERE id IS NOT NULL),
                   json_group_object(name, problem ORDER BY name) FILTER (WHERE problem IS NOT NULL)
               FROM files"""
    return list(map(json.loads, db.execute(query).get))


def _edited(text: str, label: str, document: dict[str, Any]) -> bytes:
    """Only the keys that change are touched, so that the diff is small and what people added stays."""
    from palace_core.jsonc import editing

    written = jsonc.parse(text, label)
    before = to_document(from_document({"id": document["id"]} | written), private=False)
    for key in before.keys() - document.keys():
        text = editing.remove(text, (key,))
    for key, value in document.items():
        if value != before.get(key):
            text = editing.set_value(text, (key,), value)
    return text.encode()


def _is_named_after(name: str, entry: Entry | str) -> bool:
    return isinstance(entry, Entry) and name == f"{entry.id}.jsonc"


def _has_settled(changed: int, now: int) -> bool:
    """A file could change again under a stamp that is a moment old, or a second on a coarse clock."""
    return abs(now - changed) > (50_000_000 if changed % 1_000_000_000 else 2_000_000_000)

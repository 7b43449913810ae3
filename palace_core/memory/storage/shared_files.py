"""Shared learnings: one reviewable file each in `.palace/learnings/`, read through a cache."""

import contextlib
import os
import stat
import time
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import apsw

from palace_core import jsonc
from palace_core.errors import ConfigError, InputError, StorageError, WorkspaceError
from palace_core.files import PALACE, clear_drafts, delete_file, generated, inside, write_atomic
from palace_core.git.files import is_ignored
from palace_core.git.process import GitError
from palace_core.learning import SHARED_FOLDER
from palace_core.memory.storage import writes
from palace_core.memory.storage.amendments import amended
from palace_core.memory.storage.cache import Cache
from palace_core.memory.storage.database import SHORT_WAIT, SqliteFile
from palace_core.memory.storage.documents import StoredLearning, checked, from_document, to_document
from palace_core.memory.storage.ledger import Entries
from palace_core.text import decode_json, storable

Stamp = tuple[int, int, int, int, int]
"""A file's two times, size, inode and mode. Being numbers, it has the same hash in every process."""
_STAMP = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size", "st_ino", "st_mode")
_ENDINGS = (".jsonc", ".json")
DRAFT = "memory.shared"  # in `.palace/`, where git ignores `memory.*`


class SharedListing(NamedTuple):
    """The learnings and the broken files that are in the shared folder now."""

    database: SqliteFile | None
    """Holds its learnings, if it has any."""
    names: dict[str, str]
    """The file of each id."""
    problems: dict[str, str]
    """What is wrong with each file that could not be loaded."""


class SharedFolder:
    def __init__(self, root: Path, cache: Cache) -> None:
        self._root = root
        self._cache = cache
        self.has_drafts = False
        """Whether the latest look at the folder found a temporary file of version 1.0."""

    def listing(self, entries: Entries) -> SharedListing:
        """Return a listing of the shared folder's learnings, with the ledger's local changes applied."""
        try:
            stamps = self.stamps()
        except WorkspaceError as error:
            return SharedListing(None, {}, {"": str(error)})
        if not stamps:
            return SharedListing(None, {}, {})
        return self._cache.use(lambda database: self._cached_listing(database, stamps, entries))

    def stamps(self) -> dict[str, Stamp]:
        if not os.path.lexists(self._root / SHARED_FOLDER):
            return {}
        try:
            folder = str(inside(self._root, SHARED_FOLDER))
            listed = os.listdir(folder)
            names = [name for name in listed if name.endswith(_ENDINGS) and name[0] != "."]
            self.has_drafts = len(names) < len(listed) and any(name.endswith(".tmp") for name in listed)
            stamps = {}
            for name in names:
                try:
                    stamps[name] = _STAMP(os.lstat(f"{folder}/{name}"))
                except FileNotFoundError:
                    continue
        except OSError as error:
            raise WorkspaceError(f"{SHARED_FOLDER} cannot be read: {error.strerror}.") from error
        return stamps if "".join(names).isascii() else {storable(name): stamps[name] for name in stamps}

    def write(self, name: str, stored: StoredLearning) -> None:
        """Write a learning's shared file, keeping comments. If too large, the oldest versions are dropped."""
        from palace_core.memory.storage.shared_text import edited

        checked(stored)
        path, label = inside(self._root, f"{SHARED_FOLDER}/{name}"), f"{SHARED_FOLDER}/{name}"
        text = jsonc.read_text(path, label) if path.is_file() else None
        while True:
            document = to_document(stored, private=False)
            data = jsonc.dumps(document) if text is None else edited(text, label, document)
            if len(data) <= jsonc.MAX_BYTES:
                break
            most = max(map(len, stored.anchors), default=1)
            if most == 1:
                raise InputError(f"{label} would be over {jsonc.MAX_BYTES:,} bytes. Anchor it to less code.")
            stored = stored._replace(anchors=tuple(versions[1 - most :] for versions in stored.anchors))
        draft = generated(self._root, DRAFT)
        write_atomic(path, data, draft_stem=draft if draft.parent == path.parent.parent else None)

    def load(self, name: str) -> StoredLearning | None:
        """The learning as its file has it; None if the file is missing or broken."""
        try:
            loaded = self._load(name, os.lstat(inside(self._root, f"{SHARED_FOLDER}/{name}")).st_mode)
        except OSError:
            return None
        return loaded if isinstance(loaded, StoredLearning) else None

    def as_known(self, name: str, file: StoredLearning, entries: Entries) -> StoredLearning:
        """Return a file's learning with the ledger's edits and retirement from other branches applied."""
        stored = amended(file, entries.unwritten.get(file.id, {}))
        if file.id in entries.retired and not file.retired and not self._is_retired_at_head(name):
            return stored._replace(retired=True)
        return stored

    def clear_drafts(self) -> None:
        """Delete leftover temporary files. The caller must hold the lock on memory's database."""
        with contextlib.suppress(WorkspaceError):
            clear_drafts(inside(self._root, PALACE), DRAFT)
            if self.has_drafts:
                clear_drafts(inside(self._root, SHARED_FOLDER))

    def is_ignored(self, name: str) -> bool:
        return is_ignored(self._root, f"{SHARED_FOLDER}/{name}")

    def delete(self, name: str) -> None:
        try:
            delete_file(inside(self._root, f"{SHARED_FOLDER}/{name}"))
        except OSError as error:
            raise StorageError(f"Cannot delete {SHARED_FOLDER}/{name}: {error.strerror}.") from error

    def _is_retired_at_head(self, name: str) -> bool:
        """Whether the learning in a shared file is marked retired in the file's version at HEAD."""
        from palace_core.git.objects import read_blobs

        label = f"{SHARED_FOLDER}/{name}"
        try:
            raw = read_blobs(self._root, "HEAD", [label], jsonc.MAX_BYTES).get(label)
        except GitError:
            return False
        return bool((stored := parsed(name, raw)) and stored.retired)

    def _cached_listing(
        self, database: SqliteFile, stamps: dict[str, Stamp], entries: Entries
    ) -> SharedListing:
        with database.reading(SHORT_WAIT) as db:
            known, names, problems = _read(db)
        expected = dict(zip(stamps, map(hash, stamps.values()), strict=True))
        for identifier, checksum in entries.checksums().items():
            if (name := names.get(identifier)) in expected:
                expected[name] ^= checksum
        if known != expected:
            with database.writing(SHORT_WAIT, durable=False) as db:
                self._update(db, stamps, entries)
                _, names, problems = _read(db)
        return SharedListing(database, names, problems)

    def _update(self, db: apsw.Connection, stamps: dict[str, Stamp], entries: Entries) -> None:
        now, checksums = time.time_ns(), entries.checksums()
        current = set()
        for name, stamp, identifier in list(db.execute("SELECT name, stamp, id FROM files")):
            # Only the file named after its id is sure to keep it when another file claims it too.
            if (
                stamp == hash(stamps.get(name, ())) ^ checksums.get(identifier, 0)
                and name == f"{identifier}.jsonc"
            ):
                current.add(name)
                continue
            db.execute("DELETE FROM files WHERE name = ?", (name,))
            if identifier:
                writes.remove(db, identifier)
        loaded = {name: self._load(name, stamps[name][-1]) for name in stamps.keys() - current}
        for name, stored in sorted(loaded.items(), key=lambda pair: (not _is_named_after(*pair), pair[0])):
            if isinstance(stored, StoredLearning) and writes.revision_of(db, stored.id) >= 0:
                stored = f"{SHARED_FOLDER}/{name}: another file has the id {stored.id}; remove or change one"
            stamp = hash(stamps[name]) if _has_settled(max(stamps[name][:2]), now) else None
            if isinstance(stored, StoredLearning):
                if stored.id not in entries.forgotten:
                    writes.put(db, self.as_known(name, stored, entries), journalled=True)
                stamp = stamp and stamp ^ checksums.get(stored.id, 0)
                db.execute("INSERT INTO files VALUES (?, ?, ?, NULL)", (name, stamp, stored.id))
            else:
                db.execute("INSERT INTO files VALUES (?, ?, NULL, ?)", (name, stamp, storable(stored)))

    def _load(self, name: str, mode: int) -> StoredLearning | str:
        """Return the learning in a shared file, or an error message if the file is unusable."""
        label = f"{SHARED_FOLDER}/{name}"
        if stat.S_ISLNK(mode):
            return f"{label}: is a symlink, which is never followed; replace or remove it"
        try:
            stored = from_document({"id": Path(name).stem} | jsonc.read(self._root / label, label))
            return checked(stored)
        except ConfigError as error:
            return str(error)
        except InputError as error:
            return f"{label}: {error}"


def parsed(name: str, raw: bytes | None) -> StoredLearning | None:
    """Parse the bytes of a shared file into a learning. Return None if they are not a valid learning."""
    if raw is None or len(raw) > jsonc.MAX_BYTES or not name.endswith(_ENDINGS):
        return None
    try:
        document = jsonc.parse(decode_json(raw, errors="strict"), name)
        return checked(from_document({"id": Path(name).stem} | document))
    except (ConfigError, InputError, TypeError, UnicodeDecodeError):
        return None


def _read(db: apsw.Connection) -> tuple[dict[str, int | None], dict[str, str], dict[str, str]]:
    """Return three maps from the cache: stamps by file, files by id, and problems by broken file."""
    rows = list(db.execute("SELECT name, stamp, id, problem FROM files ORDER BY name"))
    return (
        {name: stamp for name, stamp, _, _ in rows},
        {identifier: name for name, _, identifier, _ in rows if identifier},
        {name: problem for name, _, _, problem in rows if problem},
    )


def _is_named_after(name: str, stored: StoredLearning | str) -> bool:
    return isinstance(stored, StoredLearning) and name == f"{stored.id}.jsonc"


def _has_settled(changed: int, now: int) -> bool:
    """Whether a file's time is old enough that another write would change it, even on a coarse clock."""
    return abs(now - changed) > (50_000_000 if changed % 1_000_000_000 else 2_000_000_000)

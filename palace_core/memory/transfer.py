"""Exporting learnings, and importing them.

An export is `{"format": 1, "learnings": [...]}`, each learning as `storage.documents` writes it.
"""

import contextlib
import json
import os
from pathlib import Path

from palace_core import clock, jsonc
from palace_core.errors import InputError
from palace_core.learning import MAX_IMPORT_BYTES
from palace_core.memory.redaction import exportable
from palace_core.memory.reports import LearningImport
from palace_core.memory.storage import writes
from palace_core.memory.storage.documents import (
    FORMAT,
    StoredLearning,
    checked,
    content_key,
    from_document,
    to_document,
)
from palace_core.memory.storage.paths import StorePaths
from palace_core.memory.storage.repository import Repository
from palace_core.memory.storage.upgrades import open_foreign
from palace_core.memory.stores import Stores
from palace_core.text import decode
from palace_core.workspace.config import load_config

_SQLITE = b"SQLite format 3\0"


def export(stores: Stores) -> str:
    guarded = load_config(stores.root).do_not_touch
    entries = [exportable(stores.root, found.stored, guarded) for found in stores.view().everything()]
    entries.sort(key=lambda stored: (stored.created_at, stored.id))
    # In ASCII, so that it is safe on a terminal and survives any pipe.
    return json.dumps({"format": FORMAT, "learnings": list(map(to_document, entries))}, indent=2) + "\n"


def import_from(stores: Stores, source: str | os.PathLike[str] | bytes) -> LearningImport:
    entries = _parse(source, "The input") if isinstance(source, bytes) else _read(stores, Path(source))
    here = [found.stored for found in stores.view().everything()]
    ids, keys = {stored.id for stored in here}, {content_key(stored.content) for stored in here}
    new = []
    for stored in entries:
        if stored.id not in ids and content_key(stored.content) not in keys:
            ids.add(stored.id)
            keys.add(content_key(stored.content))
            new.append(stored._replace(created_at=stored.created_at or clock.timestamp()))
    if new:
        with stores.ledger.changing() as ledger, stores.store.changing() as db:
            for stored in new:
                ledger.forgotten.pop(stored.id, None)
                stores.stale_files.pop(stored.id, None)
                writes.put(db, stored)
    return LearningImport(len(new), len(entries) - len(new))


def _read(stores: Stores, path: Path) -> list[StoredLearning]:
    try:
        # Opening and closing a database that this process has open would drop SQLite's locks on it.
        own = stores.store.existing()
        if own and own.path and os.path.samefile(own.path, path):
            raise InputError(f"{path} is this workspace's own memory. Give an export, or another database.")
        with open(path, "rb") as file:
            head = file.read(len(_SQLITE))
            if head != _SQLITE:
                return _parse(head + file.read(MAX_IMPORT_BYTES), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:  # a zero byte, or half of a surrogate pair
        raise InputError(f"{str(path)!a} cannot be a file's name. Check the path.") from error
    with contextlib.closing(open_foreign(StorePaths(path.absolute()))) as database:
        return list(Repository(database).all())


def _parse(raw: bytes, label: str) -> list[StoredLearning]:
    if len(raw) > MAX_IMPORT_BYTES:
        raise InputError(f"{label} is over the limit of {MAX_IMPORT_BYTES:,} bytes. Import it in parts.")
    text = decode(raw)
    if not text.strip():
        raise InputError(f"{label} is empty. Give a file from `palace learnings export`.")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = jsonc.parse(text, label)
    if isinstance(document, dict) and isinstance(version := document.get("format"), int) and version > FORMAT:
        raise InputError(f"{label} is in a newer format. Run `palace update`.")
    listed = document.get("learnings", [document]) if isinstance(document, dict) else document
    if not isinstance(listed, list):
        raise InputError(f"{label} holds no learnings. Give a file from `palace learnings export`.")
    entries = []
    for number, item in enumerate(listed, 1):
        try:
            stored = from_document({"id": clock.new_id()} | item if isinstance(item, dict) else item)
            checked(stored)
        except InputError as error:
            raise InputError(f"{label}, learning {number}: {error} Nothing was imported.") from error
        entries.append(stored)
    return entries

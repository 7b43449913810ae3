"""Exporting learnings, and importing them.

An export is `{"format": 1, "learnings": [...]}`, each learning as `entries` writes it.
"""

import contextlib
import json
import os
from pathlib import Path

from palace_core import jsonc
from palace_core.errors import InputError
from palace_core.memory import stamps
from palace_core.memory.entries import (
    FORMAT,
    Entry,
    checked,
    content_key,
    from_document,
    masked,
    to_document,
)
from palace_core.memory.reports import LearningImport
from palace_core.memory.storage import tables
from palace_core.memory.storage.database import PATIENT
from palace_core.memory.storage.library import Library
from palace_core.memory.storage.paths import Places
from palace_core.memory.storage.repository import Shelf
from palace_core.memory.storage.upgrading import open_foreign
from palace_core.text import decode

MAX_BYTES = 200_000_000
_SQLITE = b"SQLite format 3\0"


def export(library: Library) -> str:
    entries = sorted(
        (found.entry for found in library.view().everything()), key=lambda one: (one.created_at, one.id)
    )
    # In ASCII, so that it is safe on a terminal and survives any pipe.
    return json.dumps({"format": FORMAT, "learnings": list(map(to_document, entries))}, indent=2) + "\n"


def import_from(library: Library, source: str | os.PathLike[str] | bytes) -> LearningImport:
    entries = _parse(source, "The input") if isinstance(source, bytes) else _read(library, Path(source))
    here = [found.entry for found in library.view().everything()]
    ids, keys = {entry.id for entry in here}, {content_key(entry.content) for entry in here}
    new = []
    for entry in entries:
        if entry.id not in ids and content_key(entry.content) not in keys:
            ids.add(entry.id)
            keys.add(content_key(entry.content))
            new.append(masked(entry._replace(created_at=entry.created_at or stamps.today())))
    if new:
        with library.store.changing() as db:
            for entry in new:
                tables.put(db, entry)
    return LearningImport(len(new), len(entries) - len(new))


def _read(library: Library, path: Path) -> list[Entry]:
    try:
        # Opening and closing a database that this process has open would drop SQLite's locks on it.
        own = library.store.existing()
        if own and own.path and os.path.samefile(own.path, path):
            raise InputError(f"{path} is this workspace's own memory. Give an export, or another database.")
        with open(path, "rb") as file:
            head = file.read(len(_SQLITE))
            if head != _SQLITE:
                return _parse(head + file.read(MAX_BYTES), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    with contextlib.closing(open_foreign(Places(path.absolute()))) as database:
        return list(Shelf(database, PATIENT).entries())


def _parse(raw: bytes, label: str) -> list[Entry]:
    if len(raw) > MAX_BYTES:
        raise InputError(f"{label} is over the limit of {MAX_BYTES:,} bytes. Import it in parts.")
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
            entry = from_document({"id": stamps.new_id()} | item if isinstance(item, dict) else item)
            checked(entry)
        except InputError as error:
            raise InputError(f"{label}, learning {number}: {error} Nothing was imported.") from error
        entries.append(entry)
    return entries

"""The ledger: this clone's record of shared learnings on all branches, not just the current one.

It is `shared.json`, beside the journal. Version 1.0 does not know the file, and so leaves it alone.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from palace_core.files import clear_drafts, write_atomic
from palace_core.memory.storage.amendments import Changes
from palace_core.memory.storage.database import LONG_WAIT, BusyError
from palace_core.workspace.locks import FileLock


class Entries:
    """The ledger's content."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.stamp: int | None = document.get("stamp")
        self.tips: list[str] = document.get("tips", [])
        """With `stamp`, how far git's history has been read."""
        self.texts: dict[str, list[int]] = document.get("texts", {})
        """For each learning that has had a file, the checksums of the texts that the file has had."""
        self.unwritten: dict[str, Changes] = document.get("unwritten", {})
        """What its file lacks: changes made where that was not checked out, and code that was withheld."""
        self.retired: dict[str, bool] = document.get("retired", {})
        self.forgotten: dict[str, bool] = document.get("forgotten", {})

    def has_seen(self, identifier: str, content: str) -> bool:
        return zlib.crc32(content.encode()) in self.texts.get(identifier, ())

    def see(self, identifier: str, content: str) -> None:
        if not self.has_seen(identifier, content):
            self.texts.setdefault(identifier, []).append(zlib.crc32(content.encode()))

    def set_retired(self, identifier: str, retired: bool) -> None:
        self.retired.pop(identifier, None)
        self.retired |= {identifier: True} if retired else {}

    def set_unwritten(self, identifier: str, changes: Changes) -> None:
        self.unwritten.pop(identifier, None)
        self.unwritten |= {identifier: changes} if changes else {}

    def checksums(self) -> dict[str, int]:
        """Returns a checksum of the ledger's changes for each learning that differs from its shared file."""
        parts = (self.unwritten, self.retired, self.forgotten)
        return {
            identifier: zlib.crc32(json.dumps([part.get(identifier) for part in parts]).encode())
            for identifier in set().union(*parts)
        }


class Ledger:
    def __init__(self, path: Path | None) -> None:
        """Set up the ledger at `path`. With None, as outside git, the ledger stays empty."""
        self.path = path

    def read(self) -> Entries:
        try:
            document = json.loads(self.path.read_bytes()) if self.path else {}
        except (OSError, ValueError):
            document = {}
        return Entries(document if isinstance(document, dict) else {})

    def can_be_written(self) -> bool:
        folders = self.path.parents if self.path else ()
        return os.access(next(filter(os.path.exists, folders), ""), os.W_OK)

    @contextlib.contextmanager
    def changing(self, wait: float = LONG_WAIT) -> Iterator[Entries]:
        """Locks the ledger, yields its entries and saves them. Take this lock before the database's."""
        if self.path is None or not self.can_be_written():
            yield self.read()
            return
        with contextlib.suppress(OSError):  # the lock reports it
            self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path.with_suffix(".lock"))
        if not lock.acquire(wait):
            raise BusyError(f"{self.path} is locked by another process. Try again when that has finished.")
        try:
            clear_drafts(self.path.parent, self.path.name)
            entries = self.read()
            before = json.dumps(vars(entries))
            yield entries
            if (after := json.dumps(vars(entries))) != before:
                write_atomic(self.path, after.encode())
        finally:
            lock.release()

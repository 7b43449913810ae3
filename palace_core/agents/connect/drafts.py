"""Edits to a project's files or to the user's own, held in memory until they can all be written."""

import contextlib
import difflib
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from palace_core.errors import ConfigError, StorageError, WorkspaceError
from palace_core.files import user_folder, write_atomic
from palace_core.record import Record
from palace_core.text import decode, lossless_encoding, split_lines

_BOM = "\ufeff"
_MAX_BYTES = 16_000_000  # Claude Code keeps its history in the file that lists the user's servers


class ConfigChange(Record):
    path: str  # from the root, or absolute for one of the user's own; with symlinks resolved
    action: Literal["created", "updated", "deleted"]
    diff: str


class Drafts:
    """Pending edits to config files. Texts keep their line ends; encoding and BOM are restored on saving."""

    def __init__(self, root: Path | None, *, dry_run: bool) -> None:
        """Edit the files under `root` or, with no root, the user's own, whose links may lead anywhere."""
        self.for_user = root is None
        self._root = Path(os.path.realpath(root or Path.home()))
        self._dry_run = dry_run
        self._saved: dict[Path, bytes | None] = {}  # in a dry run, what would be on disk by now
        self._pending: dict[Path, bytes | None] = {}
        self._were_blank: set[Path] = set()

    def resolve(self, name: str) -> Path:
        """Return the real file behind a name. Instructions files are often links to one another."""
        path = Path(os.path.realpath(self._root / name))
        if self.for_user:
            return path
        if not path.is_relative_to(self._root) or ".git" in path.relative_to(self._root).parts:
            raise WorkspaceError(
                f"{name} leads through a symlink to {path}, which is not one of the project's files. "
                "Replace the link, or edit that file by hand."
            )
        return path

    def first_existing(self, names: Sequence[str]) -> str:
        """Return the first of these files that exists or is about to, else the first of all."""
        for name in names:
            if os.path.lexists(self._root / name) or self._current(self.resolve(name)) is not None:
                return name
        return names[0]

    def read(self, name: str) -> str:
        """Return the text of a file, empty when there is none."""
        raw = self._current(self.resolve(name)) or b""
        try:
            return raw.decode(*_codec(raw)).removeprefix(_BOM)
        except UnicodeError as error:
            raise ConfigError(name, None, f"is not valid {_codec(raw)[0]}") from error

    def write(self, name: str, text: str, *, was_blank: bool = False) -> None:
        """Draft a file's new text. `was_blank` marks an existing blank file, which `delete` must keep."""
        path = self.resolve(name)
        raw = self._current(path) or b""
        codec = _codec(raw)
        mark = _BOM if raw.startswith(_BOM.encode(*codec)) else ""
        if was_blank and path not in self._pending and self._current(path) is not None:
            self._were_blank.add(path)
        self._pending[path] = (mark + text).encode(*codec)

    def delete(self, name: str) -> None:
        """Delete a file that held only our part, or put back the blank one that was there before us."""
        path = self.resolve(name)
        self._pending[path] = _load(_blank_copy(path), name)

    def discard(self) -> None:
        self._pending.clear()
        self._were_blank.clear()

    def save(self) -> tuple[ConfigChange, ...]:
        """Write every pending edit, or none."""
        edits = {path: raw for path, raw in self._pending.items() if raw != self._saved[path]}
        changes = tuple(self._describe(path, raw) for path, raw in edits.items())
        for path in edits:
            if path.exists() and not os.access(path, os.W_OK):
                raise StorageError(f"{self._name(path)} is read-only. Make it writable and try again.")
        if not self._dry_run:
            self._store_all(edits)
        self._saved.update(edits)
        self.discard()
        return changes

    def _store_all(self, edits: dict[Path, bytes | None]) -> None:
        done = []
        try:
            for path, raw in edits.items():
                done.append(path)
                self._store(path, raw)
        except BaseException:
            for path in done:
                with contextlib.suppress(StorageError):
                    self._store(path, self._saved[path])
            raise
        for path, raw in edits.items():
            with contextlib.suppress(StorageError, OSError):  # at worst, a blank file is deleted later
                if path in self._were_blank:
                    write_atomic(_blank_copy(path), self._saved[path] or b"")
                elif self._saved[path] is None or raw == _load(_blank_copy(path), path.name):
                    _blank_copy(path).unlink()

    def _store(self, path: Path, raw: bytes | None) -> None:
        if raw is not None:
            write_atomic(path, raw)
            return
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot delete {self._name(path)}: {error.strerror}.") from error
        with contextlib.suppress(OSError):  # a folder holds other files
            for folder in path.parents:
                if self._root in folder.parents:
                    folder.rmdir()

    def _current(self, path: Path) -> bytes | None:
        if path not in self._saved:
            self._saved[path] = _load(path, self._name(path))
        return self._pending.get(path, self._saved[path])

    def _describe(self, path: Path, after: bytes | None) -> ConfigChange:
        name, before = self._name(path), self._saved[path]
        old, new = (split_lines(decode(raw or b"")) for raw in (before, after))
        # No context lines: the neighbours of our entry are other servers' keys and tokens.
        diff = "\n".join(difflib.unified_diff(old, new, name, name, n=0, lineterm=""))
        return ConfigChange(
            name, "created" if before is None else "deleted" if after is None else "updated", diff
        )

    def _name(self, path: Path) -> str:
        return str(path) if self.for_user else path.relative_to(self._root).as_posix()


def _load(path: Path, name: str) -> bytes | None:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise ConfigError(name, None, "is not a regular file")
        if size > _MAX_BYTES:
            raise ConfigError(name, None, f"is larger than the limit of {_MAX_BYTES:,} bytes")
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):  # Windows gives the first in both cases
        if blocker := next((parent for parent in path.parents if parent.is_file()), None):
            raise ConfigError(name, None, f"cannot be read: {blocker.name} is a file, not a folder") from None
        return None
    except OSError as error:
        raise ConfigError(name, None, f"cannot be read: {error.strerror}") from error


def _codec(raw: bytes) -> tuple[str, str]:
    """Return an encoding and error handler that give these same bytes back, whatever they are."""
    encoding = lossless_encoding(raw)
    return encoding, "surrogateescape" if encoding == "utf-8" else "surrogatepass"


def _blank_copy(path: Path) -> Path:
    return user_folder() / "blank-files" / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]

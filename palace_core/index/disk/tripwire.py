"""Knowing without a sweep that nothing in a large tree has changed.

Linux queues an inotify event before the call that changes a file returns. So if the queue is empty when a
question arrives, no earlier change can be on its way. The library behind `watch` cannot promise that: it
delivers events late, and drops some in silence. On other systems the tripwire is never intact, so each
question sweeps.
"""

import ctypes
import os
import select
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from palace_core.git.checkouts import checkout_of
from palace_core.git.files import listing_inputs
from palace_core.git.objects import ignored_among
from palace_core.git.process import GitError
from palace_core.groups import grouped
from palace_core.index.disk.listing import is_plain
from palace_core.index.disk.sweep import stamp_at
from palace_core.mounts import is_on_local_disks

# inotify's modify, attrib, close_write, moved_from, moved_to, create, delete, delete_self and move_self.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
_ONLY_REAL_FOLDERS = 0x01000000 | 0x02000000  # onlydir, dont_follow


class Tripwire:
    """Set before a sweep, and broken for good by the first change after that."""

    def __init__(self, root: Path, listed_folders: set[str]) -> None:
        """Watch every folder in which a listed file could appear. `listed_folders` hold one already."""
        self._root = root
        self._queue: int | None = None
        self._stamps: dict[str, int | None] = {}
        self.folders: set[str] = set()
        self.unavailable = sys.platform != "linux" or not is_on_local_disks(root)
        """Whether trying again is of no use, as when the system has no watches left."""
        if not self.unavailable:
            try:
                self._set(listed_folders)
            except OSError:
                self.unavailable = True
                self.close()

    def is_intact(self) -> bool:
        """Whether no file or ignore rule has changed since watching began. False if nothing is watched."""
        if self._queue is None:
            return False
        events = select.poll()
        events.register(self._queue, select.POLLIN)
        return not events.poll(0) and all(stamp_at(path) == stamp for path, stamp in self._stamps.items())

    def close(self) -> None:
        queue, self._queue = self._queue, None
        if queue is not None:
            os.close(queue)

    def _set(self, listed_folders: set[str]) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._queue = _checked(self._libc.inotify_init1(os.O_CLOEXEC | os.O_NONBLOCK))
        self._stamp(self._root)
        waiting = [""]
        while waiting:
            unlisted: list[str] = []
            while waiting:
                for folder in self._watch(waiting.pop()):
                    (waiting if folder in listed_folders else unlisted).append(folder)
            waiting = self._not_ignored(unlisted)

    def _watch(self, folder: str) -> list[str]:
        """Watch a folder and return its subfolders, listed afterwards so that none can appear unnoticed."""
        place = os.path.join(self._root, folder)
        self.folders.add(folder)
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):  # its parent reports a change
            _checked(
                self._libc.inotify_add_watch(self._queue, os.fsencode(place), _CHANGES | _ONLY_REAL_FOLDERS)
            )
            with os.scandir(place) as entries:
                names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
            if folder and os.path.lexists(f"{place}/.git"):
                self._stamp(Path(place))
            return [os.path.join(folder, name) for name in names if is_plain(name)]
        return []

    def _stamp(self, root: Path) -> None:
        self._stamps |= {str(path): stamp_at(path) for path in (root, *listing_inputs(root))}

    def _not_ignored(self, folders: list[str]) -> list[str]:
        """Return the folders, without those where an ignore rule starts to apply, such as `node_modules`."""
        paths = (self._root / name for name in folders)
        by_checkout = grouped(paths, lambda folder: checkout_of(folder.parent) or self._root)
        ignored = set()
        for checkout, inside in by_checkout.items():
            with suppress(GitError):
                asked = {
                    path.relative_to(checkout).as_posix()
                    for child in inside
                    for path in (child, child.parent)
                }
                ignored |= {checkout / name for name in ignored_among(checkout, asked - {"."})}
        # Files are listed in an ignored parent, or it would not be watched. So more may be listed below it.
        return [
            name
            for name in folders
            if self._root / name not in ignored or (self._root / name).parent in ignored
        ]


def folders_of(paths: Iterable[str]) -> set[str]:
    """Return every folder that holds one of these files, at any depth."""
    return {folder for parent in {path.rpartition("/")[0] for path in paths} for folder in _upward(parent)}


def _upward(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result

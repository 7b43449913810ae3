"""A lock between processes and threads, which the system frees when its holder dies."""

import os
import sys
import time
from pathlib import Path

from palace_core.errors import StorageError

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class FileLock:
    """An exclusive lock on a file. Each thread needs its own `FileLock` object."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def acquire(self, timeout: float | None = None) -> bool:
        """Wait up to `timeout` seconds, or for as long as it takes. True if the lock is now held."""
        deadline = None if timeout is None else time.monotonic() + timeout
        try:
            descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)
        except OSError as error:
            raise StorageError(f"Cannot open {self._path}: {error.strerror}.") from error
        try:
            while self._descriptor is None:
                try:
                    _lock(descriptor)
                    self._descriptor = descriptor
                except (BlockingIOError, PermissionError):
                    if deadline is not None and time.monotonic() >= deadline:
                        return False
                    time.sleep(0.005)
                except OSError as error:
                    raise StorageError(f"Cannot lock {self._path}: {error.strerror}.") from error
            return True
        finally:
            if self._descriptor is None:
                os.close(descriptor)

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

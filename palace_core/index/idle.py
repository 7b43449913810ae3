"""Closing databases between uses on Windows, where git cannot delete a file that is open.

Without this, a running server makes `git worktree remove` and `git clean` fail halfway.
"""

import sys
import threading
import time
from collections.abc import Callable

ENABLED = sys.platform == "win32"
_IDLE_SECONDS = 0.03  # git tries a deletion for 70 ms, so it outlasts a process that only polls


class IdleCloser:
    """Calls `close` on another thread, once `touch` has not been called for a moment."""

    def __init__(self, close: Callable[[], object]) -> None:
        self._close = close
        self._lock = threading.Lock()
        self._deadline: float | None = None  # None while no thread is waiting

    def touch(self) -> None:
        if not ENABLED:
            return
        with self._lock:
            if self._deadline is None:
                threading.Thread(target=self._wait, name="palace-idle", daemon=True).start()
            self._deadline = time.monotonic() + _IDLE_SECONDS

    def _wait(self) -> None:
        while True:
            with self._lock:
                remaining = (self._deadline or 0) - time.monotonic()
                if remaining <= 0:
                    self._deadline = None
                    break
            time.sleep(remaining)
        self._close()

"""Work that a long-lived process does after each change, without taking time from searches or keystrokes."""

import threading
from abc import ABC, abstractmethod
from contextlib import suppress

from palace_core.errors import PalaceError
from palace_core.index.disk.sweep import stamp_at
from palace_core.index.service import Index
from palace_core.index.workers.pool import Pool
from palace_core.workspace.locks import FileLock

_POLL_SECONDS = 1.0


class IdleWork(ABC):
    """A thread that waits for the index to settle, and then gives work to one worker of the lowest priority.

    Of the processes that have a workspace open, only one at a time does the work of each `name`.
    """

    def __init__(self, index: Index, name: str) -> None:
        self._index, self._name = index, name
        self._root = str(index.workspace.root)
        self._pool = Pool(self._root, niceness=19)
        self._thread = threading.Thread(target=self._run, name=f"palace-{name}", daemon=True)

    @abstractmethod
    def work(self) -> None:
        """Do the background work that the index's latest state calls for. Subclasses implement it."""

    def is_ready(self) -> bool:
        """Whether the work can be done. If not, this is asked again every second."""
        return True

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Stop the worker and wait for the thread. Close the index before calling this."""
        self._pool.close()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        seen = done = 0  # generations of the index
        stamps: object = None
        while not self._index.closed.wait(_POLL_SECONDS):
            before, stamps = stamps, [stamp_at(f"{self._index.database.path()}{end}") for end in ("", "-wal")]
            if seen == done and stamps == before:
                continue  # without opening the index, which on Windows would keep git from deleting it
            with suppress(PalaceError):  # a question will meet the same problem, and report it
                if not self.is_ready():
                    stamps = None
                    continue
                with self._index.read() as reader:
                    current = reader.generation if reader.state.complete else 0
                if current and current == seen != done and self._work_if_first():
                    done = current
                seen = current

    def _work_if_first(self) -> bool:
        """Do the work unless another process holds its lock. Return whether this process did it."""
        lock = FileLock(self._index.database.path().with_name(f"{self._name}.lock"))
        if not lock.acquire(0):
            return False
        try:
            self.work()
        finally:
            lock.release()
        return True

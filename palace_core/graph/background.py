"""Keeping the graph linked for a long-lived process, without taking time from its searches or keystrokes."""

import threading
from contextlib import suppress

from palace_core.errors import PalaceError
from palace_core.graph.edges import EVERY_WORD
from palace_core.graph.linking import LINK_TASK, PROGRESS_TASK, batched
from palace_core.index.pool import Pool
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Index, Progress
from palace_core.index.sweep import stamp_at
from palace_core.workspace.locks import FileLock

MOST_IN_BACKGROUND = 10_000  # files of code; a larger tree is linked by questions, or by `scan --graph`

_UPDATE_TASK = "palace_core.graph.tasks:update_in_worker"
_POLL_SECONDS = 1.0
_WORTH_SHOWING = 20  # files


class BackgroundLinker:
    """A thread that waits for the index to settle, and then has one worker of the lowest priority link it.

    The worker reads the index and writes the graph itself, so this process only passes paths to it.
    """

    def __init__(self, index: Index, progress: Progress | None) -> None:
        self._index, self._progress = index, progress
        self._root = str(index.workspace.root)
        self._pool = Pool(self._root, niceness=19)
        self._stopped = index.closed
        self._thread = threading.Thread(target=self._run, name="palace-link", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Stop the worker and wait for the thread. The index has been closed first."""
        self._pool.close()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        seen = linked = 0  # generations of the index
        stamps: object = None
        while not self._stopped.wait(_POLL_SECONDS):
            before, stamps = stamps, [stamp_at(f"{self._index.database.path()}{end}") for end in ("", "-wal")]
            if seen == linked and stamps == before:
                continue  # without opening the index, which on Windows would keep git from deleting it
            with suppress(PalaceError):  # a question will meet the same problem, and report it
                with self._index.read() as reader:
                    current = reader.generation if reader.state.complete else 0
                if current and current == seen != linked and self._link_if_first():
                    linked = current
                seen = current

    def _link_if_first(self) -> bool:
        """Link, unless another process is doing so in its background. Returns whether this one did."""
        lock = FileLock(self._index.database.path().with_name("graph.lock"))
        if not lock.acquire(0):
            return False
        try:
            self._link()
        finally:
            lock.release()
        return True

    def _link(self) -> None:
        [updated] = self._pool.call(_UPDATE_TASK, [(self._root, MOST_IN_BACKGROUND)], long=True)
        generation, pending = updated or (0, [])
        requests = [(path, frozenset({EVERY_WORD})) for path, _ in pending]
        done = 0
        try:
            for batch in batched(requests, [size for _, size in pending]):
                self._report(done, len(requests))
                if self._pool.call(LINK_TASK, [(self._root, generation, batch)], long=True) == [False]:
                    return  # the index has changed, and the next round starts from there
                done += len(batch)
        finally:
            self._report(len(requests), len(requests))

    def _report(self, done: int, total: int) -> None:
        if self._progress and total >= _WORTH_SHOWING and not self._stopped.is_set():
            self._progress(ScanProgress(done, total, task=PROGRESS_TASK))

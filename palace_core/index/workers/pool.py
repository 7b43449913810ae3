"""Running parsers in worker processes: on every core for a scan, and in one warm process otherwise."""

import os
import pickle
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from palace_core.errors import PalaceError
from palace_core.groups import batched
from palace_core.index.reading import Content
from palace_core.index.workers.analysis import Analysis
from palace_core.index.workers.children import WORKER, reap, spawn

T = TypeVar("T")
R = TypeVar("R")
Call = tuple[Any, ...]  # the arguments of a task
DEADLINE = 20.0  # seconds for one file

_LONG_DEADLINE = 120.0  # seconds for a call that reads many files
_BATCH = 16
_BATCH_BYTES = 1_000_000  # of source; an analysis takes up to ten times its file's size in memory
_MOST_WORKERS = 8  # one writer cannot keep up with more
_MOST_FOR_LONG_CALLS = 3  # workers; one that links holds about 130 MB
_IDLE_SECONDS = 20.0
_BACKLOG = 16_000_000  # bytes of source; enough to keep the workers busy while the writer merges and syncs


class Cancelled(PalaceError):
    """The palace was closed while it was working."""


class _Worker:
    """One process, started on demand and again after it dies."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def call(self, task: str, calls: Sequence[Call], long: bool = False) -> list[Any]:
        """Run a task for each call and return the results, with None for a call that crashes or hangs."""
        deadline = _LONG_DEADLINE if long else DEADLINE
        results = self._attempt(task, calls, deadline)
        if results is None:
            if self._attempt(task, [], deadline) is None:
                raise PalaceError("The parser process does not start. Reinstall Mind Palace.")
            results = [(self._attempt(task, [arguments], deadline) or [None])[0] for arguments in calls]
        return results

    def _attempt(self, task: str, calls: Sequence[Call], deadline: float) -> list[Any] | None:
        process = self._process = self._process or spawn(WORKER, str(self._niceness))
        assert process.stdin and process.stdout
        try:
            if not self._cancelled:
                pickle.dump((task, deadline, calls), process.stdin)
                process.stdin.flush()
                return list(pickle.load(process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError):
            pass
        except BaseException:  # after Ctrl-C, its unread answer would be taken for the next call's
            self.stop()
            raise
        self.stop()
        if self._cancelled:
            raise Cancelled("The palace was closed.")
        return None

    def cancel(self) -> None:
        """Kill the worker, so that current and later calls raise `Cancelled`. Safe on any thread."""
        self._cancelled = True
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            reap(process)


class _Backlog:
    """The queue of results for the writer. `put` blocks while it is full."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._results: deque[tuple[int, list[Any] | Exception]] = deque()
        self._closed = False

    def put(self, result: list[Any] | Exception) -> None:
        items = result if isinstance(result, list) else []
        size = sum(item.content.size for item in items if isinstance(item, Analysis) and item.lines)
        with self._changed:
            self._results.append((size, result))
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed or sum(n for n, _ in self._results) < _BACKLOG)

    def get(self) -> list[Any]:
        with self._changed:
            self._changed.wait_for(lambda: self._results)
            _, result = self._results.popleft()
            self._changed.notify_all()
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


class Pool:
    def __init__(self, root: str, niceness: int = 5) -> None:
        """Set up a pool of parser processes. `niceness` lowers their priority below an editor's."""
        self._root, self._niceness = root, niceness
        self._warm = _Worker(niceness)
        self._warm_lock = threading.Lock()
        self._idle_timer: threading.Timer | None = None
        self._busy: set[_Worker] = set()
        self.failures = 0
        """How often `call` or `map` has met a crash or a hang."""
        self.preparation = ""
        """A task that readies the warm worker for what follows a small scan, given the changed paths."""
        self._spare_lock = threading.Lock()
        self._spare: list[_Worker] = []  # from the last `map`, since another often follows

    def analyse(self, paths: Sequence[str]) -> Generator[list[Analysis], None, None]:
        """The analyses of `paths`, a batch at a time and in no set order."""
        sizes = (_size_of(f"{self._root}/{path}") for path in paths)
        batches = batched(paths, sizes, _BATCH, _BATCH_BYTES)
        if self.preparation and len(batches) == 1 and not self._warm.is_running:
            # A new worker takes as long to load the decoder as another takes to load what comes next.
            threading.Thread(target=self._prepare, args=(paths,), daemon=True).start()
            return self._side_by_side(self._analyse, batches, 1, keep_workers=False)
        return self._on_every_core(self._analyse, batches, _MOST_WORKERS, keep_workers=False)

    def map(self, task: str, calls: Sequence[Call], *, long: bool = False) -> Iterator[tuple[int, Any]]:
        """Run a task for each call on every core, and yield (position, result) in any order."""

        def run(worker: _Worker, batch: range) -> list[tuple[int, Any]]:
            results = worker.call(task, calls[batch.start : batch.stop], long)
            self.failures += results.count(None)
            return list(zip(batch, results, strict=True))

        size, most = (1, _MOST_FOR_LONG_CALLS) if long else (_BATCH, _MOST_WORKERS)
        batches = [range(len(calls))[start : start + size] for start in range(0, len(calls), size)]
        for results in self._on_every_core(run, batches, most, keep_workers=True):
            yield from results

    def call(self, task: str, calls: Sequence[Call], *, long: bool = False) -> list[Any]:
        """Run a task in a worker for each set of arguments. Return the results, None for a crash or hang.

        A `long` call reads many files, and has more time.
        """
        with self._warm_lock:
            results = self._warm_worker().call(task, calls, long)
            self.failures += results.count(None)
            return results

    def close(self) -> None:
        for worker in (self._warm, *self._busy):
            worker.cancel()
        if self._idle_timer:
            self._idle_timer.cancel()
        self.stop_idle()

    def _warm_worker(self) -> _Worker:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = threading.Timer(_IDLE_SECONDS, self.stop_idle)
        self._idle_timer.daemon = True
        self._idle_timer.start()
        return self._warm

    def stop_idle(self) -> None:
        """End the workers that were kept for the next call, which frees their memory."""
        with self._warm_lock, self._spare_lock:
            spare, self._spare = self._spare, []
            for worker in (self._warm, *spare):
                worker.stop()

    def _prepare(self, paths: Sequence[str]) -> None:
        with self._warm_lock, suppress(PalaceError):  # the task that follows meets the error again
            self._warm_worker().call(self.preparation, [(paths,)])

    def _analyse(self, worker: _Worker, paths: Sequence[str]) -> list[Analysis]:
        results = worker.call("analyse", [(self._root, path, True) for path in paths])
        return [
            result
            or worker.call("analyse", [(self._root, path, False)])[0]
            or Analysis(Content(path, None, skipped="reading it failed"))
            for path, result in zip(paths, results, strict=True)
        ]

    def _on_every_core(
        self, run: Callable[[_Worker, T], list[R]], batches: Sequence[T], most: int, *, keep_workers: bool
    ) -> Generator[list[R], None, None]:
        if len(batches) < 2:
            with self._warm_lock:
                results = [run(self._warm_worker(), batch) for batch in batches]
            yield from results
        else:
            yield from self._side_by_side(run, batches, most, keep_workers=keep_workers)

    def _side_by_side(
        self, run: Callable[[_Worker, T], list[R]], batches: Sequence[T], most: int, *, keep_workers: bool
    ) -> Generator[list[R], None, None]:
        """Run the batches on up to `most` workers, none of which is the warm one."""
        todo = iter(batches)
        with self._spare_lock:
            workers, self._spare = self._spare[:most], self._spare[most:]
        workers += [_Worker(self._niceness) for _ in range(min(_cores(), most, len(batches)) - len(workers))]
        done = _Backlog()

        def feed(worker: _Worker) -> None:
            try:
                for batch in todo:
                    done.put(run(worker, batch))
            except Exception as error:
                done.put(error)
            if not keep_workers:
                worker.stop()

        threads = [threading.Thread(target=feed, args=(worker,), daemon=True) for worker in workers]
        self._busy.update(workers)
        for thread in threads:
            thread.start()
        kept: list[_Worker] = []
        try:
            for _ in batches:
                yield done.get()
            kept = workers if keep_workers else []
        finally:
            for worker in workers if not kept else ():
                worker.cancel()
            done.close()
            for thread in threads:
                thread.join()
            for worker in workers if not kept else ():
                worker.stop()
            if kept:
                with self._warm_lock, self._spare_lock:
                    self._spare += kept
                    self._warm_worker()  # which restarts the timer that stops them
            self._busy.difference_update(workers)


def _size_of(file: str) -> int:
    try:
        return os.lstat(file).st_size
    except OSError:  # reading it will give the reason
        return 0


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""Running parsers in worker processes: on every core for a scan, and in one warm process otherwise."""

import os
import pickle
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, TypeVar

from palace_core.errors import PalaceError
from palace_core.index.analysis import Analysis
from palace_core.index.children import WORKER, reap, spawn
from palace_core.index.reading import Content

T = TypeVar("T")
R = TypeVar("R")
DEADLINE = 20.0  # seconds for one file

_BATCH = 16
_MOST_WORKERS = 8  # one writer cannot keep up with more
_IDLE_SECONDS = 20.0
_BACKLOG = 16_000_000  # bytes of source; enough to keep the workers busy while the writer merges and syncs


class Cancelled(PalaceError):
    """The palace was closed while it was working."""


class _Worker:
    """One process, started on demand and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False

    def call(self, task: str, calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        """A result for each call, or None for one that kills the process or hangs."""
        results = self._attempt(task, calls)
        if results is None:
            if self._attempt(task, []) is None:
                raise PalaceError("The parser process does not start. Reinstall Mind Palace.")
            results = [(self._attempt(task, [arguments]) or [None])[0] for arguments in calls]
        return results

    def _attempt(self, task: str, calls: Sequence[tuple[Any, ...]]) -> list[Any] | None:
        process = self._process = self._process or spawn(WORKER)
        assert process.stdin and process.stdout
        try:
            if not self._cancelled:
                pickle.dump((task, DEADLINE, calls), process.stdin)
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
        """From any thread: make the call in progress, and all later ones, raise `Cancelled`."""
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
        size = sum(one.content.size for one in items if isinstance(one, Analysis) and one.lines)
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
    def __init__(self, root: str) -> None:
        self._root = root
        self._warm = _Worker()
        self._warm_lock = threading.Lock()
        self._idle_timer: threading.Timer | None = None
        self._busy: set[_Worker] = set()
        self.failures = 0
        """How often `call` has met a crash or a hang."""

    def analyse(self, paths: Sequence[str]) -> Generator[list[Analysis], None, None]:
        """The analyses of `paths`, a batch at a time and in no set order."""
        return self._in_batches(self._analyse, paths)

    def map(self, task: str, calls: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        """As `call`, but on every core: each call's position and result, in no set order."""

        def run(worker: _Worker, batch: Sequence[int]) -> list[tuple[int, Any]]:
            return list(zip(batch, worker.call(task, [calls[position] for position in batch]), strict=True))

        for batch in self._in_batches(run, range(len(calls))):
            yield from batch

    def call(self, task: str, calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        """One of `worker`'s tasks, for each set of arguments. None stands for a crash or a hang."""
        with self._warm_lock:
            results = self._warm_worker().call(task, calls)
            self.failures += results.count(None)
            return results

    def close(self) -> None:
        for worker in (self._warm, *self._busy):
            worker.cancel()
        if self._idle_timer:
            self._idle_timer.cancel()
        self._stop_warm()

    def _warm_worker(self) -> _Worker:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = threading.Timer(_IDLE_SECONDS, self._stop_warm)
        self._idle_timer.daemon = True
        self._idle_timer.start()
        return self._warm

    def _stop_warm(self) -> None:
        with self._warm_lock:
            self._warm.stop()

    def _analyse(self, worker: _Worker, paths: Sequence[str]) -> list[Analysis]:
        results = worker.call("analyse", [(self._root, path, True) for path in paths])
        return [
            result
            or worker.call("analyse", [(self._root, path, False)])[0]
            or Analysis(Content(path, None, skipped="reading it failed"))
            for path, result in zip(paths, results, strict=True)
        ]

    def _in_batches(
        self, run: Callable[[_Worker, Sequence[T]], list[R]], items: Sequence[T]
    ) -> Generator[list[R], None, None]:
        batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
        if len(batches) < 2:
            with self._warm_lock:
                results = [run(self._warm_worker(), batch) for batch in batches]
            yield from results
            return
        todo = iter(batches)
        workers = [_Worker() for _ in range(min(_cores(), _MOST_WORKERS, len(batches)))]
        done = _Backlog()

        def feed(worker: _Worker) -> None:
            try:
                for batch in todo:
                    done.put(run(worker, batch))
            except Exception as error:
                done.put(error)
            finally:
                worker.stop()

        threads = [threading.Thread(target=feed, args=(worker,), daemon=True) for worker in workers]
        self._busy.update(workers)
        for thread in threads:
            thread.start()
        try:
            for _ in batches:
                yield done.get()
        finally:
            for worker in workers:
                worker.cancel()
            done.close()
            for thread in threads:
                thread.join()
            self._busy.difference_update(workers)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

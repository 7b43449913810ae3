"""Calling the core off the interface's thread."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Failed = Callable[[Exception], object]
_CHANGES = "changes"


class _Job(NamedTuple):
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Failed
    about: object = None


class Jobs:
    """Each lane runs one job at a time on a thread of its own. Use this from the interface's thread only.

    `deliver` must run a function on that thread; `failed` hears of errors that a job has no handler for.
    The threads are daemons, unlike Textual's workers, so that a slow question never holds up quitting.
    """

    def __init__(self, deliver: Callable[[Callable[[], object]], object], failed: Failed) -> None:
        self._deliver = deliver
        self._failed = failed
        self._waiting: dict[object, deque[_Job]] = {}  # by lane; only busy lanes are keys
        self._running: dict[object, object] = {}  # what each lane's job is about
        self._unwanted: set[object] = set()

    @property
    def idle(self) -> bool:
        return not self._waiting

    @property
    def changing(self) -> bool:
        return _CHANGES in self._waiting

    def ask(
        self,
        lane: object,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed | None = None,
        *,
        about: object = None,
    ) -> None:
        """Put a question that replaces the lane's earlier ones, whose answers are dropped.

        One under way that is `about` the same thing still gets its answer. Otherwise a question that is
        asked again more often than it can be answered, as during a scan, would never be.
        """
        self.cancel(lane)
        if about is not None and self._running.get(lane) == about:
            self._unwanted.discard(lane)
        self._add(lane, _Job(work, done, failed or self._failed, about))

    def change(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Make a change. Changes are made in order, and none is dropped."""
        self._add(_CHANGES, _Job(work, done, failed or self._failed))

    def cancel(self, lane: object) -> None:
        if lane in self._waiting:
            self._waiting[lane].clear()
            self._unwanted.add(lane)

    def _add(self, lane: object, job: _Job) -> None:
        if lane in self._waiting:
            self._waiting[lane].append(job)
        else:
            self._waiting[lane] = deque()
            self._start(lane, job)

    def _start(self, lane: object, job: _Job) -> None:
        def run() -> None:
            try:
                outcome = partial(job.done, job.work())
            except Exception as error:
                outcome = partial(job.failed, error)
            self._deliver(partial(self._finish, lane, outcome))

        self._running[lane] = job.about
        threading.Thread(target=run, name="workbench-job", daemon=True).start()

    def _finish(self, lane: object, outcome: Callable[[], object]) -> object:
        wanted = lane not in self._unwanted
        self._unwanted.discard(lane)
        if self._waiting[lane]:
            self._start(lane, self._waiting[lane].popleft())
        else:
            del self._waiting[lane], self._running[lane]
        return outcome() if wanted else None
